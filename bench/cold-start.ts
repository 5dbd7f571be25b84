// How much longer Node takes to import each built function bundle than to do nothing. Needs `npm run build`.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FUNCTION_NAMES } from '../infra/function-names.ts';
import { projectRoot } from '../infra/project-root.ts';

const TARGET_MS = 250;
const RUNS = 15;
const env = {
  UPLOAD_BUCKET: 'uploads',
  RESULTS_BUCKET: 'results',
  AWS_REGION: 'us-east-1',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
};

function millisecondsToRun(script: string): number {
  const start = performance.now();
  execFileSync(process.execPath, ['--input-type=module', '--eval', script], { env });
  return performance.now() - start;
}

/** Each import is paired with a bare start, so that a change in the machine's load affects both. */
function extraMilliseconds(bundle: string): number[] {
  const script = `await import(${JSON.stringify(pathToFileURL(bundle).href)})`;
  millisecondsToRun(script);
  return Array.from({ length: RUNS }, () => millisecondsToRun(script) - millisecondsToRun('')).sort((a, b) => a - b);
}

console.log(
  `Cold import beyond a bare Node ${process.version}, median of ${RUNS} runs (target: under ${TARGET_MS} ms)`,
);
for (const name of FUNCTION_NAMES) {
  const bundle = join(projectRoot, 'dist/functions', `${name}.mjs`);
  const kilobytes = Math.round(statSync(bundle).size / 1000);
  const samples = extraMilliseconds(bundle).map(Math.round);
  const median = samples[RUNS >> 1] ?? Number.NaN;
  const missed = median < TARGET_MS ? '' : '  OVER TARGET';
  console.log(`  ${name.padEnd(8)}${median} ms (${samples[0]} to ${samples.at(-1)}), ${kilobytes} KB${missed}`);
  if (missed) process.exitCode = 1;
}
