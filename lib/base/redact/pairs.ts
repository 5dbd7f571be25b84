import { hideCollection } from './collections.ts';
import { isHarmless, isHarmlessValue, looksGenerated, type Pair, STARTS_AN_ERROR } from './harmless.ts';
import { type Hide, MARK } from './mark.ts';
import { nameAt, SECRET_NAME, secretNameOf } from './names.ts';
import { endOfLine, endOfValue, indexOf, matchAt, QUOTE } from './scan.ts';

/** Columns are aligned with any number of spaces or tabs. */
const PADDING = String.raw`(?:[ \t]|\\{1,4}t){0,256}`;
const SEPARATORS = [
  // The name and the value of an environment variable, as a pod's spec has them.
  String.raw`${QUOTE}?[, ]\s{0,40}(?:${QUOTE}?type${QUOTE}?: ?${QUOTE}?\w{1,32}${QUOTE}?, ?)?${QUOTE}?value${QUOTE}?[:=] ?`,
  String.raw`${QUOTE}?\]?(?:${PADDING}(?:=>|->|:=|=|:(?!:)|：)${PADDING}|\\u003d)`,
  String.raw`(?<=password)(?: is | was | for \S{1,128} = | |\()(?=${QUOTE})`,
  String.raw`(?<=<[\w:-]{1,60})>`,
];
/** These also stand between ordinary words, so the value must look like a secret. */
const WEAK_SEPARATOR = String.raw`(?:(?<=password)(?: is generated)? for (?:user )?\S{1,128}(?: is|:)| is:?| was| {1,256}\|)?[ \t]{1,256}`;
const PAIR = new RegExp(`${SECRET_NAME}(?:(${SEPARATORS.join('|')})|(${WEAK_SEPARATOR}))`, 'gi');
const VALUE_START = new RegExp(`(?:[ub]?(${QUOTE}))?((?:bearer|basic|token|negotiate|digest) )?`, 'iy');

const END_OF_HEADER = /[\r\n"']|\\{1,16}["'nr]/g;
/** Its value may be quoted or JSON. A quote that a space follows closes the text that holds the header. */
const COOKIE =
  /(?:; ?)?[^\s;="']{1,128}=(?:\\{0,7}(["'])(?! )(?:(?!\1).){0,4096}\1(?![\w-])|\{[^\s;]{0,4096}\}|[^\s;"'\\]*)/y;
/** A name with its padding. */
const LONGEST_LEAD = 320;
const END_OF_KLOG_TEXT = /\n(?!\t)/g;
/** As in `Digest user="ann", response="…"`. */
const PARAMETERS =
  /(?:[\w-]{1,32} )?(?:\w{1,32}=\\{0,7}"[^"\n]{0,1024}"(?:, ?(?:\w{1,32}=[\w-]{1,64}, ?){0,4})?){1,16}/y;
const STARTS_LINE = /(?:^|\n|\\n)([ \t]*)(?:- )?[\w.-]*$/;

/** How the words end that say what state a token or a password is in: expired, unavailable, invalid. */
const DESCRIBES =
  /(?:ed|ing|[ai]ble|lid|ive|al|[ae]nt|[ao]ry|ly|[cp]t|ous|ic|less|ful|ure|[ae]te|ew|wn|en|gh|match|ault|blem|tion)\.?$/;

/** As in `the password is swordfish`: a long word that ends the sentence and is no adjective. */
function isNamingWord(value: string, after: string): boolean {
  return /^[A-Za-z]{7,}\.?$/.test(value) && !DESCRIBES.test(value.toLowerCase()) && !/^ [a-z]+(?![\w=-])/i.test(after);
}

