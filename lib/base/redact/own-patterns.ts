import type { RE2JS } from 're2js';
import { type Hide, MARK } from './mark.ts';
import { endOfValue, matchAt, QUOTE } from './scan.ts';

/** A key with its separator, in any format. An environment variable's name counts as the key of its value. */
const KEY = new RegExp(String.raw`(?<![\w.-])([\w.-]{1,128})((?:${QUOTE}, ?${QUOTE}value)?${QUOTE}? ?[:=] ?\[?)`, 'g');
const OPENING_QUOTE = new RegExp(QUOTE, 'y');
const NEXT_ITEM = new RegExp(`${QUOTE}?, ?`, 'y');

/** Marks are left alone, so that text can be redacted twice. */
function findMatches(regex: RE2JS, text: string, hide: Hide): void {
  let offset = 0;
  for (const piece of text.split(MARK)) {
    const matcher = regex.test(piece) ? regex.matcher(piece) : undefined;
    while (matcher?.find()) hide(offset + matcher.start(), offset + matcher.end());
    offset += piece.length + MARK.length;
  }
}

/** Hides the whole of each value that a pattern matches together with its key, when the two are written `key=value`. */
function findInPairs(regexes: readonly RE2JS[], text: string, hide: Hide): void {
  let at = 0;
  let listEnd = 0;
  for (let match = matchAt(KEY, text, at); match; match = matchAt(KEY, text, at)) {
    const [whole, key = '', separator = ''] = match;
    at = match.index + whole.length;
    const isList = separator.endsWith('[');
    if (isList && (at < listEnd || text.startsWith(MARK, at - 1))) continue;
    for (let item: number | undefined = at; item !== undefined && !text.startsWith('{', item); ) {
      const quote = matchAt(OPENING_QUOTE, text, item)?.[0];
      const start: number = item + (quote?.length ?? 0);
      const end = endOfValue(text, start, quote);
      // Quoted text may hold pairs of its own.
      if (!quote) at = end;
      if (quote || separator !== '=')
        for (const regex of regexes)
          findMatches(regex, `${key}=${text.slice(start, end)}`, (from, to) => {
            if (from <= key.length && to > key.length) hide(start, end);
          });
      const next = isList ? matchAt(NEXT_ITEM, text, end)?.[0] : undefined;
      item = next === undefined ? undefined : end + next.length;
      if (isList) listEnd = end;
    }
  }
}

/** Finds what a user's patterns match, in the text as it is and in its fields. */
export function findOwn(regexes: readonly RE2JS[], text: string, hide: Hide): void {
  for (const regex of regexes) findMatches(regex, text, hide);
  findInPairs(regexes, text, hide);
}
