import { wholeCharacters } from '../../base/abridge.ts';
import type { Unredacted } from '../../base/redact/unredacted.ts';
import { WaitingTexts } from '../../base/redact/waiting-texts.ts';
import { compareText, isoOrNull } from '../../model/common.ts';
import { LEVELS, type LevelRank, levelCountsOf, WARN } from '../../model/level.ts';
import type { Pattern } from '../../model/summary.ts';
import { patternIdOf } from '../read/patterns/pattern.ts';
import type { RecordView, Retime } from '../read/record-view.ts';

/** Past the first cap only warnings and errors get a new pattern, so that chatter cannot crowd them out. */
const MOST_PATTERNS = 20_000;
const MOST_PATTERNS_WITH_ERRORS = 30_000;
/** For the logs that are open at once, and for the pairs of pattern and component. */
const MOST_COUNTS = 100_000;
const SLOTS = 1 << 16;
const EXAMPLE_CHARS = 300;

interface Count {
  /** By `LevelRank`. */
  levels: number[];
  first: number;
  last: number;
  /** The first record at the gravest level. Its path is known once its log has joined the archive. */
  level: LevelRank;
  path: string;
  line: number;
  text: Unredacted;
}

interface Entry {
  key: number;
  template: Unredacted;
  /** The log that met this pattern last, and its count there, which spares most records a second look-up. */
  log: LogPatterns | undefined;
  inLog: Count | undefined;
  byComponent: Map<string, Count>;
}

/** A pattern in one component. It is written out, and redacted, only if it is shown. */
export interface RankedPattern {
  level: LevelRank;
  patternOf(): Pattern;
  exampleOf(): Pattern['example'];
}

/** One log's counts. They join the archive's once the log's component and year are known. */
export class LogPatterns {
  readonly counts = new Map<Entry, Count>();
  /** Records whose pattern found no room. */
  unlisted = 0;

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
  return Buffer.from(
    line.length > EXAMPLE_CHARS ? `${wholeCharacters(line.slice(0, EXAMPLE_CHARS - 1))}…` : line,
  ).toString();
}

/** Among equals the first path wins, so that the order of the files does not matter. */
function isBetterExample({ level, path }: Count, total: Count): boolean {
  return level > total.level || (level === total.level && path < total.path);
}

interface Ranking {
  entry: Entry;
  component: string;
  count: Count;
  gravity: number;
  weight: number;
}

/** By the gravest level, and by the records at that level: two errors among 5,000 records rank as two errors. */
function rankingOf(entry: Entry, component: string, count: Count): Ranking {
  const isTrouble = count.level >= WARN;
  const weight = sumOf(isTrouble ? count.levels.slice(count.level) : count.levels);
  return { entry, component, count, gravity: isTrouble ? count.level : 0, weight };
}

function byRank(a: Ranking, b: Ranking): number {
  return (
    b.gravity - a.gravity || b.weight - a.weight || a.entry.key - b.entry.key || compareText(a.component, b.component)
  );
}

function patternOf({ entry, component, count: { levels, level, first, last } }: Ranking): Pattern {
  return {
    id: patternIdOf(entry.key),
    component,
    template: entry.template.redacted(),
    level: LEVELS[level],
    count: sumOf(levels),
    levels: levelCountsOf(levels),
    first: isoOrNull(first),
    last: isoOrNull(last),
  };
}

export class PatternTable {
  /** Records that no listed pattern counts. */
  unlisted = 0;
  private readonly entries: Entry[] = [];
  /** Open addressing, from a key's low bits to its place in `entries` plus one. A Map is slow with keys this large. */
  private readonly slots = new Uint16Array(SLOTS);
  private openCounts = 0;
  private mergedCounts = 0;
  private readonly waiting = new WaitingTexts();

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
      if (level > count.level) {
        this.waiting.release(count.text);
        Object.assign(count, { level, line: record.line, text: this.exampleOf(record) });
      }
    } else {
      const text = this.exampleOf(record);
      count = { levels: [0, 0, 0, 0, 0, 0], first: time, last: time, level, path: '', line: record.line, text };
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
    this.unlisted += log.unlisted;
    for (const [entry, count] of log.counts) {
      const total = entry.byComponent.get(component);
      count.path = path;
      if (total) this.addUp(total, count);
      else if (this.mergedCounts++ < MOST_COUNTS) entry.byComponent.set(component, count);
      else this.unlisted += sumOf(count.levels);
      entry.log = undefined;
      entry.inLog = undefined;
    }
  }

  /** The gravest first, then the most frequent. */
  patterns(): RankedPattern[] {
    return this.entries
      .flatMap((entry) => [...entry.byComponent].map(([component, count]) => rankingOf(entry, component, count)))
      .sort(byRank)
      .map((ranking) => {
        const { level, path, line, text } = ranking.count;
        const exampleOf = (): Pattern['example'] => ({ path, line, text: text.redacted() });
        return { level, patternOf: () => patternOf(ranking), exampleOf };
      });
  }

  private addUp(total: Count, count: Count): void {
    for (let level = 0; level < LEVELS.length; level++)
      (total.levels[level] as number) += count.levels[level] as number;
    widen(total, count.first, count.last);
    const isBetter = isBetterExample(count, total);
    this.waiting.release(isBetter ? total.text : count.text);
    const { level, path, line, text } = count;
    if (isBetter) Object.assign(total, { level, path, line, text });
  }

  private exampleOf(record: RecordView): Unredacted {
    return this.waiting.keep(record.opening().shortened(firstLineOf));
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
    const template = this.waiting.keep(record.template());
    const entry: Entry = { key, template, log: undefined, inLog: undefined, byComponent: new Map() };
    this.slots[slot] = this.entries.push(entry);
    return entry;
  }
}
