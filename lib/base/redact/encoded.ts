import { hint, LONG_RUN } from './hint.ts';
import type { Finder, Hide } from './mark.ts';
import { endOfQuoted, matchAt } from './scan.ts';

/** Percent escapes, or the URI of a `kubectl exec`, in which each argument is a `command`. */
export const URI_HINT = hint(/%[2-7][\dA-Fa-f]|command=/, ['?%0', 'nd=']);
const URI = /[^\s"]{8,}/g;
const URI_ESCAPE = /%[02-7][\da-f]|\+|(?:[?&]|\\{1,16}u0026)(?:command=)?/gi;

/** Quoted text that reads otherwise when it stands alone: with escapes, as a line of a file, or as a command. */
export const QUOTED_HINT = hint(/\\[nt/u]|"(?: {2}|- |htpasswd|\w{5}-cli)|[" ][A-Za-z0-9+/]{64}/, [
  ...[...'nt/u'].map((letter) => `?\\${letter}`),
  '"  ',
  '"- ',
  'htp',
  '-cl',
  LONG_RUN,
]);
const OPENING_QUOTE = /"|(?<=[ =:([]b?)'/g;
const QUOTED_ESCAPE = /\\(?:u00[0-7][\da-f]|.)/gi;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const MOST_QUOTINGS = 4;

/** A colour code that is left in a text, as it is or as JSON, Go, a shell or rsyslog writes it. */
const COLOUR_CODE = String.raw`(?:\x1b|\\{1,16}(?:u001[bB]|x1[bB]|033|e)|#033)\[[\d;]{0,32}`;
export const COLOUR_HINT = hint(new RegExp(String.raw`${COLOUR_CODE}\dm`), ['?0m']);
const COLOUR_CODES = new RegExp(`${COLOUR_CODE}[mK]`, 'g');

const characterOf = (hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));

/** Runs the finder on a part of the text in which each escape is the character, if any, that `decode` makes of it. */
function findDecoded(
  find: Finder,
  part: string,
  escapes: RegExp,
  decode: (sequence: string) => string,
  hide: Hide,
): void {
  /** For each decoded character, where it starts in the part. Most parts hold no secret, so it is made on demand. */
  let origins: number[] | undefined;
  find(part.replace(escapes, decode), (start, end) => {
    if (!origins) {
      origins = [];
      let at = 0;
      for (const { 0: sequence, index } of part.matchAll(escapes)) {
        const end = index + decode(sequence).length;
        while (at < end) origins.push(at++);
        at = index + sequence.length;
      }
      while (at <= part.length) origins.push(at++);
    }
    hide(origins[start] as number, origins[end] as number);
  });
}

function findInUris(find: Finder, text: string, hide: Hide): void {
  for (const { 0: uri, index } of text.matchAll(URI)) {
    if (!URI_HINT.test(uri)) continue;
    const isCommand = uri.includes('command=');
    const decode = (sequence: string): string => {
      if (sequence[0] === '%') return characterOf(sequence.slice(1));
      if (isCommand) return sequence === '+' ? ' ' : '\n';
      return sequence.length === 1 ? sequence : '&';
    };
    findDecoded(find, uri, URI_ESCAPE, decode, (start, end) => hide(index + start, index + end));
  }
}

function unescaped(sequence: string): string {
  return sequence.length > 2 ? characterOf(sequence.slice(2)) : (CONTROLS[sequence.charAt(1)] ?? sequence.charAt(1));
}

function findInQuotes(find: Finder, text: string, hide: Hide): void {
  let at = 0;
  for (let quote = matchAt(OPENING_QUOTE, text, at); quote; quote = matchAt(OPENING_QUOTE, text, at)) {
    const from = quote.index + 1;
    const to = endOfQuoted(text, from, quote[0]);
    at = to + 1;
    if (!QUOTED_HINT.test(text.slice(from - 1, to))) continue;
    findDecoded(find, text.slice(from, to), QUOTED_ESCAPE, unescaped, (start, end) => hide(from + start, from + end));
  }
}

function seeingThroughQuotes(find: Finder, quotings: number): Finder {
  const inner = quotings > 0 ? seeingThroughQuotes(find, quotings - 1) : undefined;
  return (text, hide) => {
    find(text, hide);
    if (URI_HINT.test(text)) findInUris(find, text, hide);
    if (inner && QUOTED_HINT.test(text)) findInQuotes(inner, text, hide);
  };
}

/** A finder that also reads a text without its colours, and each URI and quoted text as it was before it was encoded. */
export function seeingThroughEscapes(find: Finder): Finder {
  const findInAll = seeingThroughQuotes(find, MOST_QUOTINGS);
  return (text, hide) => {
    if (COLOUR_HINT.test(text)) findDecoded(findInAll, text, COLOUR_CODES, () => '', hide);
    findInAll(text, hide);
  };
}
