// Finds any number of phrases in a record at a cost that does not grow with their number.
//
// The scan reads four bytes at a step, and asks a bit set about the last eight (or four). A phrase is entered there
// under four of its windows that begin one byte apart, so wherever it lies, one of them falls on a step.

const STEP = 4;
const WIDE_MINIMUM = 2 * STEP + STEP - 1;
const NARROW_MINIMUM = STEP + STEP - 1;
const HASH_BITS = 19;
/** Lowers the case of four letters at once. It also confuses some punctuation, which the exact test sorts out. */
const FOLD = 0x20202020;
/** JSON and Go's quoting may write these as escapes. */
const ESCAPABLE = /["\\<>&]|[^ -~]/;
const COMMON_BYTES = Buffer.from(' etaoinsrcl');

const LOWER = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte));

interface Window {
  phrase: number;
  literal: Buffer;
  /** From the literal's start to the window's last four bytes. */
  lead: number;
  next: Window | undefined;
}

function hashOf(earlier: number, later: number): number {
  return (Math.imul(earlier, 0x9e3779b1) ^ Math.imul(later, 0x85ebca6b)) >>> (32 - HASH_BITS);
}

/** The part of a phrase that every format writes as it is. */
export function literalOf(phrase: string): string {
  return phrase
    .split(ESCAPABLE)
    .reduce((longest, part) => (part.length > longest.length ? part : longest))
    .toLowerCase();
}

/** Where the stretch of this length with the fewest common letters begins, since it gives the fewest false starts. */
function rarestStretchOf(literal: Buffer, length: number): number {
  let best = 0;
  let fewest = Number.POSITIVE_INFINITY;
  let common = 0;
  for (let at = 0; at < literal.length; at++) {
    common += Number(COMMON_BYTES.includes(literal[at] as number));
    if (at >= length) common -= Number(COMMON_BYTES.includes(literal[at - length] as number));
    if (at >= length - 1 && common < fewest) [best, fewest] = [at - length + 1, common];
  }
  return best;
}

export class PhraseMatcher {
  /** After `find`: the indexes of the phrases found, in ascending order. */
  readonly hits: Int32Array;
  private hitCount = 0;
  private readonly bits = new Int32Array(1 << (HASH_BITS - 5));
  private readonly windows = new Map<number, Window>();
  private hasNarrow = false;
  /** Too short for a window, so each costs a search of its own. */
  private readonly short: { phrase: number; literal: string }[] = [];
  private bytes: Buffer | undefined;
  private view: DataView = new DataView(new ArrayBuffer(0));

  constructor(phrases: readonly string[]) {
    this.hits = new Int32Array(phrases.length);
    for (const [phrase, text] of phrases.entries()) {
      const literal = literalOf(text);
      if (literal.length >= NARROW_MINIMUM) this.enter(phrase, Buffer.from(literal));
      else this.short.push({ phrase, literal });
    }
  }

  /** Returns how many of `hits` are set. */
  find(bytes: Buffer, start: number, end: number): number {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    this.hitCount = 0;
    const { view, bits, hasNarrow } = this;
    let earlier = 0;
    for (let at = start; at + STEP <= end; at += STEP) {
      const later = view.getInt32(at, true) | FOLD;
      const wide = hashOf(earlier, later);
      if ((bits[wide >>> 5] as number) & (1 << wide)) this.confirm(wide, bytes, start, end, at);
      if (hasNarrow) {
        const narrow = hashOf(0, later);
        if ((bits[narrow >>> 5] as number) & (1 << narrow)) this.confirm(narrow, bytes, start, end, at);
      }
      earlier = later;
    }
    if (this.short.length > 0) {
      const text = bytes.toString('latin1', start, end).toLowerCase();
      for (const { phrase, literal } of this.short) if (text.includes(literal)) this.add(phrase);
    }
    return this.hitCount;
  }

  private enter(phrase: number, literal: Buffer): void {
    const isWide = literal.length >= WIDE_MINIMUM;
    this.hasNarrow ||= !isWide;
    const first = rarestStretchOf(literal, isWide ? WIDE_MINIMUM : NARROW_MINIMUM) + (isWide ? STEP : 0);
    for (let lead = first; lead < first + STEP; lead++) {
      const hash = hashOf(isWide ? literal.readInt32LE(lead - STEP) | FOLD : 0, literal.readInt32LE(lead) | FOLD);
      (this.bits[hash >>> 5] as number) |= 1 << hash;
      this.windows.set(hash, { phrase, literal, lead, next: this.windows.get(hash) });
    }
  }

  private confirm(hash: number, bytes: Buffer, start: number, end: number, at: number): void {
    for (let window = this.windows.get(hash); window; window = window.next) {
      const { literal } = window;
      const from = at - window.lead;
      const { length } = literal;
      if (from < start || from + length > end) continue;
      let same = 0;
      while (same < length && LOWER[bytes[from + same] as number] === literal[same]) same++;
      if (same === length) this.add(window.phrase);
    }
  }

  private add(phrase: number): void {
    const { hits } = this;
    let place = this.hitCount;
    while (place > 0 && (hits[place - 1] as number) > phrase) place--;
    if (place > 0 && hits[place - 1] === phrase) return;
    for (let at = this.hitCount++; at > place; at--) hits[at] = hits[at - 1] as number;
    hits[place] = phrase;
  }
}
