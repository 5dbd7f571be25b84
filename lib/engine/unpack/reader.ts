import { NO_BYTES } from '../../base/bytes.ts';
import { Damage, type Fault, isFault } from './faults.ts';

/** The bytes that a source has given and nobody has consumed. A reader shares it with its windows. */
class Backlog {
  bytes = NO_BYTES;
  /** The index in `bytes` of the first one that is not consumed. */
  start = 0;
  position = 0;
  received = 0;
  ended = false;
  fault: Fault | undefined;
  private arrivals: Buffer[] = [];
  private pulling: Promise<void> | undefined;

  constructor(private readonly source: AsyncIterator<Buffer>) {}

  /** Calls may overlap, as when a decoder that was reading ahead is abandoned. */
  async receive(upTo: number): Promise<void> {
    while (this.received < upTo && !this.ended) {
      this.pulling ??= this.pull();
      await this.pulling;
    }
    if (this.arrivals.length === 0) return;
    const parts = this.start < this.bytes.length ? [this.bytes.subarray(this.start), ...this.arrivals] : this.arrivals;
    this.bytes = (parts.length === 1 && parts[0]) || Buffer.concat(parts);
    this.start = 0;
    this.arrivals = [];
  }

  /** Any error but a fault stays in `pulling`, so that every later call throws it too. */
  private async pull(): Promise<void> {
    try {
      const next = await this.source.next();
      if (next.done) this.ended = true;
      else {
        this.arrivals.push(next.value);
        this.received += next.value.length;
      }
    } catch (error) {
      if (!isFault(error)) throw error;
      this.fault = error;
      this.ended = true;
    }
    this.pulling = undefined;
  }
}

/**
 * Reads a stream with look-ahead. Only `fill` waits; the rest works on what is buffered and returns views, so that a
 * parser runs through a chunk with no promise and no copy. A fault in the source looks like its end, and is in `fault`.
 */
export class Reader {
  private constructor(
    private readonly backlog: Backlog,
    private readonly end: number,
  ) {}

  static of(source: AsyncIterator<Buffer>): Reader {
    return new Reader(new Backlog(source), Number.POSITIVE_INFINITY);
  }

  /** A reader of the next `size` bytes. What it consumes is consumed here too. */
  window(size: number): Reader {
    return new Reader(this.backlog, Math.min(this.end, this.position + size));
  }

  /** How many of the source's bytes have been consumed. */
  get position(): number {
    return this.backlog.position;
  }

  get buffered(): number {
    const { bytes, start, position } = this.backlog;
    return Math.max(0, Math.min(bytes.length - start, this.end - position));
  }

  /** Whether this is a window with all of its bytes buffered. */
  get isWhole(): boolean {
    return this.position + this.buffered === this.end;
  }

  /** Why the source ended before this reader's end, once reading has got there. */
  get fault(): Fault | undefined {
    const { backlog } = this;
    if (!backlog.ended || backlog.received >= this.end) return undefined;
    if (Number.isFinite(this.end)) backlog.fault ??= new Damage('truncated', 'The archive is cut short in this file.');
    return backlog.fault;
  }

  /** The error for bytes that a format needs and that never came. */
  cutShort(what: string): Fault {
    return this.fault ?? new Damage('truncated', `The ${what} is cut short.`);
  }

  /** Buffers `size` bytes, or all that are left. Says whether there are that many. */
  async fill(size: number): Promise<boolean> {
    await this.backlog.receive(Math.min(this.end, this.position + size));
    return this.buffered >= size;
  }

  /** Up to `size` buffered bytes, from `offset` bytes ahead. */
  peek(size: number, offset = 0): Buffer {
    const { bytes, start } = this.backlog;
    return bytes.subarray(start + offset, start + Math.min(offset + size, this.buffered));
  }

  /** Consumes up to `size` buffered bytes, and says how many. */
  drop(size: number): number {
    const count = Math.min(size, this.buffered);
    this.backlog.start += count;
    this.backlog.position += count;
    return count;
  }

  take(size: number): Buffer {
    const bytes = this.peek(size);
    this.drop(size);
    return bytes;
  }

  /** Exactly `size` bytes of `what`. */
  async need(size: number, what: string): Promise<Buffer> {
    if (!(await this.fill(size))) throw this.cutShort(what);
    return this.take(size);
  }

  /** Consumes `size` bytes without holding them. Says whether there were that many. */
  async skip(size: number): Promise<boolean> {
    const target = this.position + size;
    while (this.position < target && (await this.fill(1))) this.drop(target - this.position);
    return this.position >= target;
  }

  /** Consumes padding. Says whether anything follows it. */
  async skipZeros(): Promise<boolean> {
    while (await this.fill(1)) {
      const bytes = this.peek(this.buffered);
      let zeros = 0;
      while (zeros < bytes.length && bytes[zeros] === 0) zeros++;
      if (this.drop(zeros) < bytes.length) return true;
    }
    return false;
  }
}
