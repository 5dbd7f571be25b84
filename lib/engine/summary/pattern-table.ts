import type { Unredacted } from '../../base/redact/unredacted.ts';
import { compareText, isoOrNull } from '../../model/common.ts';
import { LEVELS, type LevelRank, levelCountsOf, WARN } from '../../model/level.ts';
import { countFrom, type Pattern } from '../../model/summary.ts';
import { patternIdOf } from '../read/patterns/pattern.ts';
import type { RecordView, Retime } from '../read/record-view.ts';

/** Past the first cap only warnings and errors get a new pattern, so that chatter cannot crowd them out. */
const MOST_PATTERNS = 20_000;
const MOST_PATTERNS_WITH_ERRORS = 30_000;
/** For the logs that are open at once, and for the pairs of pattern and component. */
const MOST_COUNTS = 100_000;
const SLOTS = 1 << 16;
const EXAMPLE_CHARS = 300;
const LONGEST_KEPT = 512;
/** Longer samples wait, up to this much text, until their log's end shows whether they are needed. */
const MOST_WAITING_CHARS = 4_000_000;

interface Count {
  /** By `LevelRank`. */
  levels: number[];
  first: number;
  last: number;
  /** The first record at the gravest level. Its path is known once its log has joined the archive. */
  level: LevelRank;
  path: string;
  line: number;
  /** A short record is kept whole and redacted at the end, since most logs' examples are never shown. */
  text: Unredacted;
}

interface Entry {
  key: number;
  template: string;
  /** The log that met this pattern last, and its count there, which spares most records a second look-up. */
  log: LogPatterns | undefined;
  inLog: Count | undefined;
  byComponent: Map<string, Count>;
}

/** An example is redacted only if it is shown. */
export interface RankedPattern {
  pattern: Pattern;
  exampleOf(): Pattern['example'];
}

/** One log's counts. They join the archive's once the log's component and year are known. */
export class LogPatterns {
  readonly counts = new Map<Entry, Count>();
  /** Records whose pattern found no room. */
  unlisted = 0;
  waitingChars = 0;

  retime(settle: Retime): void {
    for (const count of this.counts.values()) {
      count.first = settle(count.first);
      count.last = settle(count.last);
    }
  }
}

const sumOf = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count);

function widen(count: Count, first: number, last: number): void {
  if (first < count.first || Number.isNaN(count.first)) count.first = first;
  if (last > count.last || Number.isNaN(count.last)) count.last = last;
}

function firstLineOf(redacted: string): string {
  const [line = ''] = redacted.split('\n', 1);
  // Copied, or the part would keep the whole in memory.
  return Buffer.from(line.length > EXAMPLE_CHARS ? `${line.slice(0, EXAMPLE_CHARS - 1)}…` : line).toString();
}

/** Among equals the first path wins, so that the order of the files does not matter. */
function isBetterExample({ level, path }: Count, total: Count): boolean {
  return level > total.level || (level === total.level && path < total.path);
}

function addUp(total: Count, count: Count): void {
  for (const [level, records] of count.levels.entries()) (total.levels[level] as number) += records;
  widen(total, count.first, count.last);
  const { level, path, line, text } = count;
  if (isBetterExample(count, total)) Object.assign(total, { level, path, line, text });
}

/** By the gravest level, and by the records at that level: two errors among 5,000 records rank as two errors. */
function byRank(a: Pattern, b: Pattern): number {
  const gravity = ({ level }: Pattern): number => Math.max(LEVELS.indexOf(level), WARN - 1);
  const weight = (pattern: Pattern): number =>
    gravity(pattern) >= WARN ? countFrom(gravity(pattern) as LevelRank, pattern) : pattern.count;
  return (
    gravity(b) - gravity(a) || weight(b) - weight(a) || compareText(a.id, b.id) || compareText(a.component, b.component)
  );
}

