// The scan reads four bytes at a step, and asks a filter about the last eight (or, for short literals, four). A literal
// is entered there under four of its windows that begin one byte apart, so wherever it lies, one falls on a step.

export const WIDE_LENGTH = 11;
export const NARROW_LENGTH = 7;
const STEP = 4;
/** The filter has 2^12 words, 16 KB: a larger one falls out of the first cache, which costs more than false starts. */
const CELL_BITS = 12;
/** Lowers the case of four letters at once. It also confuses some punctuation, which the exact test sorts out. */
const FOLD = 0x20202020;
/** A literal whose windows keep matching for nothing moves them to where it differed. Only the speed depends on it. */
const MISSES_BEFORE_MOVING = 64;
/** Fewer misses than that in so many scans are not worth a move, so a good place is kept. */
const PATIENT_SCANS = 4096;

interface Literal {
  /** Rules and the summary may want the same one. */
  phrases: number[];
  bytes: Buffer;
  /** Triples of position, mask and word. A word of the text matches if it is equal once the mask lowered its letters. */
  words: number[];
  /** Where the stretch that its windows cover begins. */
  stretch: number;
  windows: Window[];
  misses: number;
  /** The scan at which `misses` was last zero. */
  countedFrom: number;
}

interface Window {
  literal: Literal;
  /** From the literal's start to the window's last four bytes. */
  lead: number;
  hash: number;
}

/** Two views of the whole buffer that a record lies in. Words are little-endian, as on every machine that Lambda has. */
export interface Memory {
  words: Int32Array;
  view: DataView;
}

export function memoryOf(buffer: ArrayBufferLike): Memory {
  return { words: new Int32Array(buffer, 0, buffer.byteLength >>> 2), view: new DataView(buffer) };
}

function hashOf(earlier: number, later: number): number {
  return Math.imul(Math.imul(earlier, 0x2e3779b1) ^ later, 0x35ebca6b) >>> (22 - CELL_BITS);
}

/** A Bloom filter: a hash's high bits choose a word, and its ten low ones two bits in it. Bit 0 of the result tells. */
function mayHold(filter: Int32Array, hash: number): number {
  const cell = filter[hash >>> 10] as number;
  return (cell >> hash) & (cell >> (hash >>> 5));
}

function bitsOf({ hash }: Window): number {
  return (1 << hash) | (1 << (hash >>> 5));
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
  private readonly filter = new Int32Array(1 << CELL_BITS);
  /** The windows that set each word of the filter. */
  private readonly cells: Window[][] = new Array<Window[]>(1 << CELL_BITS).fill([]);
  /** A mask: all of the previous word for wide windows, none of it for narrow ones. */
  private readonly keep: number;
  private readonly literals = new Map<string, Literal>();
  private scans = 0;
  private readonly moving: Literal[] = [];

  constructor(
    private readonly stretchLength: typeof WIDE_LENGTH | typeof NARROW_LENGTH,
    private readonly listener: { found(phrase: number): void },
  ) {
    this.keep = stretchLength === WIDE_LENGTH ? -1 : 0;
  }

  /** `text` is lower-case ASCII, no shorter than the stretch. */
  enter(phrase: number, text: string): void {
    const known = this.literals.get(text);
    if (known) known.phrases.push(phrase);
    else {
      const bytes = Buffer.from(text, 'latin1');
      const stretch = bytes.length - this.stretchLength;
      const literal = {
        phrases: [phrase],
        bytes,
        words: wordsOf(bytes),
        stretch,
        windows: [],
        misses: 0,
        countedFrom: 0,
      };
      this.literals.set(text, literal);
      this.place(literal);
    }
  }

  /** `start` and `end` count from the start of the memory, on whose words the steps fall. */
  scan(memory: Memory, start: number, end: number): void {
    const { filter, keep } = this;
    const { words } = memory;
    const last = end >>> 2;
    let index = start >>> 2;
    let earlier = 0;
    this.scans = (this.scans + 1) & 0xfffffff;
    while (index < last) {
      // The hottest loop of all: four steps to one branch, and no call, so that its values stay in registers.
      for (const stop = Math.min(last, words.length - 3); index < stop; index = (index + 4) | 0) {
        const a = (words[index] as number) | FOLD;
        const b = (words[(index + 1) | 0] as number) | FOLD;
        const c = (words[(index + 2) | 0] as number) | FOLD;
        const d = (words[(index + 3) | 0] as number) | FOLD;
        const first = mayHold(filter, hashOf(earlier & keep, a)) | mayHold(filter, hashOf(a & keep, b));
        if ((first | mayHold(filter, hashOf(b & keep, c)) | mayHold(filter, hashOf(c & keep, d))) & 1) break;
        earlier = d;
      }
      for (const stop = Math.min(last, index + 4); index < stop; index++) {
        const later = (words[index] as number) | FOLD;
        const hash = hashOf(earlier & keep, later);
        if (mayHold(filter, hash) & 1) this.tryWindows(hash, memory.view, index * STEP, start, end);
        earlier = later;
      }
    }
    // Not during the scan, which could then pass a literal's new windows before its old ones.
    if (this.moving.length > 0) this.move();
  }

  private tryWindows(hash: number, view: DataView, at: number, start: number, end: number): void {
    const windows = this.cells[hash >>> 10] as Window[];
    for (let index = 0; index < windows.length; index++) {
      const window = windows[index] as Window;
      if (window.hash === hash && at - window.lead >= start) this.confirm(window.literal, view, at - window.lead, end);
    }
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
    const { phrases } = literal;
    for (let index = 0; index < phrases.length; index++) this.listener.found(phrases[index] as number);
  }

  private missed(literal: Literal, position: number): void {
    if (++literal.misses < MISSES_BEFORE_MOVING) return;
    const isRare = this.scans - literal.countedFrom > PATIENT_SCANS;
    literal.misses = 0;
    literal.countedFrom = this.scans;
    if (isRare) return;
    // All four wide windows cover the word that begins at a stretch's fourth byte.
    literal.stretch = Math.max(0, Math.min(position - 3, literal.bytes.length - this.stretchLength));
    this.moving.push(literal);
  }

  private move(): void {
    for (const literal of this.moving.splice(0)) {
      for (const window of literal.windows.splice(0))
        this.changeCell(window, (others) => others.filter((other) => other !== window));
      this.place(literal);
    }
  }

  private place(literal: Literal): void {
    const { bytes } = literal;
    const first = literal.stretch + this.stretchLength - NARROW_LENGTH;
    for (let lead = first; lead < first + STEP; lead++) {
      const earlier = this.keep && bytes.readInt32LE(lead - STEP) | FOLD;
      const window = { literal, lead, hash: hashOf(earlier, bytes.readInt32LE(lead) | FOLD) };
      literal.windows.push(window);
      this.changeCell(window, (others) => [...others, window]);
    }
  }

  private changeCell({ hash }: Window, change: (windows: Window[]) => Window[]): void {
    const windows = change(this.cells[hash >>> 10] as Window[]);
    this.cells[hash >>> 10] = windows;
    this.filter[hash >>> 10] = windows.reduce((bits, window) => bits | bitsOf(window), 0);
  }
}
