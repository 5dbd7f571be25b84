import type { Redactor } from '../../base/redact/redactor.ts';
import { LEVELS } from '../../model/level.ts';
import type { LogConclusion } from '../analyze/follower.ts';
import type { ObjectSink } from '../cluster/object-sink.ts';
import type { FramedRecord } from '../read/framing/framed-record.ts';
import type { KeptRecord } from '../read/framing/kept-record.ts';
import type { Expression } from './expression.ts';
import type { Query } from './query.ts';

export interface ScannedLog {
  path: string;
  section: string | undefined;
  /** Pending until the analysis has concluded the log. Undefined for one that gives no hits. */
  conclusion: LogConclusion | 'pending' | undefined;
}

interface Candidate {
  record: KeptRecord;
  log: ScannedLog;
  index: number;
}

export interface Found extends Candidate {
  isMatch: boolean;
  file: number;
  step: number;
  nth: number;
}

export interface ScanSettings {
  query: Query;
  expression: Expression | undefined;
  redact: Redactor;
  found(found: Found): void;
}

export interface Scan {
  readonly file: number;
  /** How many records the file has had, wanted or not. */
  readonly step: number;
  /** Whether nothing more can be found, in this file or another. */
  readonly isDone?: boolean;
  /** Takes the file's objects, if they are wanted. */
  readonly objects?: ObjectSink;
  add(record: FramedRecord, log: ScannedLog): void;
  /** Counts a record that a filter left out. */
  pass(): void;
  end?(): void;
}

/** Picks one file's matches and their context from its records. */
export class FileScan implements Scan {
  step = 0;
  private nth = 0;
  /** The last records, which have not been given. */
  private recent: Candidate[] = [];
  private owed = 0;
  private readonly level: number;
  private readonly patternKey: number | undefined;
  private readonly room: number;

  constructor(
    private readonly settings: ScanSettings,
    readonly file: number,
  ) {
    const { level = 'unknown', patternId, before = 0 } = settings.query;
    this.level = LEVELS.indexOf(level);
    this.patternKey = patternId === undefined ? undefined : Number(`0x${patternId}`);
    this.room = before;
  }

  pass(): void {
    this.step++;
    this.nth = 0;
  }

  add(framed: FramedRecord, log: ScannedLog): void {
    this.pass();
    const mayMatch = framed.level >= this.level && (this.patternKey ?? framed.patternKey) === framed.patternKey;
    if (!mayMatch && this.owed === 0 && this.room === 0) return;
    const candidate: Candidate = { record: framed.keep(), log, index: this.step };
    if (mayMatch && this.matches(candidate.record)) this.giveMatch(candidate);
    else if (this.owed > 0) {
      this.owed--;
      this.give(candidate, false);
    } else if (this.room > 0 && this.recent.push(candidate) > 2 * this.room)
      this.recent = this.recent.slice(-this.room);
  }

  private matches({ logged }: KeptRecord): boolean {
    const { expression } = this.settings;
    return !expression || (logged.ask(expression.mayMatch) && expression.matches(logged.redacted()));
  }

  private giveMatch(match: Candidate): void {
    const { before = 0, after = 0 } = this.settings.query;
    for (const candidate of this.recent.slice(Math.max(0, this.recent.length - before))) this.give(candidate, false);
    this.recent.length = 0;
    this.give(match, true);
    this.owed = after;
  }

  private give({ record, log, index }: Candidate, isMatch: boolean): void {
    this.settings.found({ record, log, index, isMatch, file: this.file, step: this.step, nth: this.nth++ });
  }
}
