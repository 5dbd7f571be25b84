import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { FOLDER } from './archives.ts';

export interface Contender {
  name: string;
  command: string[];
  env?: NodeJS.ProcessEnv;
  /** Takes the number of records from what it printed. */
  recordsIn?(output: string): number;
}

export interface Measurement {
  name: string;
  /** Sorted. */
  seconds: number[];
  median: number;
  megabytes: number;
  records: number | undefined;
}

const GNU_TIME = process.platform === 'darwin' ? 'gtime' : '/usr/bin/time';
const [OUTPUT, USAGE] = [join(FOLDER, 'output'), join(FOLDER, 'usage')];

function runOnce({ name, command, env, recordsIn }: Contender): {
  seconds: number;
  megabytes: number;
  records: number | undefined;
} {
  const output = openSync(recordsIn ? OUTPUT : devNull, 'w');
  const start = performance.now();
  const run = spawnSync(GNU_TIME, ['-q', '-o', USAGE, '-f', '%M', ...command], {
    stdio: ['ignore', output, 'inherit'],
    env: { ...process.env, ...env },
  });
  const seconds = (performance.now() - start) / 1000;
  closeSync(output);
  if (run.error) throw new Error(`The benchmark needs GNU time as ${GNU_TIME}: ${run.error.message}`);
  // 3 is a partial result, which the input with no newline gives.
  if (run.status !== 0 && run.status !== 3) throw new Error(`${name} exited with ${run.status}`);
  return {
    seconds,
    megabytes: Number(readFileSync(USAGE, 'utf8')) / 1024,
    records: recordsIn?.(readFileSync(OUTPUT, 'utf8')),
  };
}

/** After one round to warm up, the contenders take turns, so that a change in the machine's load meets them all. */
export function measure(contenders: readonly Contender[], runs: number): Measurement[] {
  const rounds = Array.from({ length: runs + 1 }, () => contenders.map(runOnce)).slice(1);
  return contenders.map(({ name }, index) => {
    const own = rounds.flatMap((round) => round[index] ?? []);
    const seconds = own.map((run) => run.seconds).sort((a, b) => a - b);
    const megabytes = Math.max(...own.map((run) => run.megabytes));
    return { name, seconds, median: seconds[runs >> 1] ?? Number.NaN, megabytes, records: own[0]?.records };
  });
}
