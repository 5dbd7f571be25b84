import { DAY } from '../../../base/duration.ts';
import type { Retime } from '../record-view.ts';
import { firstYearFrom, floorTo, midnightOf } from './calendar.ts';
import type { Zone } from './zone.ts';

// A log with no year is read in a placeholder calendar of 366-day years, far beyond any real time.
// The log's first record is in year 0 of it.
const YEAR = 366 * DAY;
const ORIGIN = 10_000 * YEAR;

export function isProvisional(time: number): boolean {
  return time > ORIGIN / 2;
}

export function provisionalMidnight(yearIndex: number, leapYearDay: number): number {
  return ORIGIN + yearIndex * YEAR + leapYearDay * DAY;
}

export function yearIndexOf(provisional: number): number {
  return Math.floor((provisional - ORIGIN) / YEAR);
}

export function dayOf(provisional: number): number {
  return Math.floor((provisional - floorTo(provisional, YEAR)) / DAY);
}

/** A provisional time's date and clock, as a time in a real year. */
export function inYear(year: number, provisional: number): number {
  return midnightOf(year, dayOf(provisional)) + (provisional - floorTo(provisional, DAY));
}

/** The year of the log's first record, given that `provisional` falls within the year that begins at `earliest`. */
export function firstYearGiven(provisional: number, earliest: number): number {
  return firstYearFrom(earliest, dayOf(provisional)) - yearIndexOf(provisional);
}

export function retimeTo(firstYear: number, zone: Zone | undefined): Retime {
  return (time) => {
    if (!isProvisional(time)) return time;
    const wallClock = inYear(firstYear + yearIndexOf(time), time);
    return wallClock - (zone?.(wallClock) ?? 0);
  };
}

/** Steps that take an offset off real times. They go by the placeholder calendar, so that no time is moved twice. */
export function stepsBack(offsetMs: number): Retime[] {
  return [
    (time) => (isProvisional(time) ? time : time + ORIGIN),
    (time) => (isProvisional(time) ? time - ORIGIN - offsetMs : time),
  ];
}
