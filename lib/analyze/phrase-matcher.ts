import { literalsOf } from './phrase-literals.ts';
import { memoryOf, NARROW_LENGTH, WIDE_LENGTH, WindowScanner } from './window-scanner.ts';

/** Finds any number of phrases in a record, in either case, at a cost that does not grow with their number. */
export class PhraseMatcher {
  /** After `find`: the indexes of the phrases found, in ascending order. */
  readonly hits: Int32Array;
  private hitCount = 0;
  private readonly wide = new WindowScanner(WIDE_LENGTH, this);
  /** Phrases too short for the wide windows cost a second scan, and the shortest a search each. */
  private narrow: WindowScanner | undefined;
  private readonly short: { phrase: number; literal: string }[] = [];
  private bytes: Buffer | undefined;
  private memory = memoryOf(new ArrayBuffer(0));
  /** Where `bytes` begins in the memory. */
  private base = 0;

  constructor(phrases: readonly string[]) {
    this.hits = new Int32Array(phrases.length);
    for (const [phrase, text] of phrases.entries()) {
      for (const literal of literalsOf(text)) {
        if (literal.length >= WIDE_LENGTH) this.wide.enter(phrase, literal);
        else if (literal.length < NARROW_LENGTH) this.short.push({ phrase, literal });
        else {
          this.narrow ??= new WindowScanner(NARROW_LENGTH, this);
          this.narrow.enter(phrase, literal);
        }
      }
    }
  }

  /** Returns how many of `hits` are set. */
  find(bytes: Buffer, start: number, end: number): number {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.base = bytes.byteOffset | 0;
      if (bytes.buffer !== this.memory.view.buffer) this.memory = memoryOf(bytes.buffer);
    }
    this.hitCount = 0;
    this.wide.scan(this.memory, this.base + start, this.base + end);
    this.narrow?.scan(this.memory, this.base + start, this.base + end);
    if (this.short.length > 0) {
      const text = bytes.toString('latin1', start, end).toLowerCase();
      for (const { phrase, literal } of this.short) if (text.includes(literal)) this.found(phrase);
    }
    return this.hitCount;
  }

  found(phrase: number): void {
    const { hits } = this;
    let place = this.hitCount;
    while (place > 0 && (hits[place - 1] as number) > phrase) place--;
    if (place > 0 && hits[place - 1] === phrase) return;
    for (let at = this.hitCount++; at > place; at--) hits[at] = hits[at - 1] as number;
    hits[place] = phrase;
  }
}
