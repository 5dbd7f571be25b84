import { Byte } from '../model/bytes.ts';
import { TEXT } from '../scan/assembly/layout.ts';
import { kernel, loaded } from '../scan/kernel.ts';
import { DAY, HOUR, midnightOf, monthOf, yearOf } from './calendar.ts';
import { dayOf } from './provisional.ts';
import { newStamp, readClock, readDateTime, setDate, twoDigitsAt, ZONELESS } from './stamp.ts';

const SEARCHED_BYTES = 2048;
/** A hint may be in another zone than the record's header. */
const NEAR = 15 * HOUR;
/** A certificate issued now expires at this very time of another year. */
const OTHER_TIME_WORDS = /expir|valid|not ?after|not ?before|until|deadline|renew|built|build/i;
const PREAMBLE = /^(?:Log file created at: |-- (?:Logs|Journal) begins? at \w+ )/;

const { mayHoldClock } = kernel;
const stamp = newStamp();

/** Every hint has a run this long of such bytes: `2026-01-04 15:04:05`, or the end of `04-Jan-2026 15:04:05`. */
const SHORTEST_RUN = 14;
const IN_DATE = new Uint8Array(256);
for (const byte of Buffer.from('0123456789-: T')) IN_DATE[byte] = 1;

/** Reads the date whose clock has its first colon at `colon`. Returns where it begins, or -1. */
function startOfDateAround(bytes: Buffer, start: number, end: number, colon: number): number {
  if (colon - 13 >= start && readDateTime(bytes, colon - 13, end, stamp) >= 0) return colon - 13;
  const day = colon - 14;
  if (day < start || colon + 6 > end || bytes[day + 2] !== Byte.Minus || bytes[day + 6] !== Byte.Minus) return -1;
  const month = monthOf(bytes.toString('latin1', day + 3, day + 6));
  const year = twoDigitsAt(bytes, day + 7) * 100 + twoDigitsAt(bytes, day + 9);
  if (readClock(bytes, colon - 2, end, stamp) < 0) return -1;
  return setDate(stamp, { year, month, day: twoDigitsAt(bytes, day), clockMs: stamp.ms, offsetMs: undefined })
    ? day
    : -1;
}

function isOwnTime(bytes: Buffer, start: number, dateStart: number, provisional: number): boolean {
  const own = midnightOf(yearOf(stamp.ms), dayOf(provisional)) + (provisional % DAY);
  return (
    Math.abs(stamp.ms - own) < NEAR &&
    !OTHER_TIME_WORDS.test(bytes.toString('latin1', Math.max(start, dateStart - 48), dateStart))
  );
}

function searchForHint(bytes: Buffer, start: number, end: number, provisional: number): number {
  const last = Math.min(end, start + SEARCHED_BYTES);
  // This looks at one byte in fourteen until it meets a run.
  for (let at = start + SHORTEST_RUN - 1; at < last; at += SHORTEST_RUN) {
    if (!IN_DATE[bytes[at] as number]) continue;
    let from = at;
    while (from > start && IN_DATE[bytes[from - 1] as number]) from--;
    while (at < last && IN_DATE[bytes[at] as number]) at++;
    for (let colon = from + 8; colon + 6 <= at; colon++) {
      const dateStart =
        bytes[colon] === Byte.Colon && bytes[colon + 3] === Byte.Colon
          ? startOfDateAround(bytes, start, end, colon)
          : -1;
      if (dateStart >= 0 && isOwnTime(bytes, start, dateStart, provisional)) return stamp.ms;
    }
  }
  return Number.NaN;
}

/** A full date in a record's text that is the record's own provisional time but for the year; else NaN. */
export function yearHintIn(bytes: Buffer, start: number, end: number, provisional: number): number {
  // A log with no hint is searched to its end, and few of its records hold a clock.
  const lacksClock = bytes === loaded.bytes && !mayHoldClock(TEXT + start, TEXT + end);
  return lacksClock ? Number.NaN : searchForHint(bytes, start, end, provisional);
}

/** The time in the line that klog or journalctl puts before a log; else NaN. */
export function preambleTimeOf(line: string): number {
  const at = PREAMBLE.exec(line)?.[0].length;
  if (at === undefined) return Number.NaN;
  const bytes = Buffer.from(line, 'latin1');
  return readDateTime(bytes, at, bytes.length, stamp) >= 0 && stamp.kind >= ZONELESS ? stamp.ms : Number.NaN;
}
