import { Header } from '../formats/format.ts';
import { Line } from '../formats/line.ts';
import { scanAnyFormat, scanKnownFormats } from '../formats/registry.ts';
import { text } from '../formats/text.ts';
import { LocalOffset, notShown } from '../time/local-offset.ts';
import { EXACT, NO_TIME } from '../time/stamp.ts';
import type { Clues } from './clues.ts';
import type { LineSink } from './line-splitter.ts';
import type { LongLine } from './log-sink.ts';
import { markerOf } from './markers.ts';
import { unwrap } from './wrappers/registry.ts';
import { Wrapping } from './wrappers/wrapper.ts';

const USUAL_LINES = 100;
/** A journal may go on for long before some unit states its zone. */
const LINES_FOR_A_ZONE = 5000;
const MOST_LINES = 50_000;
const MOST_BYTES = 16 * 1024 * 1024;
/** These are written as things happen, and their times are exact. */
const LIVE_WRAPPER = /^(?:cri|docker|firehose|kubectl-prefix)$/;
const STATED_OFFSET = /:\d\d(?:[.,]\d+)? ?[+-](?!00:?00)\d\d:?\d\d/;

function mixesClocks(head: string): boolean {
  const mayHaveKeys = head.includes('{"') || head.includes('time=');
  return STATED_OFFSET.test(head) || (mayHaveKeys && /^[IWEF]\d{4} /m.test(head) && /^(?:\{"|time=)/m.test(head));
}

/**
 * Holds back a file's first lines, until they have given their clues. If their wrappers' times run backwards, as in
 * most viewers' exports, it holds as many as it may, and passes them on oldest first.
 */
export class Lookahead implements LineSink {
  private isOver = false;
  private held: { line: Line; hasTime: boolean }[] = [];
  private bytes = 0;
  private lastTime = Number.NaN;
  /** How many more steps went back in time than forward. */
  private stepsBack = 0;
  private isExport = false;
  private mayMixClocks: boolean | undefined;
  private readonly wrapping: Wrapping;
  private readonly header = new Header(text);
  private readonly mainOffset: LocalOffset;

  constructor(
    private readonly sink: Required<LineSink>,
    private readonly clues: Clues,
    private readonly head: string,
    maxRecordBytes: number,
  ) {
    this.wrapping = new Wrapping(maxRecordBytes, clues);
    this.mainOffset = new LocalOffset(notShown(), clues.mainOffset);
  }

  surveyed(line: Line, row: number): boolean {
    return this.isOver && this.sink.surveyed(line, row);
  }

  takeLong(line: Line): LongLine | 'whole' | undefined {
    // A long line of a cluster's state is known by the lines before it.
    if (this.held.length > 0 && this.wrapping.name === undefined && !this.isNewestFirst) this.stop();
    return this.sink.takeLong(line);
  }

  line(line: Line): void {
    if (this.isOver) this.sink.line(line);
    else this.hold(line);
  }

  /** Passes on what is held. */
  end(): void {
    const lines = this.isNewestFirst ? this.reversed() : this.held.map(({ line }) => line);
    this.held = [];
    this.bytes = 0;
    for (const line of lines) this.sink.line(line);
  }

  /** Bare lines stay after the wrapped one before them, or at the start. */
  private reversed(): Line[] {
    const preamble: Line[] = [];
    const entries: Line[][] = [];
    const probe = new Line();
    for (const { line, hasTime } of this.held) {
      probe.view(line.bytes, line.start, line.end);
      // A later line may have shown its prefix.
      if (!hasTime) unwrap(probe, this.wrapping);
      if (!hasTime && this.wrapping.stamp.kind === NO_TIME) (entries.at(-1) ?? preamble).push(line);
      else entries.push([line]);
    }
    return [preamble, ...entries.reverse()].flat();
  }

  /** One step back may be New Year in a syslog. */
  private get isNewestFirst(): boolean {
    return this.stepsBack > (this.isExport ? 0 : 1);
  }

  private hold(line: Line): void {
    const copy = line.copy();
    // A line keeps its whole chunk in memory.
    if (line.bytes !== this.held.at(-1)?.line.bytes) this.bytes += line.bytes.length;
    const wanted = this.examine(line);
    this.held.push({ line: copy, hasTime: this.wrapping.stamp.kind !== NO_TIME });
    if (this.held.length < (this.isNewestFirst ? MOST_LINES : wanted) && this.bytes < MOST_BYTES) return;
    if (this.isNewestFirst) this.end();
    else this.stop();
  }

  private stop(): void {
    this.isOver = true;
    this.end();
  }

  /** Returns how many lines are worth holding, for a file with such a line. */
  private examine(line: Line): number {
    const { wrapping, header } = this;
    if (markerOf(line)?.kind === 'heading') return 0;
    unwrap(line, wrapping);
    const { name, stamp, section } = wrapping;
    this.isExport ||= name === 'export';
    if (stamp.kind !== NO_TIME) {
      this.stepsBack += Math.sign(this.lastTime - stamp.ms) || 0;
      this.lastTime = stamp.ms;
    }
    if (LIVE_WRAPPER.test(name ?? '') || (name === 'timestamps' && this.stepsBack < 0)) return 0;
    if (stamp.kind === EXACT) return USUAL_LINES;
    if (line.start === line.end) return LINES_FOR_A_ZONE;
    if (name === undefined) this.mayMixClocks ??= mixesClocks(this.head);
    if (name === undefined && !this.mayMixClocks) {
      if (this.held.length === 0 && scanKnownFormats(line, header)) return 0;
      // journalctl indents a message's later lines.
      return Number.isNaN(this.lastTime) || !line.isIndented() ? USUAL_LINES : LINES_FOR_A_ZONE;
    }
    scanAnyFormat(line, header);
    if (stamp.kind === NO_TIME) {
      if (!section) this.mainOffset.observe(header.stamp, stamp);
      return USUAL_LINES;
    }
    const ofWrapper = this.clues.wrapperOffsetOn(section?.node);
    new LocalOffset(ofWrapper, notShown()).observe(header.stamp, stamp);
    return Number.isNaN(ofWrapper.ms) ? LINES_FOR_A_ZONE : USUAL_LINES;
  }
}
