import { DEBUG, ERROR, FATAL, INFO, type LevelRank, UNKNOWN, WARN } from '../../../model/level.ts';
import { NO_TIME, readDateTime, readEpoch } from '../time/stamp.ts';
import { readWrittenTime } from '../time/written-time.ts';
import { defineFormat, type Format, type Header, plainMessage } from './format.ts';
import { levelNamed } from './level-names.ts';
import type { Line } from './line.ts';
import { endOfOrigin } from './origin.ts';

/** How many tokens of a header may stand before its time, and between the time and the level. */
const MOST_TOKENS = 5;
const TOKEN = /[\s|[\](),:-]*([^\s|[\](),]+)/y;
/** A word of a sentence, which shows that the header is over. */
const PROSE = /^[A-Za-z][a-z]*[.:]?$/;
/** Ceph in a container begins each line with a word. */
const WORD_AND_TIME = /^[a-z]+ \d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\.\d/;
const MAY_BE_TIME = /^(?:\d|[A-Z][a-z]{2}$)/;
const HAS_CLOCK = /\d[:.]\d\d?[:.]\d|^\d{6} +\d{6} /;
const SEPARATORS = /[\s|\]),:]*(?:- )?/y;
/** A table's row: a serial number, a few columns that are no sentence, and epoch seconds. */
const ROW = /^(\d+(?: (?!(?:at|by|in|is|of|on|to|since|until|after|before) )\S+){2,4} )1\d{9} /;
const LETTERS: Record<string, LevelRank> = { V: DEBUG, D: DEBUG, I: INFO, W: WARN, E: ERROR, F: FATAL };

/** A level stands out from prose by its capitals, its brackets or its column. "Error reading x" states none. */
function levelOfToken(head: string, start: number, token: string, afterTime: boolean): LevelRank {
  const word = token.replace(/^level=|:.*/g, '');
  if (word.length === 1) return afterTime && head[start + 1] === ' ' ? (LETTERS[word] ?? UNKNOWN) : UNKNOWN;
  const after = head.slice(start + token.length, start + token.length + 2);
  const isBracketed = /\[ ?$/.test(head.slice(Math.max(0, start - 2), start)) && /^ ?\]/.test(after);
  if (isBracketed) return levelNamed(token.slice(token.lastIndexOf(':') + 1));
  const isColumn = afterTime && (token.endsWith(':') || /^(?: {2}|\t| ?\|)/.test(after));
  const standsOut = word === word.toUpperCase() || isColumn || token.startsWith('level=');
  return standsOut && !/^(?:system|note|fine)$/i.test(word) ? levelNamed(word) : UNKNOWN;
}

/** Where the time at `at` ends, or -1. */
function readTime(line: Line, at: number, header: Header): number {
  const { bytes, start, end } = line;
  const next = readDateTime(bytes, start + at, end, header.stamp);
  if (next >= 0) return next - start;
  const written = HAS_CLOCK.test(line.head()) ? readWrittenTime(line.head(), at, header.stamp) : -1;
  // A bare number is only a time when it leads the line and has a fraction.
  if (written >= 0 || at > 1 || !/^\[?\d{10}\.\d{3}/.test(line.head())) return written;
  return Math.max(-1, readEpoch(bytes, start + at, end, header.stamp) - start);
}

function scan(line: Line, header: Header): boolean {
  const head = line.head();
  let headerEnd = 0;
  let at = 0;
  let isLetterLevel = false;
  const columns = ROW.exec(head)?.[1];
  if (columns) at = headerEnd = readEpoch(line.bytes, line.start + columns.length, line.end, header.stamp) - line.start;
  for (let tokens = 0; tokens <= MOST_TOKENS; tokens++) {
    const hasTime = header.stamp.kind !== NO_TIME;
    if (hasTime && header.level !== UNKNOWN) break;
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(head)?.[1];
    if (token === undefined) break;
    at = TOKEN.lastIndex;
    const start = at - token.length;

    const timeEnd = !hasTime && MAY_BE_TIME.test(token) ? readTime(line, start, header) : -1;
    const level = timeEnd < 0 && header.level === UNKNOWN ? levelOfToken(head, start, token, hasTime) : UNKNOWN;
    if (timeEnd >= 0) {
      at = headerEnd = timeEnd;
      tokens = 0;
    } else if (level !== UNKNOWN) {
      header.level = level;
      isLetterLevel = token.length === 1;
      // Python's default header, LEVEL:logger:message, is one token.
      headerEnd = head[start - 1] !== '[' && token.includes(':') ? start + token.indexOf(':') : at;
      // logrus on a terminal follows the level with the seconds since its start.
      headerEnd += /^\[\d{4}\]/.exec(head.slice(at))?.[0].length ?? 0;
    } else if (PROSE.test(token) && head[start - 1] !== '[' && !(start === 0 && WORD_AND_TIME.test(head))) break;
  }
  SEPARATORS.lastIndex = headerEnd;
  if (headerEnd <= 0 || !SEPARATORS.test(head)) return true;
  header.bodyStart = SEPARATORS.lastIndex;
  header.messageStart = endOfOrigin(head, header.bodyStart, isLetterLevel);
  return true;
}

/** Any other line. It takes a time and a level from the line's first words, if they are a header. */
export const text: Format = defineFormat({
  name: 'text',
  firstCharacters: '',
  scan,
  lineStarts: [],
  continuation: 'stack',
  decode: plainMessage,
  samples: [
    {
      line: '2026-01-04 15:04:05,678 [main] WARN com.example.Pool - pool is full',
      level: 'warn',
      message: 'com.example.Pool - pool is full',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: 'WARNING: 2026/01/04 15:04:05 transport is closing',
      level: 'warn',
      message: 'transport is closing',
      time: '2026-01-04T15:04:05.000Z',
    },
    {
      line: '[Sun Jan 04 15:04:05.678901 2026] [core:error] no worker',
      level: 'error',
      message: 'no worker',
      time: '2026-01-04T15:04:05.678Z',
    },
    {
      line: '[2026/01/04 15:04:05] [ warn] [engine] chunk is late',
      level: 'warn',
      message: '[engine] chunk is late',
      time: '2026-01-04T15:04:05.000Z',
    },
    {
      line: '812 rack-4 fan speed 1767539045 too low',
      level: 'unknown',
      message: 'too low',
      time: '2026-01-04T15:04:05.000Z',
    },
    {
      line: '3 leases expire at 1767539045 or so',
      level: 'unknown',
      message: '3 leases expire at 1767539045 or so',
      time: null,
    },
    {
      line: 'debug 2026-01-04T15:04:05.678+0000 7f3a10c5e640  1 bluefs mount',
      level: 'unknown',
      message: '7f3a10c5e640  1 bluefs mount',
      time: '2026-01-04T15:04:05.678Z',
    },
    { line: 'ERROR:root:no such user', level: 'error', message: 'root:no such user', time: null },
    { line: 'WARN[0012] cache is cold', level: 'warn', message: 'cache is cold', time: null },
    {
      line: 'Error reading the file: ERROR 5',
      level: 'unknown',
      message: 'Error reading the file: ERROR 5',
      time: null,
    },
    {
      line: 'It expires on 2031-01-04 15:04:05',
      level: 'unknown',
      message: 'It expires on 2031-01-04 15:04:05',
      time: null,
    },
  ],
});
