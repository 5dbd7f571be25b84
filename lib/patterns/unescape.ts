import {
  ALPHANUMERIC,
  BACKSLASH,
  BLANK,
  byteAt,
  COLON,
  classOf,
  IN_WORD,
  QUOTE,
  SLASH,
  UPPER,
} from './byte-classes.ts';

const N = 0x6e;
const R = 0x72;
const T = 0x74;
const U = 0x75;
const UNICODE_ESCAPES = /^u([0-9a-f]{4})(?:\\+u(d[c-f][0-9a-f]{2}))?/i;

/** Whether the text so far ends inside a Windows path, where the `\n` of `C:\new` is no line break. */
function endsInWindowsPath(text: Buffer, length: number): boolean {
  const isDrive = text[length - 1] === COLON && (classOf(text[length - 2] ?? 0) & UPPER) !== 0;
  if (isDrive && (classOf(text[length - 3] ?? 0) & ALPHANUMERIC) === 0) return true;
  for (let at = length - 1; at >= 0 && classOf(text[at] as number) & IN_WORD; at--) {
    if (text[at] === BACKSLASH) return true;
  }
  return false;
}

/**
 * Writes the first line of a message to `target` with its JSON or Go escapes undone, and returns its length. A run of
 * backslashes counts as one, so a message reads the same however often it was quoted on its way to the log.
 */
export function unescapeLine(bytes: Buffer, start: number, end: number, target: Buffer): number {
  let length = 0;
  let at = start;
  while (at < end) {
    const byte = bytes[at++] as number;
    if (byte !== BACKSLASH) {
      target[length++] = byte;
      continue;
    }
    while (byteAt(bytes, at, end) === BACKSLASH) at++;
    const escaped = byteAt(bytes, at, end);
    if (classOf(escaped) & QUOTE || escaped === SLASH) continue;
    const unicode = escaped === U && UNICODE_ESCAPES.exec(bytes.toString('latin1', at, Math.min(end, at + 16)));
    if (unicode) {
      const units = [unicode[1], unicode[2]].flatMap((hex) => (hex ? [Number.parseInt(hex, 16)] : []));
      length += target.write(String.fromCharCode(...units), length);
      at += unicode[0].length;
    } else if ((escaped === N || escaped === R || escaped === T) && !endsInWindowsPath(target, length)) {
      if (escaped === N) break;
      target[length++] = BLANK;
      at++;
    } else {
      target[length++] = BACKSLASH;
    }
  }
  return length;
}
