import type { Format } from '../formats/format.ts';

// A record's cells.
const SOURCE = 0;
const START = 1;
const END = 2;
const LINE = 3;
const OFFSET = 4;
const CELLS = 5;

/** Records that follow each other, as ranges of the buffers that hold them. It keeps those buffers in memory. */
export class RecordRanges {
  private lastSource: Buffer | undefined;

  constructor(
    private sources: Buffer[] = [],
    private readonly cells: number[] = [],
    private readonly formats: Format[] = [],
    public count = 0,
  ) {}

  add(bytes: Buffer, start: number, end: number, line: number, offset: number, format: Format): void {
    if (bytes !== this.lastSource) {
      this.lastSource = bytes;
      this.sources.push(bytes);
    }
    const { cells, formats, count } = this;
    const at = CELLS * count;
    cells[at + SOURCE] = this.sources.length - 1;
    cells[at + START] = start;
    cells[at + END] = end;
    cells[at + LINE] = line;
    cells[at + OFFSET] = offset;
    formats[count] = format;
    this.count = count + 1;
  }

  lineOf(nth: number): number {
    return this.cell(nth, LINE);
  }

  offsetOf(nth: number): number {
    return this.cell(nth, OFFSET);
  }

  /** Less what must never be quoted. */
  textOf(nth: number): string {
    const logged = this.sourceOf(nth).toString('utf8', this.cell(nth, START), this.cell(nth, END));
    return this.formats[nth]?.conceal?.(logged) ?? logged;
  }

  /** The records from this one on stay, and are numbered from 0. */
  dropBefore(first: number): void {
    const firstSource = this.count > 0 ? this.cell(first, SOURCE) : 0;
    this.cells.copyWithin(0, CELLS * first, CELLS * this.count);
    this.formats.copyWithin(0, first, this.count);
    this.sources = this.sources.slice(firstSource);
    this.count -= first;
    for (let nth = 0; nth < this.count; nth++) (this.cells[CELLS * nth + SOURCE] as number) -= firstSource;
  }

  /** Copies some records in one piece, if they lie within so many bytes of one buffer. The result unpacks them. */
  packed(first: number, last: number, mostBytes: number): (() => RecordRanges) | undefined {
    const start = this.cell(first, START);
    const end = this.cell(last, END);
    if (this.cell(first, SOURCE) !== this.cell(last, SOURCE) || end - start > mostBytes) return undefined;
    for (let nth = first; nth < last; nth++) if (this.cell(nth, END) > this.cell(nth + 1, START)) return undefined;
    const cells = this.cells.slice(CELLS * first, CELLS * (last + 1));
    for (let at = 0; at < cells.length; at += CELLS) {
      cells[at + SOURCE] = 0;
      (cells[at + START] as number) -= start;
      (cells[at + END] as number) -= start;
    }
    // A string is the cheapest copy of bytes to make and to free.
    return unpacker(this.sourceOf(first).toString('latin1', start, end), cells, this.formats.slice(first, last + 1));
  }

  private sourceOf(nth: number): Buffer {
    return this.sources[this.cell(nth, SOURCE)] as Buffer;
  }

  private cell(nth: number, column: number): number {
    return this.cells[CELLS * nth + column] as number;
  }
}

function unpacker(bytes: string, cells: number[], formats: Format[]): () => RecordRanges {
  return () => new RecordRanges([Buffer.from(bytes, 'latin1')], cells, formats, formats.length);
}
