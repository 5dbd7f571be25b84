import { HOUR } from '../../base/duration.ts';
import type { Input } from '../../model/input.ts';
import type { Result } from '../../model/result.ts';
import { analyzeInput } from '../analyze/analyze.ts';
import { dependsOnCapture, isWithin, type Window } from '../analyze/filter.ts';
import type { Follower, LogFollower, LogOrigin } from '../analyze/follower.ts';
import type { AnalyzeOptions } from '../analyze/options.ts';
import type { ClusterEvent } from '../cluster/objects.ts';
import type { FramedRecord } from '../read/framing/framed-record.ts';
import { isProvisional } from '../read/time/provisional.ts';
import { EXACT } from '../read/time/stamp.ts';
import { FileScan, type Found, type ScannedLog } from './file-scan.ts';
import { type KnownFiles, type KnownLog, NOTHING_KNOWN } from './known-logs.ts';
import { type Position, START } from './position.ts';
import { wantsFile, wantsLog } from './query.ts';
import type { SearchRun } from './search-run.ts';

/** What was found waits in memory for its log's conclusion, up to about this size. */
const MOST_HELD_BYTES = 48 * 1024 * 1024;
const BYTES_PER_HIT = 300;

export interface FirstReading {
  result: Result;
  known: KnownFiles;
  /** Where the search was given up, if it was. A second reading goes on after this. */
  leftAt: Position | undefined;
  events: readonly ClusterEvent[];
}

const sizeOf = ({ record }: Found): number => BYTES_PER_HIT + record.logged.length;

const FURTHEST_ZONE = 14 * HOUR;

/** Whether the record's year or zone, which other logs may yet show, decides if it is in the window. */
function mayMoveInto({ time, header }: FramedRecord, { since, until }: Window): boolean {
  const isNear = time >= since - FURTHEST_ZONE && time <= until + FURTHEST_ZONE;
  return isProvisional(time) || (isNear && header.stamp.kind !== EXACT);
}

/** Searches while the analysis learns each log's component and year, and whether it is a second copy. */
class Rider implements Follower {
  readonly logsByFile: KnownLog[][] = [];
  leftAt: Position | undefined;
  eventsFound: readonly ClusterEvent[] | undefined;
  private held: Found[] = [];
  private heldBytes = 0;
  private scan: FileScan | undefined;
  private file = -1;

  constructor(private readonly run: SearchRun) {
    if (dependsOnCapture(run.query) || run.query.around || run.wantsAll) this.leftAt = START;
  }

  members: NonNullable<Follower['members']> = (sink) => ({
    ...sink,
    open: (member) => {
      const { query, expression, redact } = this.run;
      this.file++;
      const isWanted = !this.leftAt && wantsFile(query, redact(member.path));
      const found = (each: Found): void => this.hold(each);
      this.scan = isWanted ? new FileScan({ query, expression, redact, found }, this.file) : undefined;
      return sink.open(member);
    },
  });

  log({ path, section, placement }: LogOrigin): LogFollower {
    if (this.eventsFound) return { record() {}, conclude() {} };
    const { query, hits, signal, needsConclusions } = this.run;
    const known: KnownLog = { section, conclusion: undefined };
    this.logsByFile[this.file] ??= [];
    this.logsByFile[this.file]?.push(known);
    const waits = needsConclusions || placement.mayHaveTwin;
    const log: ScannedLog = { path, section, conclusion: waits ? 'pending' : NOTHING_KNOWN };
    const isWanted = wantsLog(query, section, placement);
    const hasContext = Boolean(query.before || query.after);
    return {
      record: (record) => {
        const { scan } = this;
        if (!scan || signal.aborted) return;
        const isUndated = hits.window !== undefined && mayMoveInto(record, hits.window);
        // Which context is given depends on which matches are in the window.
        if (isWanted && isUndated && hasContext) this.giveUp(scan);
        else if (isWanted && (isUndated || isWithin(record.time, hits.window))) scan.add(record, log);
        else scan.pass();
      },
      conclude: (conclusion) => {
        known.conclusion = conclusion;
        if (!waits || signal.aborted) return;
        log.conclusion = conclusion && wantsLog(query, section, conclusion) ? conclusion : undefined;
        this.release();
      },
    };
  }

  events(events: readonly ClusterEvent[]): void {
    this.eventsFound = events;
  }

  pace(): Promise<void> | undefined {
    return this.run.pace();
  }

  private hold(found: Found): void {
    if (!this.scan || this.run.signal.aborted) return;
    this.held.push(found);
    this.heldBytes += sizeOf(found);
    this.release();
    if (this.heldBytes > MOST_HELD_BYTES) this.giveUp(this.scan);
  }

  private release(): void {
    let count = 0;
    for (const found of this.held) {
      const { conclusion } = found.log;
      if (conclusion === 'pending') break;
      if (conclusion) this.run.hits.add(found, conclusion);
      this.heldBytes -= sizeOf(found);
      count++;
    }
    if (count > 0) this.held = this.held.slice(count);
  }

  private giveUp(scan: FileScan): void {
    const { file, step, nth } = this.held[0] ?? { file: scan.file, step: scan.step + 1, nth: 0 };
    this.leftAt = [0, file, step, nth - 1];
    this.held = [];
    this.scan = undefined;
  }
}

export async function readFirst(
  input: Input,
  run: SearchRun,
  options: AnalyzeOptions & { diagnoses?: boolean },
): Promise<FirstReading> {
  const rider = new Rider(run);
  const result = await analyzeInput(
    input,
    { ...options, signal: run.signal },
    { follower: rider, depth: options.diagnoses ? 'all' : run.needsConclusions ? 'components' : 'counts' },
  );
  const known: KnownFiles = (file) => {
    const logs = rider.logsByFile[file];
    return logs && { logs, conclusionOf: (nth) => logs[nth]?.conclusion };
  };
  return { result, known, leftAt: rider.leftAt, events: rider.eventsFound ?? [] };
}
