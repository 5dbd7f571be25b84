import { isHarmlessMember, isHarmlessValue } from './harmless.ts';
import { hint } from './hint.ts';
import type { Hide } from './mark.ts';
import { type Name, secretNameOf } from './names.ts';
import { endOfLine, endOfQuoted, matchAt, QUOTE } from './scan.ts';

// Secrets whose name is on another line, as in YAML and indented JSON.

interface Line {
  /** Where its key or value starts, past any dash. */
  column: number;
  isItem: boolean;
  key: string | undefined;
  /** Where its key starts in the text. */
  from: number;
  /** The value, without its quotes. */
  start: number;
  end: number;
  lineEnd: number;
}

/** A time, perhaps with a level, a host or a caller, as loggers and CI consoles put before each line. */
const HEADER = String.raw`(?:[IWEF]\d{4} [^\]\n]{1,80}\] |\[?\d{4}-\d\d-\d\d[T ][\d:.,]{8,18}Z?\]? (?:\| |std(?:out|err) F )?)?(?:[\w.-]{1,64} {1,32}\| )?`;
const LINE_START = new RegExp(
  String.raw`${HEADER}([ \t]*)(- +)?(?=(${QUOTE}?([\w./-]{1,253})${QUOTE}?:(?:[ \t]+|(?=[\r\n]|\\{1,16}n|$)))?(${QUOTE})?)`,
  'y',
);
const LINE_BREAK = /\r?\n|\r|\\{1,16}n/y;
/** The value is the text of the lines below. */
const OPENS_TEXT = /^[|>][+-]?\d?$/;
const MOST_LINES_APART = 64;
const CONTENTS: Name = { before: '', key: 'password', isPlural: false };

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  for (let at = 0; at < text.length; ) {
    const [lead = '', indent = '', dash = '', label = '', key, quote = ''] = matchAt(LINE_START, text, at) ?? [];
    const from = at + lead.length;
    const start = from + label.length + quote.length;
    const lineEnd = endOfLine(text, start);
    const end = quote ? start + endOfQuoted(text.slice(start, lineEnd), 0, quote) : lineEnd;
    const column = indent.length + dash.length;
    if (lineEnd > from) lines.push({ column, isItem: dash !== '', key, from, start, end, lineEnd });
    at = lineEnd + (matchAt(LINE_BREAK, text, lineEnd)?.[0].length ?? 1);
  }
  return lines;
}

/** The other keys of the mapping that the line is in. */
function siblingsOf(lines: readonly Line[], index: number): Line[] {
  const own = lines[index] as Line;
  const siblings: Line[] = [];
  for (const step of own.isItem ? [1] : [-1, 1]) {
    for (let distance = 1; distance <= MOST_LINES_APART; distance++) {
      const line = lines[index + step * distance];
      if (!line || line.column < own.column) break;
      if (line.column > own.column) continue;
      if (!line.isItem || step < 0) siblings.push(line);
      if (line.isItem) break;
    }
  }
  return siblings;
}

/** The name of the variable whose `value` the line is. If that may be in another record, it counts as a secret's. */
function variableOf(text: string, lines: readonly Line[], index: number): Name | undefined {
  const siblings = siblingsOf(lines, index);
  const name = siblings.find(({ key }) => key === 'name' || key === 'key');
  if (name) return secretNameOf(text.slice(Math.max(name.start, name.end - 64), name.end));
  return siblings.length === 0 && (lines[index - 1]?.key === undefined || lines[index]?.isItem)
    ? { ...CONTENTS, key: 'token' }
    : undefined;
}

/** A manifest's kind comes after its data, often in a record of its own. */
function mayBeSecret(text: string): boolean {
  return /kind\W{1,18}Secret/.test(text) || !/kind\W{1,18}ConfigMap/.test(text);
}

/** Hides what is indented under the line, and returns the index of the last such line. */
function hideBelow(text: string, lines: readonly Line[], index: number, name: Name, hide: Hide): number {
  const parent = lines[index] as Line;
  const opensText = ({ start, end }: Line): boolean => OPENS_TEXT.test(text.slice(start, end));
  let textColumn = opensText(parent) ? parent.column : Number.POSITIVE_INFINITY;
  let last = index;
  for (let line = lines[last + 1]; line && line.column > parent.column; line = lines[++last + 1]) {
    const { column, key, from, start, end, lineEnd } = line;
    if (column > textColumn) {
      if (lineEnd - from > 1) hide(from, lineEnd);
      continue;
    }
    textColumn = opensText(line) ? column : Number.POSITIVE_INFINITY;
    const value = text.slice(start, end);
    if (textColumn === column || /^[[\]{}, ]*$/.test(value)) continue;
    if (name === CONTENTS || !isHarmlessMember(name, key, value)) hide(start, end);
  }
  return last;
}

export function findInBlocks(text: string, hide: Hide): void {
  const lines = linesOf(text);
  let isManifest: boolean | undefined;
  let hiddenUntil = -1;
  for (const [index, { key, start, end, lineEnd }] of lines.entries()) {
    // `kubectl describe` lists each volume under its name, which is often `data` or `token`.
    if (key === undefined || (start === lineEnd && lines[index + 1]?.key === 'Type')) continue;
    const value = text.slice(start, end);
    const isBelow = start === lineEnd || OPENS_TEXT.test(value);
    let name = key === 'value' ? variableOf(text, lines, index) : undefined;
    if (name && !isBelow && !/^[[{]$/.test(value)) {
      if (isHarmlessValue(name, value)) continue;
      hide(start, end);
    } else if (key === 'data' || key === 'stringData') {
      isManifest ??= mayBeSecret(text);
      if (isBelow && isManifest) name = CONTENTS;
    } else if (isBelow) name ??= secretNameOf(key);
    // A long value is folded onto the lines below.
    else if (/pass(?:word|phrase)$/i.test(key) && lines[index + 1]?.key === undefined && index > 0) name = CONTENTS;
    if (name && index > hiddenUntil) hiddenUntil = hideBelow(text, lines, index, name, hide);
  }
}

/** Text with no line that ends in a key, and no `value`, has no such secret. */
export const BLOCK_HINT = hint(/:[ \t]{0,16}(?:[|>][+-]?\d?)?(?:[\r\n]|\\{1,16}n)|value\\*["']?:\s/, [
  '??\n',
  '??\r',
  '?\\n',
  'lue',
]);
