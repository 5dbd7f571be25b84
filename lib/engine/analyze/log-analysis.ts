import { UNKNOWN, WARN } from '../../model/level.ts';
import type { LogWatcher } from '../match/log-watcher.ts';
import type { FramedRecord } from '../read/framing/framed-record.ts';
import type { LogSink } from '../read/framing/log-sink.ts';
import type { PhraseMatcher } from '../read/kernel/kernel.ts';
import type { Retime } from '../read/record-view.ts';
import type { LogClock } from '../read/time/log-clock.ts';
import { stepsBack } from '../read/time/provisional.ts';
import type { LogTally } from '../summary/log-tally.ts';
import type { LogFollower, LogOrigin } from './follower.ts';

export interface Prefilter {
  matcher: PhraseMatcher | undefined;
  /** The matcher's first phrases are the detector's, and the rest the summary's. */
  detectorPhrases: number;
}

export interface EndedLog {
  analysis: LogAnalysis;
  clock: LogClock;
  wrapper: string | undefined;
}

/** The work done on every record of one log: count it, look for phrases once, and tell those who wanted them. */
export class LogAnalysis implements LogSink {
  /** Identifies the log among the copies that a collector made. */
  firstRecord: string | undefined;
  /** Turns a time as it was read into the real one. Set if the log's year or zone showed only later. */
  settle: Retime | undefined;

  constructor(
    readonly origin: LogOrigin,
    readonly tally: LogTally,
    readonly watcher: LogWatcher | undefined,
    private readonly prefilter: Prefilter,
    readonly follower: LogFollower | undefined,
    private readonly onEnd: (log: EndedLog) => void,
  ) {}

  record(record: FramedRecord): void {
    const { tally } = this;
    if (tally.records === 0) this.firstRecord = `${record.time} ${record.patternKey} ${record.end - record.start}`;
    tally.add(record);

    const { matcher } = this.prefilter;
    if (matcher) this.findPhrases(record, matcher);
    this.follower?.record(record);
  }

  private findPhrases(record: FramedRecord, matcher: PhraseMatcher): void {
    const { tally } = this;
    const { detectorPhrases } = this.prefilter;
    let hitCount = matcher.find(record.bytes, record.start + record.header.bodyStart, record.end);
    for (; hitCount > 0 && (matcher.hits[hitCount - 1] as number) >= detectorPhrases; hitCount--) {
      tally.probe((matcher.hits[hitCount - 1] as number) - detectorPhrases, record);
    }
    const { level } = record;
    if (hitCount > 0 || level >= WARN || (level === UNKNOWN && record.header.format.continuation === 'stack')) {
      this.watcher?.observe(record, matcher.hits, hitCount, tally.records);
    }
  }

  retime(settle: Retime): void {
    this.settle = settle;
    this.tally.retime(settle);
    this.watcher?.retime(settle);
  }

  /** Takes the zone that the archive showed off all its times. */
  moveToUtc(offsetMs: number): void {
    const { settle } = this;
    for (const step of stepsBack(offsetMs)) this.retime(step);
    this.settle = (time) => (settle?.(time) ?? time) - offsetMs;
  }

  end(clock: LogClock, wrapper: string | undefined): void {
    this.watcher?.end(this.tally.records, this.tally.end);
    this.onEnd({ analysis: this, clock, wrapper });
  }
}
