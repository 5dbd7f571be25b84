import { UNKNOWN, WARN } from '../../../model/level.ts';
import { Header } from '../formats/format.ts';
import { goPanic } from '../formats/go-panic.ts';
import { JSON_RECORD } from '../formats/json.ts';
import { KLOG_HEADER, klog, TRACE_STEP } from '../formats/klog.ts';
import type { Line } from '../formats/line.ts';
import { pythonTraceback } from '../formats/python-traceback.ts';
import { scanAsText, scanKnownFormats } from '../formats/registry.ts';
import { text } from '../formats/text.ts';
import { LineKind, lineKindOf } from '../kernel/kernel.ts';
import type { LocalOffset } from '../time/local-offset.ts';
import { LogClock } from '../time/log-clock.ts';
import { isProvisional } from '../time/provisional.ts';
import { NO_TIME, newStamp, type Stamp } from '../time/stamp.ts';
import { yearHintIn } from '../time/year-hint.ts';
import {
  continues,
  EXCEPTION_LINE,
  hasPaddedLevel,
  isKeyLine,
  isOnlyPadded,
  opensException,
  opensKey,
} from './continuation.ts';
import type { FramedRecord } from './framed-record.ts';
import type { LogSink, PassedOver, ReaderSettings } from './log-sink.ts';
import { RecordBuffer } from './record-buffer.ts';
import { readSurveyedHeader } from './surveyed-header.ts';
import type { Wrapping } from './wrappers/wrapper.ts';

/** Words that name no log, and so are no prefix, may still stand before a record that is unmistakable. */
const LABEL = new RegExp(String.raw`^(?:[^\s"]{1,100} +){1,6}?(?=${KLOG_HEADER}|${JSON_RECORD}|${TRACE_STEP})`);
const INDENTED_KLOG = new RegExp(`^ {2,8}${KLOG_HEADER}`);
/** A record's lines are written at once, so their wrappers' times are this close. */
const LONGEST_GAP_MS = 1500;
/** Hundreds of logs may wait at once, each with an unfinished record. */
const LONGEST_PAUSED_BYTES = 64 * 1024;
const LONGEST_EXCEPTION_LINES = 4;
const NO_STAMP = newStamp();

/** Gathers one log's lines into records, and gives each its time. */
export class Assembler {
  private readonly buffer: RecordBuffer;
  private readonly clock: LogClock;
  /** The header of the line at hand, until it proves to begin a record. */
  private next = new Header(text);
  private wrapper: string | undefined;
  private isOpen = false;
  // Of the open record.
  private firstLineLength = 0;
  private wrapperTime = Number.NaN;
  private wasIndented = false;
  private inTraceback = false;
  private inKey = false;
  /** How many more lines may be those of an exception's message, which ends where its stack begins. */
  private exceptionLines = 0;

  constructor(
    private readonly sink: LogSink,
    settings: ReaderSettings,
    private readonly passedOver: PassedOver,
    private readonly record: FramedRecord,
    offset: LocalOffset,
  ) {
    this.buffer = new RecordBuffer(this.record, settings.maxRecordBytes);
    this.clock = new LogClock(
      settings,
      (settle) => {
        this.record.time = settle(this.record.time);
        this.record.lastTime = settle(this.record.lastTime);
        sink.retime(settle);
      },
      offset,
    );
  }

  /** The line is not blank. */
  add(line: Line, wrapping: Wrapping): void {
    this.wrapper ??= wrapping.name;
    const isWrappedAlone = wrapping.stamp.kind !== NO_TIME && Number.isNaN(this.wrapperTime);
    const isIndented =
      line.isIndented() && !((this.record.header.format !== klog || isWrappedAlone) && hasPaddedLevel(line));
    const { start } = line;
    if (isIndented ? this.takeIndented(line, wrapping) : this.take(line, wrapping)) return;

    this.flush();
    const header = this.next;
    this.next = this.record.header;
    this.record.header = header;
    this.open(line, wrapping.stamp);
    if (header.level === UNKNOWN) this.record.level = wrapping.level;
    this.wasIndented = isIndented;
    if (isIndented) this.record.indent = line.start - start;
  }

  /** `add`, for a line with no wrapper that the survey has read. Returns whether it could. */
  addSurveyed(line: Line, row: number): boolean {
    if (lineKindOf(row) === LineKind.Trace) {
      return this.isOpen && this.record.header.format === klog && this.buffer.append(line);
    }
    this.flush();
    readSurveyedHeader(row, line, this.record.header);
    this.open(line, NO_STAMP);
    return true;
  }

  /** Takes note of a real time that the file states outside its records. */
  learn(time: number): void {
    this.clock.learn(time, 'content');
  }