function isAfterWeakSeparator({ before, key, separator, value }: Pair, after: string): boolean {
  // As `.netrc` and Redis's configuration have it.
  if (/(?:login \S+ password|requirepass|masterauth)$/.test(before + key)) return !STARTS_AN_ERROR.test(value);
  const isSaid = / (?:is:?|was)\s+$/.test(separator);
  const isMixed = /[a-z][A-Z]|^[a-z]+\d+[a-z]|^[a-z]{5,}\d/.test(value) && !/[-/(]/.test(value);
  // These are mostly followed by an object's name, or by prose.
  if (/^(?:secret|cred\w+|auth|sig\w*|cookie|key)$/i.test(key)) return isSaid && isMixed;
  if (isSaid) return isMixed || looksGenerated(value) || isNamingWord(value, after);
  return (isMixed && before.endsWith('_')) || (looksGenerated(value) && !/[/(]|=[^=]/.test(value));
}

/** An `Authorization` header may name any scheme before its credentials. */
function startsWithScheme({ key, value }: Pair, after: string): boolean {
  const isHeader = key.toLowerCase() === 'authorization' && !STARTS_AN_ERROR.test(value);
  return isHeader && /^[\w-]+$/.test(value) && /^ (?![a-z]{1,14}(?:[ ,.:]|$))\S/.test(after);
}

function endOfCookies(text: string, start: number): number {
  let end = start;
  while ((end === start || text[end] === ';') && matchAt(COOKIE, text, end)) end = COOKIE.lastIndex;
  return end;
}

/** A header's value, and that on a line of YAML, may hold spaces. */
function endOfUnquoted(text: string, start: number, end: number, pair: Pair): number {
  const { before, key, separator } = pair;
  if (text.startsWith('<\n\t', start)) return indexOf(END_OF_KLOG_TEXT, text, end);
  const isAfterColon = /:\s+$/.test(separator);
  if (/^(?:cookie|authorization)$/i.test(key)) {
    const cookiesEnd = isAfterColon && /^c/i.test(key) ? endOfCookies(text, start) : start;
    const parameters = matchAt(PARAMETERS, text, start)?.[0];
    if (parameters) return Math.max(cookiesEnd, start + parameters.length);
    if (isAfterColon) return Math.max(cookiesEnd, indexOf(END_OF_HEADER, text, end));
    if (startsWithScheme(pair, text.slice(end, end + 16))) return endOfValue(text, end + 1, undefined);
  }
  const indent = isAfterColon ? STARTS_LINE.exec(before)?.[1] : undefined;
  return indent || (indent === '' && /^pass/i.test(key)) ? Math.max(end, endOfLine(text, end)) : end;
}

/** Finds the values of `password=x`, `"token": "x"`, `api_keys: [x, y]` and their like. */
export function findPairs(text: string, hide: Hide): void {
  let collectionEnd = 0;
  let at = 0;
  for (let match = matchAt(PAIR, text, at); match; match = matchAt(PAIR, text, at)) {
    const [whole, , , strong, weak = ''] = match;
    const name = nameAt(text, match);
    at = match.index + whole.length;
    // The pairs inside a collection are read too, but its members only once.
    const closedAt = strong && at >= collectionEnd ? hideCollection(text, at, name, hide) : undefined;
    collectionEnd = closedAt ?? collectionEnd;
    // Unless it is a password that only begins with a bracket.
    if (closedAt !== undefined && !/[^\s,;:.\]})"'\\]/.test(text.charAt(closedAt))) continue;

    const [opening = '', quote, scheme] = matchAt(VALUE_START, text, at) ?? [];
    const start = at + opening.length;
    if (text.startsWith(MARK, start)) continue;
    const end = endOfValue(text, start, quote);
    const separator = strong ?? weak;
    const pair = { ...name, separator, quoted: quote !== undefined, value: text.slice(start, end) };
    const after = text.slice(end, end + 16);
    const isNested = at < collectionEnd && closedAt === undefined && !quote && /^[[{]/.test(pair.value);
    const isSecret = strong
      ? !isNested && (!isHarmless(pair, after) || (!scheme && startsWithScheme(pair, after)))
      : !pair.value.includes(MARK) && isAfterWeakSeparator(pair, after) && !isHarmless(pair, after);
    const hiddenEnd = isSecret && strong && !quote ? endOfUnquoted(text, start, end, pair) : end;
    if (isSecret) hide(start, hiddenEnd);
    // A value with spaces may end in the name of the next secret, whose own value is quoted.
    if (isSecret || end - start > 1024) at = Math.max(end, hiddenEnd - LONGEST_LEAD);
  }
}

const VALUE = new RegExp(String.raw`\bvalue${QUOTE}? ?[:=] ?u?(${QUOTE})?`, 'gi');
const NAME_AFTER = new RegExp(
  String.raw`${QUOTE}?[, ] {0,8}u?${QUOTE}?(?:name|key)${QUOTE}? ?[:=] ?u?${QUOTE}?([\w.-]{1,128})`,
  'iy',
);

/** Finds the value in `{"value":"x","name":"DB_PASSWORD"}`. */
export function findValuesBeforeNames(text: string, hide: Hide): void {
  let at = 0;
  for (let match = matchAt(VALUE, text, at); match; match = matchAt(VALUE, text, at)) {
    const start = match.index + match[0].length;
    at = endOfValue(text, start, match[1]);
    const name = secretNameOf(matchAt(NAME_AFTER, text, at)?.[1] ?? '');
    if (name && !isHarmlessValue(name, text.slice(start, at))) hide(start, at);
    // A harmless value may quote a whole manifest.
    else if (match[1]) at = start;
  }
}
