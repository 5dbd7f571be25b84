import { Byte } from '../../../base/bytes.ts';

const HEAD_BYTES = 320;

/** A line of a log, without its line ending. One is reused for every line, and wrappers narrow it in place. */
export class Line {
  bytes: Buffer = Buffer.alloc(0);
  start = 0;
  end = 0;
  /** From 1. The pieces of a flattened line share it. */
  number = 0;
  /** Of its first byte in the file. */
  offset = 0;
  /** Whether its end was dropped for passing the record limit. */
  cut = false;
  /** The time that an escape code before it stated, or 0. */
  hiddenTime = 0;
  private headText: string | undefined;

  view(bytes: Buffer, start: number, end: number): void {
    // Storing a pointer costs a write barrier, and most lines lie in the same chunk as the last.
    if (this.bytes !== bytes) this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.headText = undefined;
  }

  /** Drops a prefix of so many bytes. */
  advance(length: number): void {
    this.start += length;
    this.headText = undefined;
  }

  /** The first bytes, one character each, so that a regex's positions are byte positions and its work is bounded. */
  head(): string {
    this.headText ??= this.bytes.toString('latin1', this.start, Math.min(this.end, this.start + HEAD_BYTES));
    return this.headText;
  }

  text(): string {
    return this.bytes.toString('utf8', this.start, this.end);
  }

  /** `prefix` is ASCII. */
  startsWith(prefix: string): boolean {
    if (this.end - this.start < prefix.length) return false;
    for (let at = 0; at < prefix.length; at++) if (this.bytes[this.start + at] !== prefix.charCodeAt(at)) return false;
    return true;
  }

  /** One that outlives the next line. */
  copy(): Line {
    const copy = new Line();
    copy.view(this.bytes, this.start, this.end);
    copy.number = this.number;
    copy.offset = this.offset;
    copy.cut = this.cut;
    copy.hiddenTime = this.hiddenTime;
    return copy;
  }

  isBlank(): boolean {
    let at = this.start;
    while (at < this.end && (this.bytes[at] === Byte.Space || this.bytes[at] === Byte.Tab)) at++;
    return at === this.end;
  }

  isIndented(): boolean {
    return this.start < this.end && (this.bytes[this.start] === Byte.Space || this.bytes[this.start] === Byte.Tab);
  }
}
