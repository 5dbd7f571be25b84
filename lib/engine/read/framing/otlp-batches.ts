import { Byte } from '../../../base/bytes.ts';
import { Line } from '../formats/line.ts';
import { jsonObjectOf } from '../formats/structured.ts';
import type { LineSink } from './line-splitter.ts';
import type { LongLine, PassedOver } from './log-sink.ts';
import { FROM_BATCH } from './wrappers/otlp.ts';
import { attributesOf, namesAmong } from './wrappers/otlp-values.ts';

const BATCH = /^(?:\xef\xbb\xbf)?(?:\[\s*)?\{\s*"resource(?:Logs|_logs)"/m;
const INDENTED_BATCH = /^[[{]\s*\n[\s{]*"resource(?:Logs|_logs)"/m;
const PART_OF_DOCUMENT = /^(?:\xef\xbb\xbf)?(?:[ \t]|[[\]{}],?$)/;
const WANTED_KEY = /^(?:resource|logRecords|log_records)$/;
const LONGEST_KEY = 16;

export function holdsOtlpBatches(head: string): boolean {
  // These are quick to search for, unlike the start of each line.
  return (head.includes('Logs"') || head.includes('_logs"')) && BATCH.test(head);
}

/** Makes a line of each record in OTLP's batches, which may be of any size. Any other line passes through. */
export class OtlpBatches implements LineSink {
  private readonly isIndented: boolean;
  private readonly record = new Line();
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  /** The last string outside the objects that are kept, which is the key of the next. */
  private key = '';
  /** The resource or the record at hand, and how deep it began. */
  private kept: number[] | undefined;
  private keptDepth = 0;
  private names = '{}';
  private resourceDepth = 0;

  constructor(
    private readonly sink: LineSink,
    head: string,
    private readonly maxBytes: number,
    private readonly passedOver: PassedOver,
  ) {
    this.isIndented = INDENTED_BATCH.test(head);
  }

  line(line: Line): void {
    const taker = this.takeLong(line);
    if (!taker) this.sink.line(line);
    taker?.push(line.bytes.subarray(line.start, line.end));
    taker?.end();
  }

  takeLong(line: Line): LongLine | undefined {
    const isBatch = BATCH.test(line.head());
    if (!isBatch && !(this.isIndented && PART_OF_DOCUMENT.test(line.head()))) return undefined;
    let { number, offset } = line;
    return {
      push: (chunk) => {
        for (let at = 0; at < chunk.length; at++) this.take(chunk[at] as number, number, offset++);
      },
      end: () => {
        if (isBatch || this.inString) this.end();
      },
    };
  }

  /** Passes on what there is of a batch that was cut short. */
  end(): void {
    if (this.kept) this.record.cut = true;
    else if (this.depth > 0) this.passedOver.cutRecords++;
    this.release();
    this.depth = 0;
    this.inString = this.isEscaped = false;
    this.key = '';
    this.names = '{}';
  }

  private take(byte: number, number: number, offset: number): void {
    if (this.inString) {
      this.inString = this.isEscaped || byte !== Byte.Quote;
      this.isEscaped = !this.isEscaped && byte === Byte.Backslash;
      if (!this.kept && this.inString && this.key.length < LONGEST_KEY) this.key += String.fromCharCode(byte);
    } else if (byte <= Byte.Space) return;
    else if (byte === Byte.Quote) {
      this.inString = true;
      if (!this.kept) this.key = '';
    } else if (byte === Byte.OpenBrace) {
      if (!this.kept && WANTED_KEY.test(this.key)) {
        this.kept = [];
        this.keptDepth = this.depth;
        Object.assign(this.record, { number, offset, cut: false });
      }
      this.depth++;
    } else if (byte === Byte.CloseBrace && --this.depth < this.resourceDepth) this.names = '{}';

    if (!this.kept) return;
    if (this.kept.length < this.maxBytes) this.kept.push(byte);
    else this.record.cut = true;
    if (this.depth === this.keptDepth) this.release();
  }

  private release(): void {
    if (!this.kept) return;
    const text = Buffer.from(this.kept).toString();
    this.kept = undefined;
    if (this.key === 'resource') {
      this.names = JSON.stringify(namesAmong(attributesOf(jsonObjectOf(text)?.attributes)));
      this.resourceDepth = this.keptDepth;
      if (this.record.cut) this.passedOver.cutRecords++;
      return;
    }
    const bytes = Buffer.from(`${FROM_BATCH}${this.names}${text === '{}' ? '' : ','}${text.slice(1)}`);
    this.record.view(bytes, 0, bytes.length);
    this.sink.line(this.record);
  }
}
