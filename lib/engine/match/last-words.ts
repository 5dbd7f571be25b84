import { ERROR, type LevelRank, UNKNOWN, WARN } from '../../model/level.ts';
import type { Quote, RecordView, Retime } from '../read/record-view.ts';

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

function soundsLikeComplaint(text: string): boolean {
  return COMPLAINT.test(text);
}

/** Keeps the last few complaints of one log: its errors, and plain lines that sound like one. */
export class LastWords {
  /** A ring until the log has ended, and then the last first. */
  words: LastWord[] = [];
  private count = 0;
  private awaitsMessage = false;

  hear(record: RecordView, ordinal: number): void {
    const { level } = record;
    // A program with no logging library may have no level worse than a warning.
    const isPlain = level === UNKNOWN ? record.format !== 'audit' : level === WARN && !STRUCTURED.has(record.format);
    if (level < ERROR && !isPlain) return;
    const plain = isPlain ? record.logged() : undefined;
    // Rust and C++ print where they crashed, and then what about on a line of its own.
    if (plain && !this.awaitsMessage && !plain.ask(soundsLikeComplaint)) return;
    this.awaitsMessage = level === UNKNOWN && plain?.ask((text) => text.endsWith(':')) === true;
    const at = this.count++ % MOST_WORDS;
    this.words[at] = { quote: record.quote(this.words[at]?.quote), level, distance: ordinal };
  }

  retime(settle: Retime): void {
    for (const { quote } of this.words) quote.time = settle(quote.time);
  }

  end(records: number): void {
    for (const word of this.words) word.distance = records - word.distance;
    this.words = this.words.filter(({ distance }) => distance <= FARTHEST).sort((a, b) => a.distance - b.distance);
  }
}
