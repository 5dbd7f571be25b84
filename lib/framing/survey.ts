import type { Header } from '../formats/format.ts';
import { klog, levelOfLetter } from '../formats/klog.ts';
import {
  CALLER_COLUMN,
  MOST_ROWS,
  ROW_CALLER_END,
  ROW_CLOCK_MS,
  ROW_DAY,
  ROW_LENGTH,
  ROW_LETTER,
  ROW_QUOTE,
  ROWS,
} from '../scan/assembly/layout.ts';
import { kernel, load, memory } from '../scan/kernel.ts';
import { DAY } from '../time/calendar.ts';
import { YEARLESS } from '../time/stamp.ts';

/** What the last survey found: see `ROWS`. A row is named by the index of its first number. */
export const rows = new Int32Array(memory.buffer, ROWS, MOST_ROWS * ROW_LENGTH);

/** Finds the chunk's next whole lines, and reads the headers of those in regular klog. Returns where the rows end. */
export function survey(chunk: Buffer, from: number, longestKlog: number): number {
  load(chunk);
  return ROW_LENGTH * kernel.surveyLines(from, chunk.length, longestKlog);
}

/** Fills in a header as `klog.scan` would have for the row's line. */
export function readSurveyedHeader(row: number, length: number, header: Header): void {
  const callerEnd = rows[row + ROW_CALLER_END] as number;
  const quote = rows[row + ROW_QUOTE] as number;
  header.reset(klog, quote === 0 ? length : quote);
  header.level = levelOfLetter(rows[row + ROW_LETTER] as number);
  header.stamp.kind = YEARLESS;
  header.stamp.ms = (rows[row + ROW_DAY] as number) * DAY + (rows[row + ROW_CLOCK_MS] as number);
  header.callerStart = CALLER_COLUMN;
  header.callerEnd = callerEnd;
  header.bodyStart = callerEnd + 2;
  header.messageStart = quote === 0 ? callerEnd + 2 : callerEnd + 3;
}