export class PatternTable {
  /** Records that no listed pattern counts. */
  unlisted = 0;
  private readonly entries: Entry[] = [];
  /** Open addressing, from a key's low bits to its place in `entries` plus one. A Map is slow with keys this large. */
  private readonly slots = new Uint16Array(SLOTS);
  private openCounts = 0;
  private mergedCounts = 0;
  private waitingChars = 0;

  /** Returns whether the pattern is new to the log. */
  count(log: LogPatterns, record: RecordView): boolean {
    const entry = this.entryOf(record);
    let count = entry?.log === log ? entry.inLog : entry && log.counts.get(entry);
    const isNew = !count;
    if (!entry || (isNew && this.openCounts >= MOST_COUNTS)) {
      log.unlisted++;
      return false;
    }
    const { level, time } = record;
    if (count) {
      widen(count, time, time);
      if (level > count.level) Object.assign(count, this.exampleOf(log, record));
    } else {
      const { line, text } = this.exampleOf(log, record);
      count = { levels: [0, 0, 0, 0, 0, 0], first: time, last: time, level, path: '', line, text };
      log.counts.set(entry, count);
      this.openCounts++;
    }
    (count.levels[level] as number)++;
    if (entry.log !== log) {
      entry.log = log;
      entry.inLog = count;
    }
    return isNew;
  }

  close(log: LogPatterns): void {
    this.openCounts -= log.counts.size;
  }

  merge(log: LogPatterns, path: string, component: string): void {
    this.waitingChars -= log.waitingChars;
    this.unlisted += log.unlisted;
    for (const [entry, count] of log.counts) {
      const total = entry.byComponent.get(component);
      count.path = path;
      if (count.text.length > LONGEST_KEPT && (!total || isBetterExample(count, total)))
        count.text = count.text.shortened(firstLineOf);
      if (total) addUp(total, count);
      else if (this.mergedCounts++ < MOST_COUNTS) entry.byComponent.set(component, count);
      else this.unlisted += sumOf(count.levels);
      entry.log = undefined;
    }
  }

  /** The gravest first, then the most frequent. */
  patterns(): RankedPattern[] {
    const patterns = this.entries.flatMap(({ key, template, byComponent }) =>
      [...byComponent].map(([component, { levels, level, first, last, path, line, text }]) => ({
        pattern: {
          id: patternIdOf(key),
          component,
          template,
          level: LEVELS[level],
          count: sumOf(levels),
          levels: levelCountsOf(levels),
          first: isoOrNull(first),
          last: isoOrNull(last),
        },
        exampleOf: () => ({ path, line, text: firstLineOf(text.redacted()) }),
      })),
    );
    return patterns.sort((a, b) => byRank(a.pattern, b.pattern));
  }

  private exampleOf(log: LogPatterns, record: RecordView): Pick<Count, 'level' | 'line' | 'text'> {
    const { level, line } = record;
    const text = record.opening();
    if (text.length > LONGEST_KEPT) {
      if (this.waitingChars + text.length > MOST_WAITING_CHARS)
        return { level, line, text: text.shortened(firstLineOf) };
      this.waitingChars += text.length;
      log.waitingChars += text.length;
    }
    return { level, line, text };
  }

  private entryOf(record: RecordView): Entry | undefined {
    const key = record.patternKey;
    let slot = key & (SLOTS - 1);
    for (let place = this.slots[slot]; place; place = this.slots[slot]) {
      const entry = this.entries[place - 1] as Entry;
      if (entry.key === key) return entry;
      slot = (slot + 1) & (SLOTS - 1);
    }
    if (this.entries.length >= (record.level >= WARN ? MOST_PATTERNS_WITH_ERRORS : MOST_PATTERNS)) return undefined;
    const entry: Entry = { key, template: record.template(), log: undefined, inLog: undefined, byComponent: new Map() };
    this.slots[slot] = this.entries.push(entry);
    return entry;
  }
}
