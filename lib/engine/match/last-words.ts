import { ERROR, type LevelRank, UNKNOWN, WARN } from '../../model/level.ts';
import type { RecordView, Retime, Surroundings } from '../read/record-view.ts';
import type { Quote } from './episode.ts';

/** A complaint near the end of a log, which may say why its process died. */
export interface LastWord {
  quote: Quote;
  level: LevelRank;
  /** How many records the log has after it. Until the log ends, how many it has up to it. */
  distance: number;
}

const MOST_WORDS = 8;
/** A dying program may yet log its shutdown, or print its usage. */
const FARTHEST = 80;
const STRUCTURED = new Set(['klog', 'klog-json', 'zap-json', 'zap-console', 'json', 'logfmt', 'capnslog', 'event']);
const COMPLAINT =
  /err|fatal|panic|exception|fail|abort|assert|fault|cannot|can't|could not|couldn't|unable|denied|refused|unknown|unrecogni|invalid|illegal|not (?:found|set|defined|permitted)|no such|missing|required|must |in use|unbound|bad |corrupt|expired|incompatible|unsupported|caused by|timed? ?out|killed/i;

/** Keeps the last few complaints of one log: its errors, and plain lines that sound like one. */
export class LastWords {
  /** Most are soon replaced, so their surroundings wait for the log's end. */
  private ring: (LastWord & { near: () => Surroundings })[] = [];
  /** The last first, once the log has ended. */
  words: LastWord[] = [];
  private count = 0;
  private awaitsMessage = false;

  hear(record: RecordView, ordinal: number): void {
    const { level } = record;
    // A program with no logging library may have no level worse than a warning.
    const isPlain = level === UNKNOWN ? record.format !== 'audit' : level === WARN && !STRUCTURED.has(record.format);
    if (level < ERROR && !isPlain) return;
    const text = record.excerpt();
    // Rust and C++ print where they crashed, and then what about on a line of its own.
    if (isPlain && !this.awaitsMessage && !COMPLAINT.test(text)) return;
    this.awaitsMessage = level === UNKNOWN && text.endsWith(':');
    const quote = { line: record.line, offset: record.offset, time: record.time, text };
    this.ring[this.count++ % MOST_WORDS] = { quote, level, distance: ordinal, near: record.surroundingsLater() };
  }

  retime(settle: Retime): void {
    for (const { quote } of [...this.ring, ...this.words]) quote.time = settle(quote.time);
  }

  end(records: number): void {
    this.words = this.ring
      .filter(({ distance }) => records - distance <= FARTHEST)
      .map(({ quote, level, distance, near }) => ({
        quote: { ...quote, near: near() },
        level,
        distance: records - distance,
      }))
      .sort((a, b) => a.distance - b.distance);
    this.ring = [];
  }
}
