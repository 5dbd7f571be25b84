import { DAY } from '../../base/duration.ts';
import type { Retime } from '../read/record-view.ts';
import { HALF_YEAR } from '../read/time/log-clock.ts';
import type { EndedLog } from './log-analysis.ts';

/** Reproducible archives set their files' times to 1970 or 1980. */
const EARLIEST_FILE_TIME = Date.UTC(2000, 0);
/** A log ends before its file was written, give or take a zone and a wrong clock. */
const YEAR_BEFORE = 363 * DAY;

/** Finds the year of logs that do not state one. */
export class Years {
  /** How many dated logs end on each day. */
  private readonly endDays = new Map<number, number>();
  private dated = 0;
  private median: number | undefined;

  constructor(private readonly uploadedAt: number) {}

  noteDated(end: number): void {
    const day = Math.floor(end / DAY);
    this.endDays.set(day, (this.endDays.get(day) ?? 0) + 1);
    this.dated++;
    this.median = undefined;
  }

  settle({ analysis, clock }: EndedLog): Retime {
    const { end } = analysis.tally;
    const { modifiedAt = 0 } = analysis.origin;
    if (this.dated > 0) return clock.settle(end, this.typicalEnd() - HALF_YEAR, 'neighbour');
    if (modifiedAt >= EARLIEST_FILE_TIME && modifiedAt < 4e12)
      return clock.settle(end, modifiedAt - YEAR_BEFORE, 'mtime');
    return clock.settle(end, Math.max(0, this.uploadedAt - YEAR_BEFORE), 'upload');
  }

  /** The median, which one log with a wrong clock or from last year does not move. */
  private typicalEnd(): number {
    if (this.median !== undefined) return this.median;
    let remaining = Math.floor(this.dated / 2) + 1;
    for (const [day, logs] of [...this.endDays].sort(([a], [b]) => a - b)) {
      remaining -= logs;
      this.median = day * DAY;
      if (remaining <= 0) break;
    }
    return this.median as number;
  }
}
