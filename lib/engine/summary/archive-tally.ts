import { compareText, isoOrNull } from '../../model/common.ts';
import { latencyOf, mergeSketch, newSketch, type Sketch } from '../../model/latency.ts';
import { levelCountsOf } from '../../model/level.ts';
import type { Omission, Pattern, Summary } from '../../model/summary.ts';
import type { PassedOver } from '../read/framing/log-sink.ts';
import { FileList, fitting } from './file-list.ts';
import type { LogTally } from './log-tally.ts';
import { Facts, MOST_ENTRIES } from './operations/facts.ts';
import { mergeFacts, operationsOf } from './operations/operations.ts';
import { PatternTable, type RankedPattern } from './pattern-table.ts';
import { OTHER_COMPONENTS, timelineOf, Volume } from './timeline.ts';

export type Totals = Pick<
  Summary,
  'records' | 'levels' | 'start' | 'end' | 'files' | 'patterns' | 'latencies' | 'timeline' | 'operations' | 'omitted'
>;

const MOST_COMPONENTS = 200;
const MOST_LISTED_PATTERNS = 5000;
/** Patterns get the room that the rest leaves, so that a summary stays under 2 MB. */
const MOST_BYTES = 1_850_000;

interface ComponentTally {
  volume: Volume;
  sketches: Map<string, Sketch>;
}

/** Baselines and reports need the patterns, so the last ones lose their examples before any is left out. */
function listedPatterns(all: readonly RankedPattern[], room: number): Pattern[] {
  const bare = fitting(all.slice(0, MOST_LISTED_PATTERNS), room, ({ patternOf }) => patternOf());
  const left = room - Buffer.byteLength(JSON.stringify(bare));
  const examples = fitting(all.slice(0, bare.length), left, ({ exampleOf }) => ({ example: exampleOf() }));
  return bare.map((pattern, index) => ({ ...pattern, ...examples[index] }));
}

/** The sum of an archive's logs. */
export class ArchiveTally {
  readonly patterns = new PatternTable();
  readonly facts = new Facts();
  readonly files = new FileList();
  readonly passedOver: PassedOver = { cutRecords: 0, markerLines: 0, otherLines: 0, nulBytes: 0 };
  private records = 0;
  private readonly levels = [0, 0, 0, 0, 0, 0];
  private start = Number.NaN;
  private end = Number.NaN;
  private readonly components = new Map<string, ComponentTally>();

  /** The log's times are real by now. */
  merge(log: LogTally, path: string, component: string): void {
    this.records += log.records;
    for (const [level, count] of log.levels.entries()) (this.levels[level] as number) += count;
    if (log.start < this.start || Number.isNaN(this.start)) this.start = log.start;
    if (log.end > this.end || Number.isNaN(this.end)) this.end = log.end;
    this.patterns.merge(log.patterns, path, component);

    const name =
      this.components.size < MOST_COMPONENTS || this.components.has(component) ? component : OTHER_COMPONENTS;
    const tally = this.components.get(name) ?? { volume: new Volume(), sketches: new Map<string, Sketch>() };
    this.components.set(name, tally);
    tally.volume.merge(log.volume);
    if (!log.facts) return;
    mergeFacts(this.facts, log.facts, path);
    for (const [metric, sketch] of log.facts.sketches) {
      const total = tally.sketches.get(metric) ?? newSketch();
      tally.sketches.set(metric, total);
      mergeSketch(total, sketch);
    }
  }

  addPassedOver(passedOver: PassedOver): void {
    for (const kind of ['cutRecords', 'markerLines', 'otherLines', 'nulBytes'] as const)
      this.passedOver[kind] += passedOver[kind];
  }

  finish(): { totals: Totals; allPatterns: RankedPattern[] } {
    const { files, unlisted } = this.files.finish();
    const components = [...this.components].sort(([a], [b]) => compareText(a, b));
    const latencies = components.flatMap(([component, { sketches }]) =>
      [...sketches]
        .sort(([a], [b]) => compareText(a, b))
        .map(([metric, sketch]) => latencyOf(component, metric, sketch)),
    );
    const timeline = timelineOf(new Map(components.map(([name, { volume }]) => [name, volume])), this.start, this.end);
    const operations = operationsOf(this.facts);
    const allPatterns = this.patterns.patterns();
    const room = MOST_BYTES - Buffer.byteLength(JSON.stringify([files, latencies, timeline, operations]));
    const patterns = listedPatterns(allPatterns, room);

    const tooLong = 'The summary would be too large; the totals include them.';
    const omitted: Omission[] = [
      { what: 'parsed files', count: unlisted.parsed, reason: tooLong },
      { what: 'skipped files', count: unlisted.skipped, reason: 'The summary would be too large.' },
      { what: 'patterns', count: allPatterns.length - patterns.length, reason: tooLong },
      {
        what: "patterns' examples",
        count: patterns.filter(({ example }) => !example).length,
        reason: 'The summary would be too large.',
      },
      {
        what: "records' patterns",
        count: this.patterns.unlisted,
        reason: 'There were too many distinct patterns to count each.',
      },
      {
        what: 'API groups, services and certificates',
        count: this.facts.unlisted,
        reason: `Each list holds at most ${MOST_ENTRIES}.`,
      },
      {
        what: 'ends of long records',
        count: this.passedOver.cutRecords,
        reason: 'They passed the record limit, maxRecordBytes.',
      },
      {
        what: 'marker lines',
        count: this.passedOver.markerLines,
        reason: 'A collecting tool wrote them, as headings or notes.',
      },
      {
        what: 'lines of dumps',
        count: this.passedOver.otherLines,
        reason: 'They stand between the logs, and are no cluster state either.',
      },
      { what: 'NUL bytes', count: this.passedOver.nulBytes, reason: 'A crash or a rotation leaves them in a log.' },
    ].filter(({ count }) => count > 0);

    const span = { start: isoOrNull(this.start), end: isoOrNull(this.end) };
    const counts = { records: this.records, levels: levelCountsOf(this.levels), ...span };
    return { totals: { ...counts, files, patterns, latencies, timeline, operations, omitted }, allPatterns };
  }
}
