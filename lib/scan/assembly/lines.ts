import {
  CALLER_COLUMN,
  MOST_ROWS,
  ROW_CALLER_END,
  ROW_CLOCK_MS,
  ROW_DAY,
  ROW_END,
  ROW_LENGTH,
  ROW_LETTER,
  ROW_NEWLINE,
  ROW_QUOTE,
  ROWS,
  TEXT,
} from './layout';
import { between, digitsAt, equalTo, indexOf } from './vectors';

const NEWLINE: i8 = 0x0a;
const RETURN: i8 = 0x0d;
const SPACE: i8 = 0x20;
const QUOTE: i8 = 0x22;
const COLON: i8 = 0x3a;
const EQUALS: i8 = 0x3d;
const BACKSLASH: i8 = 0x5c;
const CLOSE_BRACKET: i8 = 0x5d;

const LONGEST_CALLER = 200;
const DAYS_BEFORE = memory.data<i32>([0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335, 366]);

function set(row: i32, column: i32, value: i32): void {
  store<i32>(row + 4 * column, value);
}

function twoDigitsAt(at: i32): i32 {
  return 10 * i32(load<u8>(at)) + i32(load<u8>(at + 1)) - 11 * 0x30;
}

function dayOfLeapYear(month: i32, day: i32): i32 {
  if (month < 1 || month > 12 || day < 1) return -1;
  const index = load<i32>(DAYS_BEFORE + 4 * (month - 1)) + day - 1;
  return index < load<i32>(DAYS_BEFORE + 4 * month) ? index : -1;
}

/** Whether the line begins like `I0104 15:04:05.678901       1 `, with klog's own widths. */
function hasKlogWidths(start: i32): bool {
  const letter = load<u8>(start);
  if (letter !== 0x49 && letter !== 0x57 && letter !== 0x45 && letter !== 0x46) return false;
  const digits = digitsAt(start) | (digitsAt(start + 16) << 16);
  const punctuation = i8x16(0, 0, 0, 0, 0, SPACE, 0, 0, COLON, 0, 0, COLON, 0, 0, 0x2e, 0);
  const marks = i8x16.bitmask(i8x16.eq(v128.load(start), punctuation)) | (equalTo(start + 16, SPACE) << 16);
  const neededDigits = 0b1_0000000_111111_0_11_0_11_0_11_0_1111_0;
  const neededMarks = 0b1_0000000_1_000000_1_00_1_00_1_00_1_00000;
  const threadId = 0b1111111 << 22;
  if ((digits & neededDigits) !== neededDigits || (marks & neededMarks) !== neededMarks) return false;
  const isPadded = (marks & (1 << 22)) !== 0;
  return ((isPadded ? digits | marks : digits) & threadId) === threadId;
}

/** Where the quoted string whose text begins at `from` closes; `end` if it does not. */
function closingQuote(from: i32, end: i32): i32 {
  let at = from;
  while (at < end) {
    const found = equalTo(at, QUOTE) | equalTo(at, BACKSLASH);
    if (!found) at += 16;
    else {
      at += ctz(found);
      if (load<i8>(at) === QUOTE) return min(at, end);
      at += 2;
    }
  }
  return end;
}

/** A structured message is a quoted string that pairs, or nothing, follow. */
function endsMessage(quote: i32, end: i32): bool {
  if (quote + 1 >= end) return quote < end;
  if (load<i8>(quote + 1) !== SPACE) return false;
  for (let at = quote + 2; at < end; at += 16) {
    const found = equalTo(at, SPACE) | equalTo(at, EQUALS);
    if (found) return at + ctz(found) < end && load<i8>(at + ctz(found)) === EQUALS;
  }
  return false;
}

/** What `scan` in formats/klog.ts finds, for the usual line. Returns whether this is one. */
function readKlog(start: i32, end: i32, row: i32): bool {
  if (end - start <= CALLER_COLUMN || load<u8>(end - 1) <= u8(SPACE) || !hasKlogWidths(start)) return false;
  const day = dayOfLeapYear(twoDigitsAt(start + 1), twoDigitsAt(start + 3));
  const hour = twoDigitsAt(start + 6);
  const minute = twoDigitsAt(start + 9);
  const second = twoDigitsAt(start + 12);
  const callerLimit = min(end, start + CALLER_COLUMN + LONGEST_CALLER);
  const bracket = indexOf(CLOSE_BRACKET, start + CALLER_COLUMN, callerLimit);
  if (day < 0 || hour > 23 || minute > 59 || second > 60 || bracket + 2 >= callerLimit) return false;

  const ms = 10 * twoDigitsAt(start + 15) + i32(load<u8>(start + 17)) - 0x30;
  set(row, ROW_DAY, day);
  set(row, ROW_CLOCK_MS, ((hour * 60 + minute) * 60 + second) * 1000 + ms);
  set(row, ROW_CALLER_END, bracket - start);
  const quote = load<i8>(bracket + 2) === QUOTE ? closingQuote(bracket + 3, end) : end;
  set(row, ROW_QUOTE, endsMessage(quote, end) ? quote - start : 0);
  return true;
}

function newlineFrom(from: i32, end: i32): i32 {
  for (let at = from; at < end; at += 32) {
    const found = equalTo(at, NEWLINE) | (equalTo(at + 16, NEWLINE) << 16);
    if (found) return at + ctz(found);
  }
  return end;
}

/** Fills in a row for each of the chunk's whole lines from `from` on, as far as there is room. Returns their number. */
export function surveyLines(from: i32, length: i32, longestKlog: i32): i32 {
  const chunkEnd = TEXT + length;
  let start = TEXT + from;
  let count = 0;
  for (; count < MOST_ROWS; count++) {
    const newline = newlineFrom(start, chunkEnd);
    if (newline >= chunkEnd) break;
    const end = newline > start && load<i8>(newline - 1) === RETURN ? newline - 1 : newline;
    const row = ROWS + 4 * ROW_LENGTH * count;
    set(row, ROW_NEWLINE, newline - TEXT);
    set(row, ROW_END, end - TEXT);
    set(row, ROW_LETTER, newline - start <= longestKlog && readKlog(start, end, row) ? load<u8>(start) : 0);
    start = newline + 1;
  }
  return count;
}

/** Whether there is a `:d?:` in the range, as every clock has. */
export function mayHoldClock(start: i32, end: i32): bool {
  for (let at = start; at + 3 < end; at += 16) {
    const colons = v128.and(i8x16.eq(v128.load(at), i8x16.splat(COLON)), i8x16.eq(v128.load(at, 3), i8x16.splat(COLON)));
    const found = i8x16.bitmask(v128.and(colons, between(v128.load(at, 1), 0x30, 0x39)));
    if (found) return at + ctz(found) + 3 < end;
  }
  return false;
}
