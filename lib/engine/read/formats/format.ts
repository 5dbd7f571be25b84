import { type Level, type LevelRank, UNKNOWN } from '../../../model/level.ts';
import type { Fields } from '../../../model/record.ts';
import { NO_TIME, newStamp } from '../time/stamp.ts';
import type { Line } from './line.ts';

/** What a record's first line says. Positions count from the line's start. */
export class Header {
  level: LevelRank = UNKNOWN;
  readonly stamp = newStamp();
  /** Where the message and its fields begin. */
  bodyStart = 0;
  /** The message without its fields, which decides the pattern. */
  messageStart = 0;
  messageEnd = 0;
  /** Takes the place of that range for a format whose lines have no message. */
  patternBytes: Buffer | undefined;
  /** The source file or logger that wrote the line, which helps to identify the component. */
  callerStart = 0;
  callerEnd = 0;
  /** The length of a prefix that this format repeats on a record's later lines, if the line can be such a one. */
  repeatedPrefix = 0;

  constructor(public format: Format) {}

  reset(format: Format, length: number): void {
    this.format = format;
    this.level = UNKNOWN;
    this.stamp.kind = NO_TIME;
    this.bodyStart = 0;
    this.messageStart = 0;
    this.messageEnd = length;
    this.patternBytes = undefined;
    this.callerStart = 0;
    this.callerEnd = 0;
    this.repeatedPrefix = 0;
  }
}

export interface Decoded {
  message: string;
  fields: Fields;
}

/** A synthetic line of a format, and what it must be read as. */
export interface Sample {
  line: string;
  level: Level;
  message: string;
  /** Read with 2026 as the year and UTC as the zone. */
  time: string | null;
}

export interface Format {
  name: string;
  /** Every character that a record can begin with. */
  firstCharacters: string;
  /**
   * Regexes by which its records are found in a log that lost its newlines, one for each way that a log may be written.
   * They look at most 512 bytes ahead.
   */
  lineStarts: readonly string[];
  /** Whether the line begins a record of this format. If so it has filled in the header, which comes reset. */
  scan(line: Line, header: Header): boolean;
  /**
   * Which lines with no header belong to the record before them: `all` but for prompts and banners, those that look
   * like part of a `stack` trace, or `none`.
   */
  continuation: 'all' | 'stack' | 'none';
  /** Corrects the header once the record has all its lines. */
  complete?(bytes: Buffer, start: number, end: number, header: Header): void;
  /** Splits a record's body, which is its text from `bodyStart`. */
  decode(body: string): Decoded;
  /** A shortcut to `RecordView.text` for a format whose body is nearly in that shape. */
  textOf?(body: string): string;
  /** Removes from a record what must never be quoted. */
  conceal?(text: string): string;
  samples: readonly Sample[];
}

/** Gives every format the same shape, which keeps the look-ups for each record quick. */
export function defineFormat(format: Format): Format {
  const { name, firstCharacters, lineStarts, scan, continuation, complete, decode, textOf, conceal, samples } = format;
  return { name, firstCharacters, lineStarts, scan, continuation, complete, decode, textOf, conceal, samples };
}

export const DIGITS = '0123456789';

export function plainMessage(body: string): Decoded {
  return { message: body, fields: {} };
}
