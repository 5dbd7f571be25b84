import { abridged } from '../../../base/abridge.ts';
import type { Redactor } from '../../../base/redact/mark.ts';
import { Unredacted } from '../../../base/redact/unredacted.ts';
import { WaitingTexts } from '../../../base/redact/waiting-texts.ts';
import type { Format } from '../formats/format.ts';
import { text as plainText } from '../formats/text.ts';
import type { Neighbour, Quote, Surroundings } from '../record-view.ts';

const EACH_SIDE = 3;
/** Records wait as ranges of their chunks, which that keeps in memory, for this many records or this much of the file. */
const BATCH_RECORDS = 2048;
const BATCH_BYTES = 512 * 1024;

const LONGEST_QUOTE = 4096;
const LONGEST_NEIGHBOUR = 2048;
const shortQuote = (redacted: string): string => abridged(redacted, LONGEST_QUOTE);
const shortNeighbour = (redacted: string): string => abridged(redacted, 600);

// A record's cells.
const SOURCE = 0;
const START = 1;
const END = 2;
const LINE = 3;
const OFFSET = 4;
const CELLS = 5;

const NOT_YET = new Unredacted('', () => {
  throw new Error('A quote was read before its file had ended.');
});

class WaitingQuote implements Quote {
  line = 0;
  offset = 0;
  time = Number.NaN;
  text = NOT_YET;
  near: Surroundings | undefined = undefined;
  /** Its record's number in the batch. */
  nth = 0;
}

/** Where a record stands among its neighbours, if it ends only after records of another log in its file. */
export interface Place {
  asNeighbour: Neighbour;
  text: Unredacted;
  quote: Quote;
}

export function quoteAt({ text, quote }: Place, time: number): Quote {
  const { line, offset } = quote;
  return {
    line,
    offset,
    time,
    text,
    get near() {
      return quote.near;
    },
  };
}

/** Gives a file's quotes their text and neighbours. That is done in batches, since most quotes are soon replaced. */
export class Neighbourhood {
  private readonly cells: number[] = [];
  private readonly formats: Format[] = [];
  private sources: Buffer[] = [];
  private lastSource: Buffer | undefined;
  private count = 0;
  private batchOffset = 0;
  private waiting: WaitingQuote[] = [];
  /** By their number in the batch. */
  private reserved = new Map<number, Neighbour>();

  constructor(
    private readonly redact: Redactor,
    private readonly longTexts = new WaitingTexts(),
  ) {}

  /** The record's bytes must never change. */
  enter(bytes: Buffer, start: number, end: number, line: number, offset: number, format: Format): void {
    if (this.count >= BATCH_RECORDS || Math.abs(offset - this.batchOffset) > BATCH_BYTES) this.nextBatch(offset);
    if (bytes !== this.lastSource) {
      this.lastSource = bytes;
      this.sources.push(bytes);
    }
    const { cells } = this;
    const at = CELLS * this.count;
    cells[at + SOURCE] = this.sources.length - 1;
    cells[at + START] = start;
    cells[at + END] = end;
    cells[at + LINE] = line;
    cells[at + OFFSET] = offset;
    this.formats[this.count++] = format;
  }

  /** Of the record that entered last. */
  quote(time: number, replaces: Quote | undefined): Quote {
    const quote = replaces instanceof WaitingQuote && !replaces.near ? replaces : new WaitingQuote();
    if (quote !== replaces) this.waiting.push(quote);
    quote.nth = this.count - 1;
    quote.line = this.cell(quote.nth, LINE);
    quote.offset = this.cell(quote.nth, OFFSET);
    quote.time = time;
    return quote;
  }

  reserve(line: number, offset: number): Place {
    this.enter(Buffer.alloc(0), 0, 0, line, offset, plainText);
    const asNeighbour = { line, text: NOT_YET };
    this.reserved.set(this.count - 1, asNeighbour);
    return { asNeighbour, text: NOT_YET, quote: this.quote(Number.NaN, undefined) };
  }

  fill(place: Place, logged: string, format: Format): void {
    place.text = this.kept(logged, format, LONGEST_QUOTE, shortQuote);
    place.asNeighbour.text = this.kept(logged, format, LONGEST_NEIGHBOUR, shortNeighbour);
  }

  end(): void {
    this.complete(this.count);
  }

  /** The last records come along, for those among them that are quoted and the ones before these. */
  private nextBatch(offset: number): void {
    this.complete(this.count - EACH_SIDE);
    const first = Math.max(0, this.count - 2 * EACH_SIDE);
    const firstSource = this.count > 0 ? this.cell(first, SOURCE) : 0;
    this.cells.copyWithin(0, CELLS * first, CELLS * this.count);
    this.formats.copyWithin(0, first, this.count);
    this.sources = this.sources.slice(firstSource);
    this.count -= first;
    for (let nth = 0; nth < this.count; nth++) (this.cells[CELLS * nth + SOURCE] as number) -= firstSource;
    for (const quote of this.waiting) quote.nth -= first;
    const carried = [...this.reserved].filter(([nth]) => nth >= first);
    this.reserved = new Map(carried.map(([nth, neighbour]) => [nth - first, neighbour]));
    this.batchOffset = offset;
  }

  /** Completes the quotes of the records before this one. */
  private complete(limit: number): void {
    const neighbours = new Map(this.reserved);
    const stillWaiting: WaitingQuote[] = [];
    for (const quote of this.waiting) {
      if (quote.nth >= limit) stillWaiting.push(quote);
      else {
        quote.text = this.textOf(quote.nth, LONGEST_QUOTE, shortQuote);
        quote.near = this.surroundingsOf(quote, neighbours);
      }
    }
    this.waiting = stillWaiting;
  }

  private surroundingsOf({ nth, offset }: WaitingQuote, known: Map<number, Neighbour>): Surroundings {
    const near: Surroundings = { before: [], after: [] };
    for (let other = Math.max(0, nth - EACH_SIDE); other <= nth + EACH_SIDE && other < this.count; other++) {
      // A line that the runtime split may have been joined out of turn.
      if (other === nth || (other - nth) * (this.cell(other, OFFSET) - offset) < 0) continue;
      const neighbour = known.get(other) ?? {
        line: this.cell(other, LINE),
        text: this.textOf(other, LONGEST_NEIGHBOUR, shortNeighbour),
      };
      known.set(other, neighbour);
      (other < nth ? near.before : near.after).push(neighbour);
    }
    return near;
  }

  private textOf(nth: number, longest: number, shorten: (redacted: string) => string): Unredacted {
    const bytes = this.sources[this.cell(nth, SOURCE)] as Buffer;
    const logged = bytes.toString('utf8', this.cell(nth, START), this.cell(nth, END));
    return this.kept(logged, this.formats[nth] as Format, longest, shorten);
  }

  private kept(logged: string, format: Format, longest: number, shorten: (redacted: string) => string): Unredacted {
    const text = new Unredacted(format.conceal?.(logged) ?? logged, this.redact);
    return text.length > longest ? this.longTexts.keep(text.shortened(shorten)) : text;
  }

  private cell(nth: number, column: number): number {
    return this.cells[CELLS * nth + column] as number;
  }
}
