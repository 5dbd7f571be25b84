import type { LevelRank } from '../../../model/level.ts';
import type { Decoded, Format } from '../formats/format.ts';
import type { FramedRecord } from './framed-record.ts';

/** A record that outlives the reader's view of it. It is not redacted yet. */
export interface KeptRecord {
  line: number;
  offset: number;
  time: number;
  lastTime: number;
  level: LevelRank;
  patternKey: number;
  format: Format;
  bodyStart: number;
  raw: string;
  /** Unless it is a line of an object that was redacted whole. Seen alone, a harmless `value:` would count as secret. */
  isRedacted?: boolean;
}

export function keep(record: FramedRecord): KeptRecord {
  const { line, offset, time, lastTime, level, patternKey, header, bytes, start, end } = record;
  const raw = bytes.toString('utf8', start, end);
  return { line, offset, time, lastTime, level, patternKey, format: header.format, bodyStart: header.bodyStart, raw };
}

/** The whole record as it was logged, less what must never be quoted. */
export function loggedText({ format, raw }: KeptRecord): string {
  return format.conceal?.(raw) ?? raw;
}

export function decode({ format, raw, bodyStart }: KeptRecord): Decoded {
  const isAscii = Buffer.byteLength(raw) === raw.length;
  const body = isAscii ? raw.slice(bodyStart) : Buffer.from(raw).toString('utf8', bodyStart);
  return format.decode(body.startsWith('\n') ? body.slice(1) : body);
}
