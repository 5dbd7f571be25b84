import { goPanic } from '../formats/go-panic.ts';
import { DATE_TIME } from '../formats/header-format.ts';
import { JSON_RECORD, json } from '../formats/json.ts';
import { KLOG_HEADER, klog, TRACE_STEP } from '../formats/klog.ts';
import { FORMATS } from '../formats/registry.ts';
import { COLOUR_CODE } from './colour.ts';
import { WRAPPERS } from './wrappers/registry.ts';

// Where the newlines were in a log that lost them. Each regex matches the one character before a line.

/** No regex here looks further ahead. */
export const LOOKAHEAD_BYTES = 512;

/** These mix in one log, and quote each other. */
const KUBERNETES_FORMATS = [klog, json, goPanic];
const KUBERNETES_STARTS = KUBERNETES_FORMATS.flatMap(({ lineStarts }) => lineStarts).join('|');
const KUBERNETES = new RegExp(String.raw` (?=(?:${COLOUR_CODE})?(?:${KUBERNETES_STARTS}))|\}(?= {0,8}\{ ?"[\w@])`, 'g');

/** Wrappers come first, because their lines hold the formats' headers too. */
const KINDS = [...WRAPPERS, ...FORMATS.filter((format) => !KUBERNETES_FORMATS.includes(format))]
  .flatMap(({ lineStarts }) => lineStarts)
  .map((start) => new RegExp(` (?=${start})`, 'g'))
  .concat(KUBERNETES);

/** A message may list a few times, so a bare one counts only if it begins the text and comes back often. */
const BARE_TIME = new RegExp(` (?=${DATE_TIME} )`, 'g');
const STARTS_WITH_TIME = new RegExp(`^${DATE_TIME} `);
const FEWEST_BARE_TIMES = 5;

/** Where the newlines were deleted, and not turned into spaces. An escaped newline or a value's quote is no such place. */
const GLUED_KLOG = new RegExp(String.raw`[^](?=${KLOG_HEADER}|${TRACE_STEP}|${JSON_RECORD})(?<!\\n|=\\?")`, 'g');

/** A Firehose delivery is a few huge JSON documents. Split into their events, it streams like lines. */
const DELIVERY = /[[,](?= ?\{"(?:id|timestamp|message)": ?["\d])|\}(?= ?\{"messageType")/g;
const DELIVERY_START = /^\{"messageType": ?"/;

/** The items of a JSON array on one line all begin with the first one's key. */
const ARRAY_START = /^\[ ?\{"([\w@]{1,32})":/;

const STARTS_WITH_KLOG = new RegExp(`^${KLOG_HEADER}`);
/** Every boundary in a klog line has one of these. Most lines have none, and this is quicker than counting. */
const SIGN_OF_LINE = /:\d\d\.\d{6} |Trace\[|\{"(?:level|ts)"|panic: /;
/** Any other kind needs three lines, and most files' first line is too short for the question to be worth asking. */
const TWO_BOUNDARIES = /[ }][^ }]*[ }]/;
const PROBED_BYTES = 256 * 1024;

/** Where the line after the one that begins at `from` begins; -1 if the text ends first. */
export function nextBoundary(regex: RegExp, text: string, from: number, opening: string): number {
  regex.lastIndex = from;
  while (regex.test(text)) {
    const next = regex.lastIndex;
    if (regex !== KUBERNETES) return next;
    // Braces meet inside klog's messages, and JSON's strings quote klog lines.
    const betweenBraces = text[next - 1] === '}';
    if (betweenBraces ? !'IWEF'.includes(opening) : opening !== '{' || text[next] === '{') return next;
    if (
      !betweenBraces &&
      text
        .slice(Math.max(0, next - 8), next)
        .trimEnd()
        .endsWith('}')
    )
      return next;
  }
  return -1;
}

/** The first character of the line that begins at `at`. */
export function openingAt(text: string, at: number): string {
  let first = at;
  while (text[first] === ' ') first++;
  return text.charAt(first);
}

function countLines(regex: RegExp, text: string): number {
  // The space lets the first line count like the others.
  const spaced = ` ${text}`;
  let count = 0;
  for (let at = nextBoundary(regex, spaced, 0, text.startsWith('{') ? '{' : '-'); at >= 0; count++) {
    at = nextBoundary(regex, spaced, at, openingAt(spaced, at));
  }
  return count;
}

/** Whether the first header within a klog line is only quoted by it. */
function quotesHeader(text: string): boolean {
  const before = text.slice(0, nextBoundary(KUBERNETES, text, 0, text.charAt(0)));
  return (before.replace(/\\./g, '').split('"').length - 1) % 2 === 1;
}

/** For a line that begins with a klog header. */
function klogBoundaryOf(text: string): RegExp | undefined {
  if (!SIGN_OF_LINE.test(text.slice('I0104 15:04:05'.length))) return undefined;
  const spaced = countLines(KUBERNETES, text);
  if (countLines(GLUED_KLOG, text) > 2 * spaced) return GLUED_KLOG;
  return spaced > 3 || (spaced > 1 && !quotesHeader(text)) ? KUBERNETES : undefined;
}

/**
 * The boundary by which to split a line, if it is a log that lost its newlines. `isSuspect` marks a file's first line,
 * and any line after a flattened one; other lines need more proof, since an ordinary record may quote a log.
 */
export function boundaryOf(bytes: Buffer, start: number, end: number, isSuspect: boolean): RegExp | undefined {
  const text = bytes.toString('latin1', start, Math.min(end, start + PROBED_BYTES)).replace(/^\xef\xbb\xbf/, '');
  if (DELIVERY_START.test(text)) return DELIVERY;
  const firstKey = isSuspect ? ARRAY_START.exec(text)?.[1] : undefined;
  if (firstKey) return new RegExp(String.raw`(?:^\[|(?<=\}),)(?= ?\{"${firstKey}":)`, 'g');
  const isKlog = STARTS_WITH_KLOG.test(text);
  if (!isSuspect) return countLines(KUBERNETES, text) > 3 && !(isKlog && quotesHeader(text)) ? KUBERNETES : undefined;

  if (text.startsWith('{')) return nextBoundary(KUBERNETES, text, 0, '{') >= 0 ? KUBERNETES : undefined;
  if (isKlog) return klogBoundaryOf(text);
  if (!TWO_BOUNDARIES.test(text)) return undefined;
  const counts = KINDS.map((regex) => countLines(regex, text));
  const most = Math.max(...counts);
  const bareTimes = STARTS_WITH_TIME.test(text) ? countLines(BARE_TIME, text) : 0;
  // A wrapper's lines may hold a time too, so only the last kind, which is no wrapper, gives way.
  const hasOtherKind = counts.slice(0, -1).some((count) => count >= 3);
  if (!hasOtherKind && bareTimes >= Math.max(most, FEWEST_BARE_TIMES)) return BARE_TIME;
  return most >= 3 ? KINDS[counts.indexOf(most)] : undefined;
}