  /** Another log's line came. The open record ends here, keeping the file's order, unless it must have more lines. */
  pause(): void {
    if (!this.isOpen) return;
    const { bytes, end, header } = this.record;
    const tail = bytes.toString('latin1', Math.max(this.record.start, end - 4), end);
    const isUnfinished =
      header.format === klog &&
      (end - this.record.start > this.firstLineLength ? tail !== ' END' : /\):$|=<$/.test(tail));
    const mayGoOn = isUnfinished || this.inTraceback || header.format === goPanic;
    if (!mayGoOn || end - this.record.start > LONGEST_PAUSED_BYTES) this.flush();
    else this.record.keepPlace();
    this.buffer.shrink(this.isOpen);
  }

  end(): void {
    this.flush();
    this.clock.stop();
    this.sink.end(this.clock, this.wrapper);
  }

  /** Begins the record, whose header is filled in. */
  private open(line: Line, wrapperStamp: Stamp): void {
    const { record } = this;
    record.line = line.number;
    record.offset = line.offset;
    record.indent = 0;
    record.place = undefined;
    record.level = record.header.level;
    record.time = this.clock.timeOf(record.header.stamp, wrapperStamp);
    this.buffer.begin(line);
    this.isOpen = true;
    this.firstLineLength = line.end - line.start;
    this.wrapperTime = wrapperStamp.kind === NO_TIME ? Number.NaN : wrapperStamp.ms;
    this.wasIndented = false;
    this.inTraceback = record.header.format === pythonTraceback;
    this.inKey = false;
    this.exceptionLines =
      record.header.format === text && record.header.bodyStart === 0 && opensException(line)
        ? LONGEST_EXCEPTION_LINES
        : 0;
  }

  /** Adds an indented line to the open record, or else scans it into `next`. */
  private takeIndented(line: Line, wrapping: Wrapping): boolean {
    const { format, stamp } = this.record.header;
    if (this.exceptionLines > 0 && /^\s+at /.test(line.head())) this.exceptionLines = 0;
    const isAfterRecord = this.isOpen && !this.wasIndented && (format !== text || stamp.kind !== NO_TIME);
    const isBareText = format === text && stamp.kind === NO_TIME && this.record.header.level === UNKNOWN;
    const isOneLine = this.record.end - this.record.start === this.firstLineLength;
    // A line that ends in a colon announces a quotation.
    const isQuoting = !isOneLine || this.buffer.endsWith(':');
    const standsAlone = isBareText && isOnlyPadded(line, wrapping.name === 'syslog' && !isQuoting);
    // A paste often loses the indentation of its first line only.
    const isPasted = format === klog && line.startsWith('  ') && !isQuoting && INDENTED_KLOG.test(line.head());
    if (isAfterRecord && !isPasted && format.continuation !== 'none') return this.buffer.append(line);

    // A whole log may be indented, as when it is pasted into a report.
    const { bytes, start, end } = line;
    while (line.isIndented()) line.advance(1);
    if (scanKnownFormats(line, this.next)) return false;
    if (this.isOpen && !standsAlone && format.continuation !== 'none') {
      if (!(this.wasIndented && line.startsWith('Trace['))) line.view(bytes, start, end);
      return this.buffer.append(line);
    }
    scanAsText(line, this.next);
    return false;
  }

  /** Adds an unindented line to the open record, or else scans it into `next`. */
  private take(line: Line, wrapping: Wrapping): boolean {
    const { header, level } = this.record;
    if (scanKnownFormats(line, this.next)) {
      if (!this.isOpen) return false;
      if (this.next.repeatedPrefix > 0) return this.buffer.appendAfterPrefix(line, this.next.repeatedPrefix);
      if (this.next.format !== pythonTraceback || header.format.continuation === 'none') return false;
      const isChained = header.format === pythonTraceback && this.buffer.endsWith(':');
      this.inTraceback = level >= WARN || isChained;
      return this.inTraceback && this.buffer.append(line);
    }
    if (this.isOpen && header.format === klog && line.startsWith('Trace[')) return this.buffer.append(line);
    if (this.isOpen && this.inTraceback && EXCEPTION_LINE.test(line.head())) {
      this.inTraceback = false;
      if (header.format === pythonTraceback) header.patternBytes = line.bytes.subarray(line.start, line.end);
      return this.buffer.append(line);
    }
    this.inKey = this.isOpen && (this.inKey || opensKey(this.record)) && isKeyLine(line);
    if (this.inKey) return this.buffer.append(line);
    const label = /\]:? | \{"/.test(line.head()) ? LABEL.exec(line.head())?.[0] : undefined;
    if (label) line.advance(label.length);
    if (label && scanKnownFormats(line, this.next)) return false;
    if (label && this.isOpen && header.format === klog) return this.buffer.append(line);

    scanAsText(line, this.next);
    // A line with a wrapper's time is never part of a record that had none.
    const isLater = wrapping.stamp.kind !== NO_TIME && !(wrapping.stamp.ms - this.wrapperTime <= LONGEST_GAP_MS);
    const isStructured = header.format === klog && header.messageEnd < this.firstLineLength;
    if (!this.isOpen || isLater) return false;
    const inException = this.exceptionLines-- > 0;
    if (!continues(header, { isStructured, inException }, line, this.next)) return false;
    if (opensException(line)) this.exceptionLines = LONGEST_EXCEPTION_LINES;
    return this.buffer.append(line);
  }

  private flush(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    const { record } = this;
    if (this.buffer.cut) this.passedOver.cutRecords++;
    if (isProvisional(record.time)) {
      const hint = yearHintIn(record.bytes, record.start + record.header.bodyStart, record.end, record.time);
      if (!Number.isNaN(hint)) this.learn(hint);
    }
    record.seal();
    this.sink.record(record);
  }
}
