import type { RecordView, Retime } from '../read/record-view.ts';
import { IDENTITY_PROBES, Identity } from './identity.ts';
import { Facts } from './operations/facts.ts';
import { FACT_PROBES } from './operations/probes.ts';
import { LogPatterns, type PatternTable } from './pattern-table.ts';
import { Volume } from './timeline.ts';

/** The phrases that the summary wants found, which `LogTally.probe` takes by index. */
export const SUMMARY_PHRASES = [...FACT_PROBES, ...IDENTITY_PROBES].map(({ phrase }) => phrase);

/** Banners and stack traces are `text`. A log counts as that only if other formats have less than this share. */
const LEAST_FORMAT_SHARE = 0.2;

/** How much is learnt of each log: its `counts` and times, also which of the `components` wrote it, or `all`. */
export type Depth = 'counts' | 'components' | 'all';

/** All that the summary keeps of one log. */
export class LogTally {
  records = 0;
  /** By `LevelRank`. */
  readonly levels = [0, 0, 0, 0, 0, 0];
  start = Number.NaN;
  end = Number.NaN;
  readonly patterns = new LogPatterns();
  readonly volume = new Volume();
  readonly identity = new Identity();
  facts: Facts | undefined;
  private readonly formats = new Map<string, { records: number }>();
  private lastFormat: string | undefined;
  private inLastFormat = { records: 0 };

  constructor(
    private readonly table: PatternTable,
    private readonly archiveFacts: Facts,
    private readonly depth: Depth,
  ) {}

  add(record: RecordView): void {
    const { level, time, format } = record;
    this.records++;
    (this.levels[level] as number)++;
    if (!Number.isNaN(time)) {
      if (!(time >= this.start)) this.start = time;
      if (!(time <= this.end)) this.end = time;
      this.volume.add(time, level);
    }
    if (format !== this.lastFormat) {
      this.lastFormat = format;
      this.inLastFormat = this.formats.get(format) ?? { records: 0 };
      this.formats.set(format, this.inLastFormat);
    }
    this.inLastFormat.records++;
    if (this.depth !== 'counts' && this.table.count(this.patterns, record)) this.identity.noteCaller(record);
  }

  probe(phrase: number, record: RecordView): void {
    if (phrase >= FACT_PROBES.length) IDENTITY_PROBES[phrase - FACT_PROBES.length]?.read(record, this.identity);
    else if (this.depth === 'all') {
      this.facts ??= new Facts(this.archiveFacts);
      FACT_PROBES[phrase]?.read(record, this.facts);
    }
  }

  retime(settle: Retime): void {
    this.start = settle(this.start);
    this.end = settle(this.end);
    this.patterns.retime(settle);
    this.volume.retime(settle);
    this.facts?.retime(settle);
  }

  /** The format of most records. */
  format(): string {
    let main = 'text';
    let most = this.records * LEAST_FORMAT_SHARE;
    for (const [format, { records }] of this.formats) {
      if (format !== 'text' && records > most) [main, most] = [format, records];
    }
    return main;
  }
}
