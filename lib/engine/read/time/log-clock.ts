import { DAY, MINUTE } from '../../../base/duration.ts';
import type { TimeBasis } from '../../../model/summary.ts';
import type { Retime } from '../record-view.ts';
import { firstYearFrom, isLeapYear, LEAP_DAY, midnightOf } from './calendar.ts';
import { LocalOffset, notShown } from './local-offset.ts';
import { dayOf, firstYearGiven, provisionalMidnight, retimeTo, yearIndexOf } from './provisional.ts';
import { EXACT, NO_TIME, type Stamp, YEARLESS, ZONELESS } from './stamp.ts';
import { fixedZone, type Zone } from './zone.ts';

export interface ClockSettings {
  year: number | undefined;
  zone: Zone | undefined;
}

/** Records may be out of order by this much. A date further back belongs to the next year. */
const BACKWARD_DAYS = 62;
export const HALF_YEAR = 183 * DAY;

/** Turns the times that one log's lines state into epoch milliseconds, supplying the years and zones they lack. */
export class LogClock {
  basis: TimeBasis = 'none';
  /** Whether the times given so far are provisional, and so wait for `settle`. */
  provisional = false;
  /** The name after its zoneless times, which several zones share. */
  zoneName: string | undefined;
  /** The offset of its last exact time; NaN if it has none. */
  private statedOffset = Number.NaN;
  /** The latest real time stated, by which the next date with no year is placed. */
  private reference = Number.NaN;
  private referenceBasis: TimeBasis = 'content';
  // The date last placed, and its midnight: most records repeat it.
  private day = -1;
  private midnight = Number.NaN;
  private leapDayYearIndex: number | undefined;

  constructor(
    private readonly settings: ClockSettings,
    /** Hears of the year once the log itself reveals it. */
    private onSettled: ((settle: Retime) => void) | undefined,
    private readonly offset = new LocalOffset(notShown(), notShown()),
  ) {}

  /** The offset that was worked out for the log's zoneless times, unless it is none or an option overrules it. */
  get zoneMinutes(): number | undefined {
    return (this.basis !== 'explicit' && !this.settings.zone && this.offset.ms / MINUTE) || undefined;
  }

  /** Whether it has times and nothing in it shows their zone, so that they were all read as UTC. */
  get lacksZone(): boolean {
    const hasTimes = this.provisional || this.basis !== 'none';
    const isLocal = this.basis !== 'explicit' && Number.isNaN(this.statedOffset) && Number.isNaN(this.offset.ms);
    return hasTimes && isLocal && !this.settings.zone;
  }

  /** How far ahead of UTC the log is written, as far as it shows. */
  get shownOffset(): number {
    return this.offset.ms || this.statedOffset || 0;
  }

  /** The clock of an ended log may wait for a year, and must not keep its listener, and so a whole chunk, alive. */
  stop(): void {
    this.onSettled = undefined;
  }

  timeOf(own: Stamp, wrapper: Stamp): number {
    this.offset.observe(own, wrapper);
    if (own.kind !== NO_TIME) return this.resolve(own, wrapper);
    if (wrapper.kind === NO_TIME) return Number.NaN;
    // A wrapper's local time is put on the records' own clock, which may be in another zone.
    return this.resolve(wrapper, own) - (wrapper.kind === EXACT || this.settings.zone ? 0 : this.offset.wrapperAhead);
  }

  private resolve(own: Stamp, wrapper: Stamp): number {
    if (own.kind === YEARLESS) {
      if (wrapper.kind >= ZONELESS) this.learn(wrapper.ms, 'wrapper');
      const day = Math.floor(own.ms / DAY);
      if (day !== this.day) this.place(day);
      const wallClock = this.midnight + (own.ms - day * DAY);
      return this.provisional ? wallClock : this.toUtc(wallClock);
    }
    this.learn(own.ms, 'content');
    if (own.kind === EXACT) {
      this.statedOffset = own.offsetMs;
      if (this.basis === 'none') this.basis = 'explicit';
      return own.ms;
    }
    this.zoneName ??= own.zoneName;
    if (this.basis === 'none' || this.basis === 'explicit') {
      const shownBy = wrapper.kind === NO_TIME ? 'content' : 'wrapper';
      this.basis = this.settings.zone ? 'option' : Number.isNaN(this.offset.ms) ? 'assumed-utc' : shownBy;
    }
    return this.toUtc(own.ms);
  }

  /** Takes note of a real time near the current record. */
  learn(time: number, basis: TimeBasis): void {
    if (this.provisional) this.onSettled?.(this.settle(this.midnight, time - HALF_YEAR, basis));
    // After a jump, the same date may be another year's.
    if (!(Math.abs(time - this.reference) < HALF_YEAR) && this.settings.year === undefined) this.day = -1;
    this.reference = time;
    this.referenceBasis = basis;
  }

  /** Fixes the year so that the provisional time `known` falls within the year that begins at `earliest`. */
  settle(known: number, earliest: number, basis: TimeBasis): Retime {
    let firstYear = firstYearGiven(known, earliest);
    while (this.leapDayYearIndex !== undefined && !isLeapYear(firstYear + this.leapDayYearIndex)) firstYear--;
    this.provisional = false;
    this.basis = basis;
    this.day = -1;
    return retimeTo(firstYear, this.settings.zone ?? fixedZone(this.offset.ms || 0));
  }

  private place(day: number): void {
    const isFirst = Number.isNaN(this.midnight);
    const { year } = this.settings;
    this.day = day;
    if (year !== undefined) {
      this.basis = 'option';
      this.midnight = midnightOf(isFirst ? year : firstYearFrom(this.midnight - BACKWARD_DAYS * DAY, day), day);
    } else if (Number.isNaN(this.reference)) {
      const step = isFirst ? 0 : day - dayOf(this.midnight);
      const turn = step < -BACKWARD_DAYS ? 1 : step >= 366 - BACKWARD_DAYS ? -1 : 0;
      const yearIndex = isFirst ? 0 : yearIndexOf(this.midnight) + turn;
      if (day === LEAP_DAY) this.leapDayYearIndex = yearIndex;
      this.provisional = true;
      this.midnight = provisionalMidnight(yearIndex, day);
    } else {
      if (this.basis !== 'wrapper') this.basis = this.referenceBasis;
      this.midnight = midnightOf(firstYearFrom(this.reference - BACKWARD_DAYS * DAY, day), day);
      this.reference = this.midnight;
    }
  }

  private toUtc(wallClock: number): number {
    return wallClock - (this.settings.zone ? this.settings.zone(wallClock) : this.offset.ms || 0);
  }
}
