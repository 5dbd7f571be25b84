import { abridged } from '../../../base/abridge.ts';
import { NO_BYTES } from '../../../base/bytes.ts';
import { groupBy } from '../../../base/group-by.ts';
import type { Redactor } from '../../../base/redact/mark.ts';
import { Unredacted } from '../../../base/redact/unredacted.ts';
import { WaitingTexts } from '../../../base/redact/waiting-texts.ts';
import type { Format } from '../formats/format.ts';
import { text as plainText } from '../formats/text.ts';
import type { Neighbour, Quote, Surroundings } from '../record-view.ts';
import { RecordRanges } from './record-ranges.ts';

const EACH_SIDE = 3;
/** Records wait as ranges of their chunks, which that keeps in memory, for this many records or this much of the file. */
const BATCH_RECORDS = 2048;
const BATCH_BYTES = 512 * 1024;
/** Most quotes are never read, so they wait undecoded. Those that lie close share a pack, which any one of them keeps. */
const MOST_PACKED_RECORDS = 16;
const MOST_PACKED_BYTES = 64 * 1024;

const LONGEST_QUOTE = 4096;
const LONGEST_NEIGHBOUR = 2048;
/** Its text, with what it takes to hold that. */
const ABRIDGED_NEIGHBOUR_BYTES = 1024;
const shortQuote = (redacted: string): string => abridged(redacted, LONGEST_QUOTE);
const shortNeighbour = (redacted: string): string => abridged(redacted, 600);

const NOT_YET = new Unredacted('', () => {
  throw new Error('A quote was read before its file had ended.');
});

interface Passage {
  text: Unredacted;
  near: Surroundings;
}

/** What becomes of a text that is too long to keep as it is. */
type KeepLong = Pick<WaitingTexts, 'keep'>;
const WHOLE: KeepLong = { keep: (text) => text };

function kept(text: Unredacted, longest: number, shorten: (redacted: string) => string, long: KeepLong): Unredacted {
  return text.length > longest ? long.keep(text.shortened(shorten)) : text;
}

function quotedText(records: RecordRanges, nth: number, redact: Redactor, long: KeepLong): Unredacted {
  return kept(new Unredacted(records.textOf(nth), redact), LONGEST_QUOTE, shortQuote, long);
}

function neighbourAt(records: RecordRanges, nth: number, redact: Redactor, long: KeepLong): Neighbour {
  const text = new Unredacted(records.textOf(nth), redact);
  return { line: records.lineOf(nth), text: kept(text, LONGEST_NEIGHBOUR, shortNeighbour, long) };
}

function surroundingsOf(records: RecordRanges, nth: number, neighbourOf: (other: number) => Neighbour): Surroundings {
  const near: Surroundings = { before: [], after: [] };
  for (let other = Math.max(0, nth - EACH_SIDE); other <= nth + EACH_SIDE && other < records.count; other++) {
    // A line that the runtime split may have been joined out of turn.
    if (other === nth || (other - nth) * (records.offsetOf(other) - records.offsetOf(nth)) < 0) continue;
    (other < nth ? near.before : near.after).push(neighbourOf(other));
  }
  return near;
}

class WaitingQuote implements Quote {
  line = 0;
  offset = 0;
  time = Number.NaN;
  /** Its record's number in the batch, or once that is over, among the packed records. */
  nth = 0;
  passage: Passage | (() => RecordRanges) | undefined = undefined;

  private unpackedText: Unredacted | undefined = undefined;

  constructor(private readonly redact: Redactor) {}

  get text(): Unredacted {
    const { passage } = this;
    if (typeof passage !== 'function') return passage?.text ?? NOT_YET;
    this.unpackedText ??= quotedText(passage(), this.nth, this.redact, WHOLE);
    return this.unpackedText;
  }

  get near(): Surroundings | undefined {
    const { passage } = this;
    if (typeof passage !== 'function') return passage?.near;
    const records = passage();
    return surroundingsOf(records, this.nth, (other) => neighbourAt(records, other, this.redact, WHOLE));
  }
}

