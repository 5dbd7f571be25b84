import type { Unredacted } from '../../base/redact/unredacted.ts';
import type { LevelRank } from '../../model/level.ts';

/** A record near a quoted one, as it was logged. */
export interface Neighbour {
  line: number;
  text: Unredacted;
}

export interface Surroundings {
  before: Neighbour[];
  after: Neighbour[];
}

/** A record that is kept as evidence: as it was logged, without its wrapper, and abridged if it is long. */
export interface Quote {
  line: number;
  offset: number;
  time: number;
  /** This and `near` may be getters, which a spread would lose. */
  readonly text: Unredacted;
  readonly near?: Surroundings;
}

type Scalar = string | number | boolean | null | undefined;
/** What may be taken from a record's text. */
export type Extract = Scalar | Readonly<Record<string, Scalar>>;

/**
 * The record that the reader is at, and the only door from a log to the rest of the analysis: whatever text comes
 * through it is redacted, or is `Unredacted` and can only be read redacted. One view is reused for every record. The
 * properties are free; each method decodes on its first call for a record.
 */
export interface RecordView {
  readonly line: number;
  readonly offset: number;
  /** Epoch milliseconds, or NaN. Provisional while the log's year is unknown: see `Retime`. */
  readonly time: number;
  /** `time`, or for a record with none, that of the log's last record that had one. */
  readonly lastTime: number;
  /** How often it happened. Only a Kubernetes Event stands for more than once, and then `time` is the last. */
  readonly repeats: number;
  /** When it first happened, which for any other record is `time`. */
  readonly firstTime: number;
  readonly level: LevelRank;
  /** The name of the format that the record is in, such as `klog`, `klog-json` or `go-panic`. */
  readonly format: string;
  /** The pattern's 53-bit hash, which `patternIdOf` turns into its id. */
  readonly patternKey: number;
  /**
   * Takes something from the start of the record's text. Its strings come back redacted as they are within the whole
   * record, since a secret is known by its surroundings. The text is the message and its fields in one shape for every
   * format: `"message" key="value" count=3`, with escapes undone and no header. With no fields it may lack the quotes.
   * `find` is made once and depends on the text alone: its answer is remembered for records that say the same.
   */
  extract<Found extends Extract>(mostChars: number, find: (text: string) => Found): Found;
  /** That text, to be read later or never. */
  text(): Unredacted;
  /** The whole record as it was logged, without its wrapper. */
  logged(): Unredacted;
  /** Enough of that to redact its first few hundred characters by. */
  opening(): Unredacted;
  /** The source file or logger that wrote it, if its format names one. */
  caller(): Unredacted | undefined;
  /** The pattern's template: the message with its variables and its secrets masked. */
  template(): Unredacted;
  /** Its text and neighbours are there once the file has ended. A quote that it `replaces` may be used again. */
  quote(replaces?: Quote): Quote;
}

/**
 * Turns a provisional time into a real one. A log that states no year is read in a placeholder year, where differences
 * between times are already right. It keeps NaN, and a time that is real already.
 */
export type Retime = (provisional: number) => number;
