// The scan reads four bytes at a step, and asks a table about the last eight (or, for short literals, four). A literal
// is entered there under four of its windows that begin one byte apart, so wherever it lies, one falls on a step.

export const WIDE_LENGTH = 11;
export const NARROW_LENGTH = 7;
const STEP = 4;
const HASH_BITS = 16;
/** Lowers the case of four letters at once. It also confuses some punctuation, which the exact test sorts out. */
const FOLD = 0x20202020;
/** A literal whose windows keep matching for nothing moves them to where it differed. Only the speed depends on it. */
const MISSES_BEFORE_MOVING = 64;
const MOST_MOVES = 8;

interface Literal {
  phrase: number;
  bytes: Buffer;
  /** Triples of position, mask and word. A word of the text matches if it is equal once the mask lowered its letters. */
  words: number[];
  /** Where the stretch that its windows cover begins. */
  stretch: number;
  misses: number;
}

interface Window {
  literal: Literal;
  /** From the literal's start to the window's last four bytes. */
  lead: number;
  earlier: number;
  later: number;
}

function hashOf(earlier: number, later: number): number {
  return (Math.imul(earlier, 0x2e3779b1) ^ Math.imul(later, 0x35ebca6b)) >>> (32 - HASH_BITS);
}

function wordsOf(bytes: Buffer): number[] {
  const words: number[] = [];
  for (let next = 0; next < bytes.length; next += STEP) {
    // The last word overlaps the one before it, so that it does not reach past the literal.
    const at = Math.min(next, bytes.length - STEP);
    let mask = 0;
    for (let byte = 0; byte < STEP; byte++) {
      const code = bytes[at + byte] as number;
      if (code >= 97 && code <= 122) mask |= 32 << (8 * byte);
    }
    words.push(at, mask, bytes.readInt32LE(at));
  }
  return words;
}

export class WindowScanner {
  /** By a window's hash: the place in `buckets` of the windows that have it, or 0. */
  private readonly places = new Uint16Array(1 << HASH_BITS);
  private readonly buckets: Window[][] = [[]];
  /** A mask: all of the previous word for wide windows, none of it for narrow ones. */
  private readonly keep: number;
  private readonly moving: Literal[] = [];

  constructor(
    private readonly stretchLength: typeof WIDE_LENGTH | typeof NARROW_LENGTH,
    private readonly listener: { found(phrase: number): void },
  ) {
    this.keep = stretchLength === WIDE_LENGTH ? -1 : 0;
  }

  /** `text` is lower-case ASCII, no shorter than the stretch. */
  enter(phrase: number, text: string): void {
    const bytes = Buffer.from(text, 'latin1');
    this.place({ phrase, bytes, words: wordsOf(bytes), stretch: bytes.length - this.stretchLength, misses: 0 });
  }

  scan(view: DataView, start: number, end: number): void {
    const { places, keep } = this;
    const last = end - STEP;
    let earlier = 0;
    for (let at = start; at <= last; at += STEP) {
      let later = 0;
      let place = 0;
      // A loop with no call in it, so that its values stay in registers.
      for (; at <= last; at += STEP) {
        later = view.getInt32(at, true) | FOLD;
        place = places[hashOf(earlier, later)] as number;
        if (place !== 0) break;
        earlier = later & keep;
      }
      if (place === 0) break;
      const bucket = this.buckets[place] as Window[];
      for (let index = 0; index < bucket.length; index++) {
        const window = bucket[index] as Window;
        const from = at - window.lead;
        if (window.later === later && window.earlier === earlier && from >= start)
          this.confirm(window.literal, view, from, end);
      }
      earlier = later & keep;
    }
    // Not during the scan, which could then pass a literal's new windows before its old ones.
    if (this.moving.length > 0) this.move();
  }

  private confirm(literal: Literal, view: DataView, from: number, end: number): void {
    const { words } = literal;
    for (let word = 0; word < words.length; word += 3) {
      const at = from + (words[word] as number);
      if (at + STEP > end || (view.getInt32(at, true) | (words[word + 1] as number)) !== words[word + 2]) {
        this.missed(literal, at - from);
        return;
      }
    }
    this.listener.found(literal.phrase);
  }

  private missed(literal: Literal, position: number): void {
    if (literal.misses >= MISSES_BEFORE_MOVING * MOST_MOVES || ++literal.misses % MISSES_BEFORE_MOVING !== 0) return;
    // All four wide windows cover the word that begins at a stretch's fourth byte.
    literal.stretch = Math.max(0, Math.min(position - 3, literal.bytes.length - this.stretchLength));
    this.moving.push(literal);
  }

  private move(): void {
    for (const literal of this.moving.splice(0)) {
      for (let lead = 0; lead + STEP <= literal.bytes.length; lead++) {
        const hash = this.hashAt(literal, lead);
        const place = this.places[hash] as number;
        const others = (this.buckets[place] as Window[]).filter((window) => window.literal !== literal);
        this.buckets[place] = others;
        if (others.length === 0) this.places[hash] = 0;
      }
      this.place(literal);
    }
  }

  private hashAt({ bytes }: Literal, lead: number): number {
    return hashOf(this.earlierAt(bytes, lead), bytes.readInt32LE(lead) | FOLD);
  }

  private earlierAt(bytes: Buffer, lead: number): number {
    return lead < STEP ? 0 : (bytes.readInt32LE(lead - STEP) | FOLD) & this.keep;
  }

  private place(literal: Literal): void {
    const { bytes } = literal;
    const first = literal.stretch + this.stretchLength - NARROW_LENGTH;
    for (let lead = first; lead < first + STEP; lead++) {
      const hash = this.hashAt(literal, lead);
      // Should the places run out, buckets are shared, which is slower and just as right.
      this.places[hash] ||= this.buckets.length < this.places.length ? this.buckets.push([]) - 1 : 1 + (hash % 0xffff);
      const window = { literal, lead, earlier: this.earlierAt(bytes, lead), later: bytes.readInt32LE(lead) | FOLD };
      this.buckets[this.places[hash] as number]?.push(window);
    }
  }
}
