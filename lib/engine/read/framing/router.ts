import { Byte } from '../../../base/bytes.ts';
import { TINY_LINE_BYTES } from '../../../model/limits.ts';
import { Line } from '../formats/line.ts';
import { LineKind, lineKindOf } from '../kernel/kernel.ts';
import { LocalOffset, notShown } from '../time/local-offset.ts';
import { digitAt } from '../time/stamp.ts';
import { Assembler } from './assembler.ts';
import type { Clues } from './clues.ts';
import { stripColour } from './colour.ts';
import { FramedRecord } from './framed-record.ts';
import type { LineSink } from './line-splitter.ts';
import type { FileSink, LongLine, PassedOver, ReaderSettings, Section, StateLines } from './log-sink.ts';
import { DUMP_END, type Marker, markerOf } from './markers.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { ShownNames } from './shown-names.ts';
import { STDERR, STDOUT } from './wrappers/partial-lines.ts';
import { unwrap } from './wrappers/registry.ts';
import { Wrapping } from './wrappers/wrapper.ts';

const MOST_INTERLEAVED_LOGS = 512;
const OVERFLOW: Section = { name: `(the logs past the first ${MOST_INTERLEAVED_LOGS})` };

/** No wrapper and no marker begins with a capital and a digit, and such a line needs no trimming. */
function isBareKlog({ bytes, start, end }: Line): boolean {
  if (end - start < 2) return false;
  const first = bytes[start] as number;
  return (
    first >= Byte.E && first <= Byte.W && digitAt(bytes, start + 1) >= 0 && (bytes[end - 1] as number) > Byte.Space
  );
}

/** Unwraps one file's lines and hands each to the log that it belongs to. */
export class Router implements LineSink {
  /** Of those that came out of envelopes. */
  tinyLines = 0;
  private readonly wrapping: Wrapping;
  /** The log under the last heading, or the file's own. */
  private main: Assembler | undefined;
  private heading: Section | undefined;
  /** The logs that wrappers tell apart, by node and name. */
  private readonly interleaved = new Map<string, Assembler>();
  private current: Assembler | undefined;
  private currentSection: Section | undefined;
  /** The log that took the last line, if that had no wrapper and no heading. A klog or surveyed line goes straight to it. */
  private bare: Assembler | undefined;
  /** Shared by the logs under one heading. */
  private neighbourhood: Neighbourhood | undefined;
  private readonly shownNames = new ShownNames();
  private preambleTime = Number.NaN;
  /** False under a heading that begins no log. */
  private inLog = true;

  constructor(
    private readonly sink: FileSink,
    private readonly settings: ReaderSettings,
    private readonly passedOver: PassedOver,
    private readonly clues: Clues,
    private readonly state: StateLines | undefined,
  ) {
    this.wrapping = new Wrapping(settings.maxRecordBytes, clues);
  }

  line(line: Line): void {
    if (this.bare && isBareKlog(line) && line.hiddenTime === 0) this.bare.add(line, this.wrapping);
    else this.sort(line);
  }

  surveyed(line: Line, row: number): boolean {
    if (!this.bare) return false;
    const { envelopeTries, deliveryStream } = this.wrapping;
    const mayBeEnvelope = lineKindOf(row) === LineKind.Zap && (envelopeTries > 0 || deliveryStream !== undefined);
    return !mayBeEnvelope && this.bare.addSurveyed(line, row);
  }

  takeLong(line: Line): LongLine | 'whole' | undefined {
    return this.heading ? undefined : this.state?.takeLong(line);
  }

  private sort(line: Line): void {
    this.bare = undefined;
    const marker = markerOf(line);
    if (marker) this.mark(marker);
    else if (this.heading === undefined && this.state?.take(line)) return;
    else if (!this.inLog) this.passedOver.otherLines++;
    else if (this.heading === undefined) this.route(line);
    else this.routeUnderHeading(line);
  }

