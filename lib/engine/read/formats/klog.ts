import { Byte } from '../../../base/bytes.ts';
import { DAY } from '../../../base/duration.ts';
import { ERROR, FATAL, INFO, type LevelRank, WARN } from '../../../model/level.ts';
import { CALLER_COLUMN, LONGEST_CALLER } from '../kernel/kernel.ts';
import { dayOfLeapYear } from '../time/calendar.ts';
import { digitAt, readClock, twoDigitsAt, YEARLESS } from '../time/stamp.ts';
import { type Decoded, defineFormat, type Format, type Header, plainMessage } from './format.ts';
import type { Line } from './line.ts';
import { readPairs } from './pairs.ts';
import { closingQuoteAt, closingQuoteIn, unescapeGo } from './quoted.ts';

/** The header as a regex, for finding it elsewhere than at a line's start. */
export const KLOG_HEADER = String.raw`[IWEF]\d{4} \d\d:\d\d:\d\d\.\d{6} {1,8}\d{1,10} [^ \]]{1,${LONGEST_CALLER}}:\d{1,6}\] `;

export const TRACE_STEP = String.raw`Trace\[\d{1,20}\]: {1,8}(?:---|\[)`;

/** A structured message is a quoted string that pairs, or nothing, follow. */
function endsMessage(bytes: Buffer, quote: number, end: number): boolean {
  if (quote + 1 >= end) return quote < end;
  if (bytes[quote + 1] !== Byte.Space) return false;
  for (let at = quote + 2; at < end && bytes[at] !== Byte.Space; at++) if (bytes[at] === Byte.Equals) return true;
  return false;
}

export function levelOfLetter(letter: number): LevelRank {
  return letter === Byte.I ? INFO : letter === Byte.W ? WARN : letter === Byte.E ? ERROR : FATAL;
}

function scan({ bytes, start, end }: Line, header: Header): boolean {
  if (end - start < 20 || bytes[start + 5] !== Byte.Space) return false;
  const day = dayOfLeapYear(twoDigitsAt(bytes, start + 1), twoDigitsAt(bytes, start + 3));
  if (day < 0) return false;
  // klog's own widths spare a look at every byte. Other writers, and a log that lost its whitespace, lack them.
  const hasFixedWidths =
    end - start > CALLER_COLUMN &&
    bytes[start + 21] === Byte.Space &&
    bytes[start + CALLER_COLUMN - 1] === Byte.Space &&
    digitAt(bytes, start + CALLER_COLUMN - 2) >= 0 &&
    bytes[start + 22] === Byte.Space;
  let at = readClock(bytes, start + 6, hasFixedWidths ? start + 18 : end, header.stamp);
  if (at < 0) return false;
  if (hasFixedWidths) at = start + CALLER_COLUMN - 1;
  else {
    while (at < end && bytes[at] === Byte.Space) at++;
    while (at < end && digitAt(bytes, at) >= 0) at++;
  }
  const callerStart = at + 1;
  const callerLimit = Math.min(end, callerStart + LONGEST_CALLER);
  while (at < callerLimit && bytes[at] !== Byte.CloseBracket) at++;
  if (at >= callerLimit) return false;

  header.level = levelOfLetter(bytes[start] as number);
  header.stamp.kind = YEARLESS;
  header.stamp.ms += day * DAY;
  header.callerStart = callerStart - start;
  header.callerEnd = at - start;
  const body = Math.min(at + 2, end);
  header.bodyStart = body - start;
  header.messageStart = body - start;
  if (body < end && bytes[body] === Byte.Quote) {
    const quote = closingQuoteAt(bytes, body + 1, end);
    if (endsMessage(bytes, quote, end)) {
      header.messageStart++;
      header.messageEnd = quote - start;
    }
  }
  return true;
}

function decode(body: string): Decoded {
  const quote = body.startsWith('"') ? closingQuoteIn(body, 1) : -1;
  if (quote < 0) return plainMessage(body);
  const { fields, rest } = readPairs(body, quote + 1);
  const isPrintf = rest.length === body.length - quote - 1 && rest !== '' && !rest.startsWith('\n');
  return isPrintf ? plainMessage(body) : { message: unescapeGo(body.slice(1, quote)).trimEnd() + rest, fields };
}

export const klog: Format = defineFormat({
  name: 'klog',
  firstCharacters: 'IWEF',
  scan,
  lineStarts: [KLOG_HEADER, TRACE_STEP],
  continuation: 'all',
  decode,
  textOf: unescapeGo,
  samples: [
    {
      line: 'W0104 15:04:05.678901       1 lease.go:263] Resetting the endpoints to [192.0.2.4]',
      level: 'warn',
      message: 'Resetting the endpoints to [192.0.2.4]',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: 'E0104 15:04:05.000123 4021 sync.go:9] "Could not sync" err="secret \\"web\\" not found" retries=3',
      level: 'error',
      message: 'Could not sync',
      time: '2026-01-04T15:04:05.000Z',
    },
  ],
});
