import type { LevelRank } from '../../model/level.ts';
import type { Fields } from '../../model/record.ts';

/** A record near a quoted one, as it was logged. It is not redacted yet. */
export interface Neighbour {
  line: number;
  text: string;
}

export interface Surroundings {
  before: Neighbour[];
  after: Neighbour[];
}

/**
 * The record that the reader is at. One view is reused for every record, so copy what you keep. The properties are
 * free; each method decodes on its first call for a record. Only `template` and `redacted` give redacted text.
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
  /** The record as it was logged, without its wrapper, abridged to a length that is cheap to keep as evidence. */
  excerpt(): string;
  /** The records of its file on each side of it. `after` fills as the reading goes on. Ask by the log's end. */
  surroundingsLater(): () => Surroundings;
  /**
   * The message and its fields in one shape for every format: `"message" key="value" count=3`, with escapes undone and
   * no header. A message with no fields may lack the quotes. Rules match this.
   */
  text(): string;
  message(): string;
  fields(): Fields;
  /** The pattern's template: the message with its variables and its secrets masked. */
  template(): string;
  /** Something captured from `text()`, fit to keep: a secret is known by its surroundings, which a capture loses. */
  redacted(part: string): string;
}

/**
 * Turns a provisional time into a real one. A log that states no year is read in a placeholder year, where differences
 * between times are already right. It keeps NaN, and a time that is real already.
 */
export type Retime = (provisional: number) => number;
