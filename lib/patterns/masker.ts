import {
  ALPHANUMERIC,
  APOSTROPHE,
  BACKSLASH,
  BLANK,
  byteAt,
  CLOSER,
  COLON,
  COMMA,
  classOf,
  DIGIT,
  DOT,
  DOTTED,
  EQUALS,
  IN_WORD,
  JOINER,
  LETTER,
  LINE_END,
  LOCATOR,
  NOT_HEX,
  OPENER,
  QUOTE,
  SLASH,
  SPACE,
  WIDE,
} from './byte-classes.ts';
import { closeBracket, writeQuote } from './groups.ts';
import { TemplateWriter } from './template-writer.ts';
import { unescapeLine } from './unescape.ts';
import { CREDENTIAL, FOR, hashWith, NAMES_NEXT, POINTS_AT_NEXT, PROSE_KEY, rolesOf } from './vocabulary.ts';
import { ANYTHING, isVariable, LIKELY_NAME, MAYBE_NAME, MAYBE_VALUE, NAME, NAME_VALUE, VALUE, Word } from './words.ts';

/** The template's limit is the one that usually applies, so where a long message is cut does not depend on its variables. */
const MAX_TEMPLATE_BYTES = 240;
const MAX_MESSAGE_BYTES = 768;

// One message is masked at a time, so these are reused and nothing is allocated.
const writer = new TemplateWriter(MAX_TEMPLATE_BYTES + MAX_MESSAGE_BYTES + 8);
const word = new Word();
const unescaped = Buffer.alloc(MAX_MESSAGE_BYTES);

/** Whether the `.`, `:`, `=`, `?` or `'` at `at` lies inside the word that is being read. */
function joins(bytes: Buffer, at: number, end: number, shape: number): boolean {
  const joiner = bytes[at];
  const next = byteAt(bytes, at + 1, end);
  if (joiner === EQUALS) return (shape & (DIGIT | LOCATOR)) !== 0;
  if (joiner === APOSTROPHE) return (shape & LETTER) !== 0 && (classOf(next) & LETTER) !== 0;
  // As in `../file` and `::1`.
  if ((shape & ALPHANUMERIC) === 0 && next === joiner) return true;
  if ((classOf(next) & IN_WORD) === 0) return false;
  if (joiner !== COLON || shape & (DIGIT | LOCATOR | DOTTED) || word.expected >= NAME) return true;
  // After a plain word, a colon ends a key, unless it is part of a URL, a drive, a MAC address or `to host:port`.
  if (next === SLASH) return byteAt(bytes, at + 2, end) === SLASH;
  if (next === BACKSLASH || ((shape & NOT_HEX) === 0 && byteAt(bytes, at + 3, end) === COLON)) return true;
  return word.expected === MAYBE_NAME && (classOf(next) & DIGIT) !== 0;
}

/** Fills `word` from `start`, and copies its bytes past the end of the template in case it is kept. */
function readWord(bytes: Buffer, start: number, end: number): void {
  const copy = writer.bytes;
  const shift = writer.length - start;
  let shape = 0;
  let hash = 0;
  let at = start;
  for (; at < end; at++) {
    const byte = bytes[at] as number;
    const kind = classOf(byte);
    if (kind & IN_WORD) shape |= kind;
    else if ((kind & JOINER) === 0 || !joins(bytes, at, end, shape)) break;
    else shape |= byte === DOT ? DOTTED : byte === COLON ? LOCATOR : NOT_HEX;
    copy[at + shift] = byte;
    hash = hashWith(hash, byte);
  }
  word.start = start;
  word.end = at;
  word.shape = shape;
  word.roles = rolesOf(hash);
}

/** What a word that was kept says of the next one. */
function expectationAfter(roles: number, previousRoles: number, next: number, afterNext: number): number {
  if (next === EQUALS) return roles & NAMES_NEXT ? NAME_VALUE : roles & PROSE_KEY ? ANYTHING : VALUE;
  if (next === COLON) {
    if (roles & NAMES_NEXT) return LIKELY_NAME;
    if (classOf(afterNext) & IN_WORD || afterNext === COMMA) return roles & PROSE_KEY ? ANYTHING : MAYBE_VALUE;
  } else if (roles & NAMES_NEXT || (roles & FOR && previousRoles & CREDENTIAL)) return NAME;
  return roles & POINTS_AT_NEXT ? MAYBE_NAME : ANYTHING;
}

function hasBackslash(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (bytes[at] === BACKSLASH) return true;
  return false;
}

/** Writes the template. If the text `mayBeEscaped`, gives up and returns false at the first backslash. */
function scan(bytes: Buffer, start: number, end: number, mayBeEscaped: boolean): boolean {
  writer.reset();
  let expected = ANYTHING;
  let previousRoles = 0;
  let at = start;
  while (at < end && writer.length < MAX_TEMPLATE_BYTES) {
    const byte = bytes[at] as number;
    const kind = classOf(byte);
    if (kind & IN_WORD || (kind === JOINER && writer.last() === BLANK)) {
      word.expected = expected;
      readWord(bytes, at, end);
      if (word.end > at) {
        if (word.shape & LOCATOR && mayBeEscaped && hasBackslash(bytes, at, word.end)) return false;
        word.followsVariable = writer.followsVariable();
        expected = ANYTHING;
        if ((word.shape & (ALPHANUMERIC | LOCATOR)) === 0) {
          writer.length += word.end - at;
        } else if (isVariable(bytes, word, end)) {
          writer.variable();
        } else {
          writer.keepWord(word.end - at);
          const next = byteAt(bytes, word.end, end);
          expected = expectationAfter(word.roles, previousRoles, next, byteAt(bytes, word.end + 1, end));
        }
        previousRoles = word.roles;
        at = word.end;
        continue;
      }
    }
    if (kind === LINE_END) break;
    if ((expected >= VALUE && (kind === SPACE || byte === COMMA)) || (expected === MAYBE_VALUE && byte === COMMA)) {
      // An empty value is a value.
      writer.variable();
      expected = ANYTHING;
    }
    if (kind === SPACE) writer.space();
    else if (kind & QUOTE) writeQuote(writer, bytes, at, end, expected >= VALUE);
    else if (kind === OPENER) writer.open(byte, expected >= LIKELY_NAME);
    else if (kind === CLOSER) closeBracket(writer, bytes, at, end);
    else if (kind === WIDE) at = keepWideCharacter(bytes, at, end) - 1;
    else writer.punctuation(byte);
    if (kind !== SPACE && byte !== EQUALS && byte !== COLON) expected = ANYTHING;
    at++;
  }
  if (expected >= VALUE) writer.variable();
  writer.finish();
  return true;
}

/** Keeps one character of three or four bytes as a word, and returns where it ends. */
function keepWideCharacter(bytes: Buffer, start: number, end: number): number {
  let at = start;
  do writer.bytes[writer.length + at - start] = bytes[at++] as number;
  while ((byteAt(bytes, at, end) & 0xc0) === 0x80);
  writer.keepWord(at - start);
  return at;
}

/** Masks the variables of a message's first line. The result is valid until the next call. */
export function mask(bytes: Buffer, start: number, end: number): TemplateWriter {
  const limit = Math.min(end, start + MAX_MESSAGE_BYTES);
  if (!scan(bytes, start, limit, true)) scan(unescaped, 0, unescapeLine(bytes, start, limit, unescaped), false);
  return writer;
}
