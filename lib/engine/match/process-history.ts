import { MINUTE, SECOND } from '../../base/duration.ts';
import type { Quote, RecordView, Retime } from '../read/record-view.ts';

export interface Milestone {
  quote: Quote;
  kind: 'start' | 'stop';
}

/** Trouble that begins this soon after a start belongs to the start. Several signs this close are one start. */
export const BOOT_MS = 10 * SECOND;
/** A log that goes on for longer after a stop is of a run whose start we do not recognise. */
const SHUTDOWN_MS = 90 * SECOND;
const MOST_MILESTONES = 50;

/** The starts, clean stops and exits of the process that writes one log. */
export class ProcessHistory {
  /** The latest few. */
  readonly milestones: Milestone[] = [];
  droppedMilestones = 0;
  /** The banner of the current run. */
  banner: Quote | undefined;
  /** Of the records that a rule was tried on. */
  private lastSeenAt = Number.NaN;
  private bannerKey = Number.NaN;
  private firstSeenAt = Number.NaN;
  private startedAt = Number.NaN;
  private stoppedAt = Number.NaN;
  private hasEnded = false;
  private endedSinceBanner = false;

  sawRecord(time: number): void {
    if (Number.isNaN(this.firstSeenAt)) this.firstSeenAt = time;
    if (!(time <= this.lastSeenAt)) this.lastSeenAt = time;
  }

  /** Returns whether this is the first start in the log. */
  sawStart(record: RecordView): boolean {
    if (!this.hasEnded && Math.abs(record.time - this.startedAt) <= BOOT_MS) return false;
    this.startedAt = record.time;
    this.stoppedAt = Number.NaN;
    this.hasEnded = false;
    this.keep('start', record);
    return this.milestones.length === 1;
  }

  sawStop(record: RecordView): void {
    if (this.hasEnded) return;
    this.stoppedAt = record.time;
    this.sawExit();
    this.keep('stop', record);
  }

  sawExit(): void {
    this.hasEnded = true;
    this.endedSinceBanner = true;
  }

  /** Takes the line that a process prints once in each run. Returns whether the run before it just broke off. */
  sawBanner(record: RecordView): boolean {
    const ranBefore = this.banner ? record.time > this.banner.time : record.time - this.firstSeenAt > MINUTE;
    // Logs joined with `cat` also have a banner in the middle, but of another program, or with a step back in time.
    const isJoin = (this.banner && record.patternKey !== this.bannerKey) || record.time < this.lastSeenAt - BOOT_MS;
    const brokeOff = ranBefore && !isJoin && !this.endedSinceBanner;
    this.bannerKey = record.patternKey;
    this.banner = record.quote(this.banner);
    this.endedSinceBanner = false;
    return brokeOff;
  }

  /** Whether the current run has neither been asked to stop nor said why it exits. */
  isRunning(): boolean {
    return !this.endedSinceBanner;
  }

  /** The time of the start that `time` closely follows, or NaN. */
  bootBefore(time: number): number {
    return Math.abs(time - this.startedAt) <= BOOT_MS ? this.startedAt : Number.NaN;
  }

  isStopping(time: number): boolean {
    return time - this.stoppedAt <= SHUTDOWN_MS;
  }

  retime(settle: Retime): void {
    this.firstSeenAt = settle(this.firstSeenAt);
    this.lastSeenAt = settle(this.lastSeenAt);
    this.startedAt = settle(this.startedAt);
    this.stoppedAt = settle(this.stoppedAt);
    if (this.banner) this.banner.time = settle(this.banner.time);
    for (const { quote } of this.milestones) quote.time = settle(quote.time);
  }

  private keep(kind: Milestone['kind'], record: RecordView): void {
    if (this.milestones.push({ kind, quote: record.quote() }) <= MOST_MILESTONES) return;
    this.milestones.shift();
    this.droppedMilestones++;
  }
}
