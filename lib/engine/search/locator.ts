import { Shortlist } from '../../base/shortlist.ts';
import { UNKNOWN } from '../../model/level.ts';
import type { ObjectSink } from '../cluster/object-sink.ts';
import type { ClusterEvent, Source } from '../cluster/objects.ts';
import { text as plainText } from '../read/formats/text.ts';
import type { FramedRecord } from '../read/framing/framed-record.ts';
import { KeptRecord } from '../read/framing/kept-record.ts';
import type { Scan, ScannedLog, ScanSettings } from './file-scan.ts';
import { NOTHING_KNOWN } from './known-logs.ts';
import type { Citation } from './query.ts';

type Place = Pick<Source, 'line' | 'offset'>;

interface Item extends Place {
  record: KeptRecord;
  log: ScannedLog;
  /** Its number among the file's records or, for a line of an object, that line's. */
  index: number;
}

const byPlace = (a: Place, b: Place): number => a.line - b.line || a.offset - b.offset;
const lineCountOf = (text: string): number => text.split('\n').length;

function ignore(): void {}

/** The nearest few at or before a citation, and after it, in whatever order they come. */
class Nearest<Kept extends Place> {
  private readonly earlier: Shortlist<Kept>;
  private readonly later: Shortlist<Kept>;

  constructor(
    private readonly cited: Place,
    eachSide: number,
  ) {
    this.earlier = new Shortlist<Kept>(eachSide, (a, b) => byPlace(b, a), ignore);
    this.later = new Shortlist<Kept>(eachSide, byPlace, ignore);
  }

  add(kept: Kept): void {
    (byPlace(kept, this.cited) <= 0 ? this.earlier : this.later).add(kept);
  }

  all(): Kept[] {
    return [...this.earlier.kept(), ...this.later.kept()].sort(byPlace);
  }
}

/** In YAML and JSON, an event is kept from its message on, which is after the lines that say what it is about. */
function sourceOf({ source, about: { kind, name }, reason, message }: ClusterEvent): Source {
  const about = `# ${reason}, ${kind} ${name}`;
  if (!source.text) return { ...source, text: `${message.replaceAll('\n', ' ')}  ${about}` };
  return { ...source, text: source.text.replace(/^[ \t-]*"?(?:message|note)"?:.*/, (line) => `${line}  ${about}`) };
}

/**
 * Finds what stands around a citation, among a file's records and the lines of its objects. Of an object it sees only
 * what the analysis keeps, which no Secret's or ConfigMap's values are.
 */
export class Locator implements Scan {
  step = 0;
  readonly objects: ObjectSink = {
    object: ({ sources: [source] }) => source?.text && this.sources.add(source),
    event: (event) => this.sources.add(sourceOf(event)),
    listed: ignore,
    reached: ignore,
    damaged: ignore,
  };
  private readonly cited: Place;
  private readonly records: Nearest<Item>;
  private readonly sources: Nearest<Source>;
  /** How many records have followed the cited one, once that has come. */
  private passed = Number.NaN;
  private hasEnded = false;

  constructor(
    private readonly settings: ScanSettings,
    readonly file: number,
    private readonly citation: Citation,
  ) {
    const { before = 0, after = 0 } = settings.query;
    this.cited = { line: citation.line, offset: citation.offset ?? 0 };
    this.records = new Nearest(this.cited, Math.max(before, after) + 1);
    this.sources = new Nearest(this.cited, Math.max(before, after) + 1);
  }

  get isDone(): boolean {
    return this.hasEnded;
  }

  pass(): void {
    this.step++;
  }

  add(framed: FramedRecord, log: ScannedLog): void {
    const { line, offset } = framed;
    this.records.add({ line, offset, record: framed.keep(), log, index: ++this.step });
    this.passed++;
    if (Number.isNaN(this.passed) && line === this.cited.line && offset >= this.cited.offset) this.passed = 0;
    if (this.passed >= (this.settings.query.after ?? 0)) this.end();
  }

  end(): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const { before = 0, after = 0 } = this.settings.query;
    const items = [...this.records.all(), ...this.linesOfObjects()].sort(byPlace);
    const at = this.citedAmong(items);
    if (at < 0) return;
    for (const item of items.slice(Math.max(0, at - before), at + after + 1)) {
      const { record, log, index } = item;
      this.settings.found({ record, log, index, isMatch: item === items[at], file: this.file, step: index, nth: 0 });
    }
  }

  /** The one that begins there, or else the last before it. -1 for a line past the file's end. */
  private citedAmong(items: readonly Item[]): number {
    const { line } = this.cited;
    const next = items.findIndex((item) => byPlace(item, this.cited) >= 0);
    const isExact = items[next]?.line === line && (items[next].offset === this.cited.offset || !this.cited.offset);
    if (next >= 0) return isExact ? next : Math.max(0, next - 1);
    const last = items.at(-1);
    return last && line < last.line + last.record.logged.ask(lineCountOf) ? items.length - 1 : -1;
  }

  private linesOfObjects(): Item[] {
    const log: ScannedLog = { path: this.citation.path, section: undefined, conclusion: NOTHING_KNOWN };
    const none = {
      time: Number.NaN,
      lastTime: Number.NaN,
      level: UNKNOWN,
      patternKey: 0,
    } as const;
    const lines = new Map<string, Item>();
    for (const source of this.sources.all()) {
      // A variable's name gives away a value on another line, so the object is redacted whole.
      const texts = this.settings.redact(source.text).split('\n');
      for (const [nth, raw] of texts.entries()) {
        const place = { line: source.line + nth, offset: source.offset };
        // A described pod holds the lines of its events, and a list on one line holds many objects.
        const key =
          nth === 0 && !lines.has(String(place.line)) && texts.length === 1
            ? `${place.line} ${place.offset}`
            : String(place.line);
        // Not again line by line: alone, a harmless `value:` would count as secret.
        const record = new KeptRecord({ ...place, ...none }, plainText, raw, 0, (redacted) => redacted);
        if (raw.trim()) lines.set(key, { ...place, record, log, index: place.line });
      }
    }
    return [...lines.values()];
  }
}
