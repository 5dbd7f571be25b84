import { DAY, HOUR, midnightOf, yearOf } from './calendar.ts';
import { dayOf } from './provisional.ts';
import { newStamp, readDateTime, twoDigitsAt, ZONELESS } from './stamp.ts';
import { readWrittenTime } from './written-time.ts';

const MINUS = 45;
const SEARCHED_BYTES = 2048;
/** A hint may be in another zone than the record's header. */
const NEAR = 15 * HOUR;
/** A certificate issued now expires at this very time of another year. */
const OTHER_TIME_WORDS = /expir|valid|not ?after|not ?before|until|deadline|renew|built|build/i;
const PREAMBLE = /^(?:Log file created at: |-- (?:Logs|Journal) begins? at \w+ )/;

const stamp = newStamp();

/** Reads the date whose first hyphen is at `dash`: `2026-01-04 15:04:05`, or a trace's `04-Jan-2026 15:04:05`. */
function startOfDateAround(bytes: Buffer, start: number, end: number, dash: number): number {
  if (dash - 4 >= start && readDateTime(bytes, dash - 4, end, stamp) >= 0) return dash - 4;
  if (dash - 2 < start || dash + 18 > end || bytes[dash + 4] !== MINUS || twoDigitsAt(bytes, dash + 5) !== 20)
    return -1;
  return readWrittenTime(bytes.toString('latin1', dash - 2, dash + 18), 0, stamp) >= 0 ? dash - 2 : -1;
}

/** A full date in a record's text that is the record's own provisional time but for the year; else NaN. */
export function yearHintIn(bytes: Buffer, start: number, end: number, provisional: number): number {
  const last = Math.min(end, start + SEARCHED_BYTES);
  for (let at = start + 2; at < last; at++) {
    if (bytes[at] !== MINUS || twoDigitsAt(bytes, at - 2) < 0) continue;
    const dateStart = startOfDateAround(bytes, start, end, at);
    if (dateStart < 0) continue;
    const own = midnightOf(yearOf(stamp.ms), dayOf(provisional)) + (provisional % DAY);
    const words = bytes.toString('latin1', Math.max(start, dateStart - 48), dateStart);
    if (Math.abs(stamp.ms - own) < NEAR && !OTHER_TIME_WORDS.test(words)) return stamp.ms;
  }
  return Number.NaN;
}

/** The time in the line that klog or journalctl puts before a log; else NaN. */
export function preambleTimeOf(line: string): number {
  const at = PREAMBLE.exec(line)?.[0].length;
  if (at === undefined) return Number.NaN;
  const bytes = Buffer.from(line, 'latin1');
  return readDateTime(bytes, at, bytes.length, stamp) >= 0 && stamp.kind >= ZONELESS ? stamp.ms : Number.NaN;
}
