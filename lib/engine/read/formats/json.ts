import { Byte } from '../../../base/bytes.ts';
import { DEBUG, ERROR, FATAL, INFO, type LevelRank, UNKNOWN, WARN } from '../../../model/level.ts';
import type { Fields } from '../../../model/record.ts';
import { NO_TIME } from '../time/stamp.ts';
import { type Decoded, defineFormat, type Format, type Header, plainMessage } from './format.ts';
import { CALLER_KEY, LEVEL_KEY, MESSAGE_KEY, roleOfKeyAt, TIME_KEY, VERBOSITY_KEY } from './keys.ts';
import { levelAt } from './level-names.ts';
import type { Line } from './line.ts';
import { hasRoundedNumber, mendedObjectOf } from './mended-json.ts';
import { closingQuoteAt } from './quoted.ts';
import { jsonObjectOf, readNestedTime, readTimeValue, splitHeaderKeys } from './structured.ts';

/** How zap and Kubernetes begin one. Others are found where two objects meet. */
export const JSON_RECORD = String.raw`\{"(?:level":"[a-z]{4,7}","ts"|ts"):`;

/** Serilog's time is `@t`, which is as long as zap's `ts`. */
const AT_SIGN = 0x40;

/** MongoDB's level is one letter under `s`, which means that only right after its time. */
const MONGO_LEVEL = /^\{"t":\{"\$date":"[^"]{1,40}"\}, ?"s":"([FEWID])/;
const MONGO_LEVELS: Record<string, LevelRank> = { F: FATAL, E: ERROR, W: WARN, I: INFO, D: DEBUG };

function skipSpaces(bytes: Buffer, at: number, end: number): number {
  let next = at;
  while (next < end && bytes[next] === Byte.Space) next++;
  return next;
}

/** Where the value that is no string ends. */
function endOfValue(bytes: Buffer, at: number, end: number): number {
  let depth = 0;
  for (let next = at; next < end; next++) {
    const byte = bytes[next];
    if (byte === Byte.Quote) next = closingQuoteAt(bytes, next + 1, end);
    else if (byte === Byte.OpenBrace || byte === Byte.OpenBracket) depth++;
    else if (
      byte === Byte.CloseBrace || byte === Byte.CloseBracket ? depth-- === 0 : byte === Byte.Comma && depth === 0
    )
      return next;
  }
  return end;
}

/** Walks the top-level keys until it has the time, level and message, which loggers write first. */
function scan({ bytes, start, end }: Line, header: Header): boolean {
  let at = skipSpaces(bytes, start + 1, end);
  if (at >= end || bytes[at] !== Byte.Quote) return false;
  let seen = 0;
  let timeIsTs = false;
  let timeIsNumber = false;
  while (at < end && bytes[at] === Byte.Quote) {
    const keyEnd = closingQuoteAt(bytes, at + 1, end);
    const colon = skipSpaces(bytes, keyEnd + 1, end);
    if (colon + 1 >= end || bytes[colon] !== Byte.Colon) break;
    const first = skipSpaces(bytes, colon + 1, end - 1);
    const isString = bytes[first] === Byte.Quote;
    const valueStart = isString ? first + 1 : first;
    const valueEnd = isString ? closingQuoteAt(bytes, valueStart, end) : endOfValue(bytes, valueStart, end);

    const role = roleOfKeyAt(bytes, at + 1, keyEnd);
    if (role === TIME_KEY && bytes[first] === Byte.OpenBrace && !(seen & (1 << role))) {
      readNestedTime(bytes, first, valueEnd, header.stamp);
      const letter = MONGO_LEVEL.exec(bytes.toString('latin1', start, Math.min(end, start + 80)))?.[1];
      header.level = MONGO_LEVELS[letter ?? ''] ?? header.level;
    }
    if (!(seen & (1 << role)) && bytes[first] !== Byte.OpenBrace && (isString || role !== MESSAGE_KEY)) {
      seen |= 1 << role;
      if (role === LEVEL_KEY) header.level = levelAt(bytes, valueStart, valueEnd);
      else if (role === TIME_KEY) {
        readTimeValue(bytes, valueStart, valueEnd, header.stamp);
        timeIsTs = keyEnd - at === 3 && bytes[at + 1] !== AT_SIGN;
        timeIsNumber = !isString;
      } else if (role === MESSAGE_KEY) {
        header.messageStart = valueStart - start;
        header.messageEnd = valueEnd - start;
      } else if (role === CALLER_KEY) {
        header.callerStart = valueStart - start;
        header.callerEnd = valueEnd - start;
      }
      if (seen & (1 << MESSAGE_KEY) && seen & (1 << TIME_KEY) && seen & (1 << LEVEL_KEY)) break;
      if (role === VERBOSITY_KEY && seen & (1 << MESSAGE_KEY) && seen & (1 << CALLER_KEY) && timeIsTs) break;
    }
    at = skipSpaces(bytes, isString ? valueEnd + 1 : valueEnd, end);
    if (at < end && bytes[at] === Byte.Comma) at = skipSpaces(bytes, at + 1, end);
  }
  // A line that was cut short is still a record if its header survived.
  if (bytes[end - 1] !== Byte.CloseBrace && header.stamp.kind === NO_TIME && header.level === UNKNOWN) return false;

  if (!timeIsTs) header.format = json;
  else if (seen & (1 << LEVEL_KEY)) header.format = zapJson;
  else if (timeIsNumber && seen & ((1 << VERBOSITY_KEY) | (1 << CALLER_KEY))) {
    // Kubernetes writes no level: errors are the records with no verbosity.
    header.format = klogJson;
    header.level = seen & (1 << VERBOSITY_KEY) ? INFO : ERROR;
  }
  return true;
}

/** Logstash and Rust's tracing keep the message and its pairs one level down. */
function lifted(pairs: Fields): Fields {
  const key = 'logEvent' in pairs ? 'logEvent' : 'fields';
  const inner = pairs[key] as Fields | null | undefined;
  if (typeof inner?.message !== 'string' || 'message' in pairs || 'msg' in pairs) return pairs;
  const { [key]: _inner, ...outer } = pairs;
  return { ...outer, ...inner };
}

function decode(body: string): Decoded {
  const pairs = jsonObjectOf(body) ?? mendedObjectOf(body);
  if (!pairs) return plainMessage(body);
  const decoded = splitHeaderKeys(lifted(pairs), body);
  return hasRoundedNumber(decoded.fields) ? splitHeaderKeys(lifted(mendedObjectOf(body) ?? pairs), body) : decoded;
}

/** Any JSON lines. Its scanner also tells the two dialects below. */
export const json: Format = defineFormat({
  name: 'json',
  firstCharacters: '{',
  scan,
  lineStarts: [JSON_RECORD],
  continuation: 'none',
  decode,
  samples: [
    {
      line: '{"id":"7f3a","level":"warning","msg":"shim went away","time":"2026-01-04T15:04:05.678901234Z"}',
      level: 'warn',
      message: 'shim went away',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '{"@timestamp": "2026-01-04T17:04:05+02:00", "http": {"level": "x"}, "message": "slow", "severity": "ERROR"}',
      level: 'error',
      message: 'slow',
      time: '2026-01-04T15:04:05.000Z',
    },
    {
      line: '{"level":"INFO","timeMillis":1767539045678,"message":"started"}',
      level: 'info',
      message: 'started',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '{"instant":{"epochSecond":1767539045,"nanoOfSecond":78000000},"level":"WARN","message":"slow"}',
      level: 'warn',
      message: 'slow',
      time: '2026-01-04T15:04:05.078Z',
    },
    {
      line: '{"level":"WARN","timeMillis":1767539045678,"logEvent":{"message":"No route","url":"http://es.example.com"}}',
      level: 'warn',
      message: 'No route',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '{"@t":"2026-01-04T15:04:05.678Z","@mt":"Order {Id} failed","@l":"Error","Id":7}',
      level: 'error',
      message: 'Order {Id} failed',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '{"t":{"$date":"2026-01-04T15:04:05.678+00:00"},"s":"E",  "c":"STORAGE","id":1,"msg":"No space left"}',
      level: 'error',
      message: 'No space left',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '{"level":30,"time":1767539045678,"pid":1,"msg":"listening"}',
      level: 'info',
      message: 'listening',
      time: '2026-01-04T15:04:05.678Z',
    },
  ],
});

export const zapJson: Format = defineFormat({
  ...json,
  name: 'zap-json',
  samples: [
    {
      line: '{"level":"warn","ts":"2026-01-04T23:04:05.678+0800","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.2s"}',
      level: 'warn',
      message: 'slow fdatasync',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '{"level":"info","ts":1767539045.6789,"logger":"setup","msg":"starting manager"}',
      level: 'info',
      message: 'starting manager',
      time: '2026-01-04T15:04:05.678Z',
    },
  ],
});

export const klogJson: Format = defineFormat({
  ...json,
  name: 'klog-json',
  decode(body) {
    const { message, fields } = decode(body);
    const { v: _verbosity, ...pairs } = fields;
    return { message, fields: pairs };
  },
  samples: [
    {
      line: '{"ts":1767539045678.912,"caller":"app/server.go:486","msg":"Node is ready\\n","v":0,"node":{"name":"a"}}',
      level: 'info',
      message: 'Node is ready',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '{"ts":1767539045678.912,"caller":"kubelet/pod_workers.go:1298","msg":"Could not sync","err":"timed out"}',
      level: 'error',
      message: 'Could not sync',
      time: '2026-01-04T15:04:05.678Z',
    },
  ],
});
