import type { RecordView, Retime } from '../read/record-view.ts';
import type { LogInfo } from './log.ts';
import type { WaitingEpisodes } from './waiting-episodes.ts';

/** Follows one log. Several may be open at once, and one that turns out to be a second copy is never closed. */
export interface LogWatcher {
  /**
   * Called, in the log's order, for each record that holds one of the detector's phrases, is a warning or worse, or is
   * plain text with no level. `ordinal` counts all the log's records from 1.
   * The first `hitCount` entries of `hits` are indexes into `phrases`, each once, in ascending order.
   */
  observe(record: RecordView, hits: Int32Array, hitCount: number, ordinal: number): void;
  /** Applies to every time kept so far. Called at most once, before `close`; later records have real times. */
  retime(settle: Retime): void;
  /** The log has had its last record, and `time` is its latest. It may be closed much later. */
  end(records: number, time: number): void;
  /** Has the ended log share the room with the others that wait to be closed. */
  waitIn(waiting: WaitingEpisodes): void;
  /** Hands the log's matches to the detector. */
  close(log: LogInfo): void;
}