  end(): void {
    this.state?.pause();
    const line = new Line();
    for (const stream of [STDOUT, STDERR] as const) {
      this.wrapping.reset();
      if (this.wrapping.partialLines.release(stream, line, this.wrapping.stamp)) this.deliver(line);
    }
    this.main?.end();
    for (const log of this.interleaved.values()) log.end();
    this.interleaved.clear();
    this.neighbourhood?.end();
    this.neighbourhood = undefined;
    this.main = undefined;
    this.current = undefined;
    this.bare = undefined;
  }

  private mark(marker: Marker): void {
    this.passedOver.markerLines++;
    if (marker.kind === 'heading') {
      this.end();
      this.heading = marker.section;
      this.inLog = marker.section !== undefined;
    } else if (!Number.isNaN(marker.time)) {
      this.preambleTime = marker.time;
      this.main?.learn(marker.time);
    }
  }

  private routeUnderHeading(line: Line): void {
    // Older minikube puts a bullet before each line, and kubectl's end mark follows a log that lacks its last newline.
    if (line.startsWith('* ')) line.advance(2);
    const endMark =
      line.end > line.start && line.bytes[line.end - 1] === Byte.Equals ? DUMP_END.exec(line.text())?.[0] : undefined;
    if (endMark) line.view(line.bytes, line.start, line.end - Buffer.byteLength(endMark));
    this.route(line);
    if (endMark) this.mark({ kind: 'heading', section: undefined });
  }

  private route(line: Line): void {
    const result = unwrap(line, this.wrapping);
    if (result === 'marker') this.passedOver.markerLines++;
    else if (result === 'held') return;
    else if (this.wrapping.wasEscaped) this.deliverEach(line);
    else this.deliver(line);
  }

  private deliverEach(line: Line): void {
    const { bytes, end } = line;
    for (let start = line.start; start < end; ) {
      const newline = bytes.indexOf(Byte.Newline, start) | 0;
      const stop = newline < 0 ? end : newline;
      if (stop - start < TINY_LINE_BYTES) this.tinyLines++;
      line.view(bytes, start, stop);
      stripColour(line);
      this.deliver(line);
      start = stop + 1;
    }
  }

  private deliver(line: Line): void {
    while (line.end > line.start && (line.bytes[line.end - 1] as number) <= Byte.Space) line.end--;
    if (line.start === line.end) return;
    line.view(line.bytes, line.start, line.end);
    const log = this.logOf(line);
    if (log !== this.current) this.current?.pause();
    this.current = log;
    if (log === this.main && this.wrapping.name === undefined && this.heading === undefined) this.bare = log;
    log.add(line, this.wrapping);
  }

  private logOf(line: Line): Assembler {
    const { section, name } = this.wrapping;
    if (section && section === this.currentSection && this.current) return this.current;
    this.currentSection = section;
    if (section) {
      const key = `${section.node} ${section.name}`;
      const known = this.interleaved.get(key);
      if (known) return known;
      const hasRoom = this.interleaved.size < MOST_INTERLEAVED_LOGS;
      const log = hasRoom ? this.open(section) : (this.interleaved.get('') ?? this.open(OVERFLOW));
      this.interleaved.set(hasRoom ? key : '', log);
      return log;
    }
    // journalctl indents a message's later lines instead of wrapping them.
    if (this.current && this.current !== this.main && name === undefined && line.isIndented()) return this.current;
    this.main ??= this.open(this.heading);
    return this.main;
  }

  private open(section: Section | undefined): Assembler {
    this.neighbourhood ??= new Neighbourhood(this.settings.redact, this.settings.longTexts);
    const record = new FramedRecord(this.settings.redact, this.neighbourhood, this.shownNames);
    const { clues } = this;
    const offset = new LocalOffset(clues.wrapperOffsetOn(section?.node), section ? notShown() : clues.mainOffset);
    const log = new Assembler(this.sink.openLog(section), this.settings, this.passedOver, record, offset);
    if (!Number.isNaN(this.preambleTime)) log.learn(this.preambleTime);
    return log;
  }
}
