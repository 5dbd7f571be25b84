import { Byte, NO_BYTES } from '../../../base/bytes.ts';
import type { Line } from '../formats/line.ts';
import type { FramedRecord } from './framed-record.ts';

const SMALLEST_SCRATCH = 512;

/** Grows a record line by line. It stays a view of its chunk for as long as its lines lie there back to back. */
export class RecordBuffer {
  /** Whether the record passed the limit, and lost its end. */
  cut = false;
  /** Each record gets its own, since quotes refer to a record's bytes after it has ended. */
  private scratch: Buffer | undefined;

  constructor(
    private readonly record: FramedRecord,
    private readonly maxBytes: number,
  ) {}

  begin(line: Line): void {
    if (this.record.bytes !== line.bytes) this.record.bytes = line.bytes;
    this.record.start = line.start;
    this.record.end = line.end;
    this.cut = line.cut;
    this.scratch = undefined;
  }

  /** Returns true, as `appendAfterPrefix` does when it took the line. */
  append(line: Line): true {
    const { record } = this;
    const length = record.end - record.start;
    const kept = Math.min(line.end - line.start, this.maxBytes - length - 1);
    this.cut ||= line.cut || kept < line.end - line.start;
    if (kept <= 0) return true;
    if (line.bytes !== record.bytes || line.start !== record.end + 1 || line.bytes[record.end] !== Byte.Newline) {
      const scratch = this.moveToScratch(length + 1 + kept);
      scratch[length] = Byte.Newline;
      line.bytes.copy(scratch, length + 1, line.start, line.start + kept);
    }
    record.end += 1 + kept;
    return true;
  }

  /** Appends what follows the line's prefix, if the record begins with the same. */
  appendAfterPrefix(line: Line, prefixLength: number): boolean {
    const { bytes, start, end } = this.record;
    const repeats =
      end - start >= prefixLength &&
      bytes.compare(line.bytes, line.start, line.start + prefixLength, start, start + prefixLength) === 0;
    if (!repeats) return false;
    line.advance(Math.min(prefixLength + 1, line.end - line.start));
    return this.append(line);
  }

  /** Lets go of all but an open record's own bytes: a view would keep its whole chunk alive while the log waits. */
  shrink(isOpen: boolean): void {
    const { record } = this;
    if (isOpen) this.moveToScratch(record.end - record.start);
    else {
      record.bytes = NO_BYTES;
      this.scratch = undefined;
    }
    record.forgetTexts();
  }

  endsWith(character: string): boolean {
    return this.record.bytes[this.record.end - 1] === character.charCodeAt(0);
  }

  private moveToScratch(needed: number): Buffer {
    const { record } = this;
    if (!this.scratch || this.scratch.length < needed)
      this.scratch = Buffer.allocUnsafe(Math.max(2 * needed, SMALLEST_SCRATCH));
    if (record.bytes !== this.scratch) {
      record.end = record.bytes.copy(this.scratch, 0, record.start, record.end);
      record.start = 0;
      record.bytes = this.scratch;
    }
    return this.scratch;
  }
}