/** Quotes, and the records that they need, by their number in the batch. */
interface Pack {
  first: number;
  last: number;
  quotes: WaitingQuote[];
  isPackable: boolean;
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
  private readonly batch = new RecordRanges();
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
    if (this.batch.count >= BATCH_RECORDS || Math.abs(offset - this.batchOffset) > BATCH_BYTES) this.nextBatch(offset);
    this.batch.add(bytes, start, end, line, offset, format);
  }

  /** Of the record that entered last. */
  quote(time: number, replaces: Quote | undefined): Quote {
    const quote = replaces instanceof WaitingQuote && !replaces.passage ? replaces : new WaitingQuote(this.redact);
    if (quote !== replaces) this.waiting.push(quote);
    quote.nth = this.batch.count - 1;
    quote.line = this.batch.lineOf(quote.nth);
    quote.offset = this.batch.offsetOf(quote.nth);
    quote.time = time;
    return quote;
  }

  reserve(line: number, offset: number): Place {
    this.enter(NO_BYTES, 0, 0, line, offset, plainText);
    const asNeighbour = { line, text: NOT_YET };
    this.reserved.set(this.batch.count - 1, asNeighbour);
    return { asNeighbour, text: NOT_YET, quote: this.quote(Number.NaN, undefined) };
  }

  fill(place: Place, logged: string, format: Format): void {
    const text = new Unredacted(format.conceal?.(logged) ?? logged, this.redact);
    place.text = kept(text, LONGEST_QUOTE, shortQuote, this.longTexts);
    place.asNeighbour.text = kept(text, LONGEST_NEIGHBOUR, shortNeighbour, this.longTexts);
  }

  end(): void {
    this.complete(this.batch.count);
  }

  /** The last records come along, for those among them that are quoted and the ones before these. */
  private nextBatch(offset: number): void {
    this.complete(this.batch.count - EACH_SIDE);
    const first = Math.max(0, this.batch.count - 2 * EACH_SIDE);
    this.batch.dropBefore(first);
    for (const quote of this.waiting) quote.nth -= first;
    const carried = [...this.reserved].filter(([nth]) => nth >= first);
    this.reserved = new Map(carried.map(([nth, neighbour]) => [nth - first, neighbour]));
    this.batchOffset = offset;
  }

  /** Completes the quotes of the records before this one. */
  private complete(limit: number): void {
    const due = this.waiting.filter(({ nth }) => nth < limit).sort((a, b) => a.nth - b.nth);
    this.waiting = this.waiting.filter(({ nth }) => nth >= limit);
    const unpacked: WaitingQuote[] = [];
    for (const { first, last, quotes, isPackable } of this.packsOf(due)) {
      // Long records that do not compress take less room abridged.
      const abridgedBytes = quotes.length * LONGEST_QUOTE + (last - first) * ABRIDGED_NEIGHBOUR_BYTES;
      const packed = isPackable ? this.batch.packed(first, last, abridgedBytes) : undefined;
      for (const quote of quotes) {
        if (packed) [quote.passage, quote.nth] = [packed, quote.nth - first];
        else unpacked.push(quote);
      }
    }
    if (unpacked.length > 0) this.abridge(unpacked);
  }

  /** Each record is kept once, however many quotes it is the text or a neighbour of. */
  private abridge(quotes: readonly WaitingQuote[]): void {
    const { batch, redact, longTexts } = this;
    const byRecord = groupBy(quotes, ({ nth }) => nth);
    const texts = new Map([...byRecord.keys()].map((nth) => [nth, quotedText(batch, nth, redact, longTexts)]));
    const neighbours = new Map(this.reserved);
    function neighbourOf(nth: number): Neighbour {
      const quoted = texts.get(nth);
      const neighbour =
        neighbours.get(nth) ??
        (quoted
          ? { line: batch.lineOf(nth), text: quoted.shortened(shortNeighbour) }
          : neighbourAt(batch, nth, redact, longTexts));
      neighbours.set(nth, neighbour);
      return neighbour;
    }
    for (const [nth, text] of texts) {
      const passage = { text, near: surroundingsOf(batch, nth, neighbourOf) };
      for (const quote of byRecord.get(nth) ?? []) quote.passage = passage;
    }
  }

  private packsOf(inOrder: readonly WaitingQuote[]): Pack[] {
    const packs: Pack[] = [];
    for (const quote of inOrder) {
      const first = Math.max(0, quote.nth - EACH_SIDE);
      const last = Math.min(this.batch.count - 1, quote.nth + EACH_SIDE);
      const pack = packs.at(-1);
      if (pack && first <= pack.last && this.canPack(pack.first, last)) {
        pack.last = last;
        pack.quotes.push(quote);
      } else packs.push({ first, last, quotes: [quote], isPackable: this.canPack(first, last) });
    }
    return packs;
  }

  private canPack(first: number, last: number): boolean {
    if (last - first >= MOST_PACKED_RECORDS) return false;
    // A reserved place gets its text later.
    for (let nth = first; nth <= last; nth++) if (this.reserved.has(nth)) return false;
    return this.batch.bytesOf(first, last) <= MOST_PACKED_BYTES;
  }
}
