import type { Redactor } from '../../../base/redact/mark.ts';
import type { WaitingTexts } from '../../../base/redact/waiting-texts.ts';
import type { Placement } from '../../../model/summary.ts';
import type { Line } from '../formats/line.ts';
import type { Retime } from '../record-view.ts';
import type { ClockSettings, LogClock } from '../time/log-clock.ts';
import type { FramedRecord } from './framed-record.ts';

/** What a wrapper or a section's heading says about one of the logs in a file. */
export interface Section extends Placement {
  name: string;
  /** The unit or program that wrote it. */
  program?: string;
}

export interface LogSink {
  record(record: FramedRecord): void;
  /** The log revealed its year: every time given so far was provisional. */
  retime(settle: Retime): void;
  end(clock: LogClock, wrapper: string | undefined): void;
}

/** What the reader passes over or changes, each of which is counted. */
export interface PassedOver {
  cutRecords: number;
  /** Lines that a tool put around the logs, such as journalctl's `-- Reboot --`. */
  markerLines: number;
  /** Lines in the parts of a dump that are neither log nor state. */
  otherLines: number;
  nulBytes: number;
}

/** Receives the logs of one file. */
export interface FileSink {
  openLog(section: Section | undefined): LogSink;
  /** `whyNoLog` applies if no log was opened. */
  end(passedOver: PassedOver, whyNoLog: string): void;
}

/** Takes one line of any length, in parts. */
export interface LongLine {
  push(part: Buffer): void;
  end(): void;
}

/** Gets the first look at those of a file's lines that may be a cluster's state. */
export interface StateLines {
  /** Returns whether the line is state, and so no log's. */
  take(line: Line): boolean;
  /** Sees the start of a long line. It may take it in parts, or ask for it `whole`, not split as a flattened log. */
  takeLong(line: Line): LongLine | 'whole' | undefined;
  /** A heading has come, or the file's end. */
  pause(): void;
}

/** How a file is read, given its first bytes. */
export type ReadingPlan = { skipReason: string } | { beginsAsLog: boolean; state: StateLines | undefined };

export interface ReaderSettings extends ClockSettings {
  maxRecordBytes: number;
  redact: Redactor;
  /** The room for long quotes, which all files share. */
  longTexts: WaitingTexts;
}
