import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Format } from '../formats/format.ts';

// A record's cells.
const SOURCE = 0;
const START = 1;
const END = 2;
const LINE = 3;
const OFFSET = 4;
const CELLS = 5;

/** Below this, deflating costs more time than the memory is worth. */
const MOST_PLAIN_BYTES = 6 * 1024;
/** A wrapper between two records is copied with them, which is quicker than two copies. */
const WIDEST_GAP = 128;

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

  bytesOf(first: number, last: number): number {
    let bytes = 0;
    for (let nth = first; nth <= last; nth++) bytes += this.cell(nth, END) - this.cell(nth, START);
    return bytes;
  }

  /** Copies some records out of their buffers, if they fit into so many bytes. The result unpacks them, numbered from 0. */
  packed(first: number, last: number, mostBytes: number): (() => RecordRanges) | undefined {
    const cells = this.cells.slice(CELLS * first, CELLS * (last + 1));
    const stretches: Buffer[] = [];
    let length = 0;
    for (let nth = first; nth <= last; ) {
      const source = this.sourceOf(nth);
      const start = this.cell(nth, START);
      do {
        const at = CELLS * (nth - first);
        cells[at + SOURCE] = 0;
        (cells[at + START] as number) += length - start;
        (cells[at + END] as number) += length - start;
      } while (++nth <= last && this.followsClosely(nth));
      const end = this.cell(nth - 1, END);
      stretches.push(source.subarray(start, end));
      length += end - start;
    }
    const bytes = stretches.length === 1 ? (stretches[0] as Buffer) : Buffer.concat(stretches);
    const isDeflated = length > MOST_PLAIN_BYTES;
    const copy = isDeflated ? deflateRawSync(bytes, { level: 1 }) : bytes;
    if (copy.length > mostBytes) return undefined;
    // A string is the cheapest copy of bytes to make and to free.
    return unpacker(copy.toString('latin1'), isDeflated, cells, this.formats.slice(first, last + 1));
  }

  private followsClosely(nth: number): boolean {
    const gap = this.cell(nth, START) - this.cell(nth - 1, END);
    return this.cell(nth, SOURCE) === this.cell(nth - 1, SOURCE) && gap >= 0 && gap <= WIDEST_GAP;
  }

  private sourceOf(nth: number): Buffer {
    return this.sources[this.cell(nth, SOURCE)] as Buffer;
  }

  private cell(nth: number, column: number): number {
    return this.cells[CELLS * nth + column] as number;
  }
}

function unpacker(copy: string, isDeflated: boolean, cells: number[], formats: Format[]): () => RecordRanges {
  return () => {
    const bytes = Buffer.from(copy, 'latin1');
    // A chunk with room for all needs no joining.
    const source = isDeflated ? inflateRawSync(bytes, { chunkSize: (cells.at(END - CELLS) as number) + 1 }) : bytes;
    return new RecordRanges([source], cells, formats, formats.length);
  };
}
