import { Byte } from '../../../base/bytes.ts';
import { UNKNOWN } from '../../../model/level.ts';
import { NO_TIME } from '../time/stamp.ts';
import { type Decoded, defineFormat, type Format, type Header } from './format.ts';
import { CALLER_KEY, LEVEL_KEY, MESSAGE_KEY, roleOfKeyAt, TIME_KEY } from './keys.ts';
import { levelAt } from './level-names.ts';
import type { Line } from './line.ts';
import { readPairs } from './pairs.ts';
import { closingQuoteAt } from './quoted.ts';
import { readTimeValue, splitHeaderKeys } from './structured.ts';

const WHOLE_HEADER = (1 << TIME_KEY) | (1 << LEVEL_KEY) | (1 << MESSAGE_KEY);

function scan({ bytes, start, end }: Line, header: Header): boolean {
  let seen = 0;
  let at = start;
  while (at < end && (seen & WHOLE_HEADER) !== WHOLE_HEADER) {
    let equals = at;
    while (equals < end && bytes[equals] !== Byte.Equals && bytes[equals] !== Byte.Space) equals++;
    if (equals + 1 >= end || bytes[equals] !== Byte.Equals) break;
    const isQuoted = bytes[equals + 1] === Byte.Quote;
    const valueStart = equals + (isQuoted ? 2 : 1);
    let valueEnd = isQuoted ? closingQuoteAt(bytes, valueStart, end) : valueStart;
    if (!isQuoted) while (valueEnd < end && bytes[valueEnd] !== Byte.Space) valueEnd++;

    const role = roleOfKeyAt(bytes, at, equals);
    if (!(seen & (1 << role))) {
      seen |= 1 << role;
      if (role === LEVEL_KEY) header.level = levelAt(bytes, valueStart, valueEnd);
      else if (role === TIME_KEY) readTimeValue(bytes, valueStart, valueEnd, header.stamp);
      else if (role === MESSAGE_KEY) {
        header.messageStart = valueStart - start;
        header.messageEnd = valueEnd - start;
      } else if (role === CALLER_KEY) {
        header.callerStart = valueStart - start;
        header.callerEnd = valueEnd - start;
      }
    }
    at = valueEnd + (isQuoted ? 2 : 1);
  }
  return header.level !== UNKNOWN || header.stamp.kind !== NO_TIME;
}

function decode(body: string): Decoded {
  const { fields, rest } = readPairs(body, 0);
  const decoded = splitHeaderKeys(fields, body);
  return decoded.message === body ? decoded : { message: decoded.message + rest, fields: decoded.fields };
}

/** logfmt, which is also what logrus and slog write. */
export const logfmt: Format = defineFormat({
  name: 'logfmt',
  firstCharacters: 'abcdefghijklmnopqrstuvwxyz',
  scan,
  lineStarts: [String.raw`time="?\d{4}-`, String.raw`(?<!level=[a-z]{4,7} )ts=\d{4}-`, 'level=[a-z]{4,7} (?:msg|ts)='],
  continuation: 'stack',
  decode,
  samples: [
    {
      line: 'time="2026-01-04T15:04:05.678901234Z" level=warning msg="cannot reach \\"peer\\"" subsys=health',
      level: 'warn',
      message: 'cannot reach "peer"',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: 'ts=2026-01-04T15:04:05.678Z caller=main.go:12 level=info msg=ready',
      level: 'info',
      message: 'ready',
      time: '2026-01-04T15:04:05.678Z',
    },
    { line: 'level=error msg="no route" error="timed out"', level: 'error', message: 'no route', time: null },
  ],
});
