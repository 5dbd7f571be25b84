import { DAY, SECOND } from '../../base/duration.ts';
import { compareText } from '../../model/common.ts';
import { LEVELS, type LevelRank, levelCountsOf } from '../../model/level.ts';
import type { Timeline } from '../../model/summary.ts';
import type { Retime } from '../read/record-view.ts';
import { floorTo } from '../read/time/calendar.ts';

const MOST_BUCKETS = 120;
const MOST_SERIES = 24;
export const OTHER_COMPONENTS = 'other';

/** Each width is a multiple of the one before, so buckets merge exactly. Past a day they double. */
const WIDTHS = [1, 5, 10, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200, 86_400].map(
  (seconds) => seconds * SECOND,
);

function widthAfter(width: number): number {
  return width >= DAY ? 2 * width : (WIDTHS[WIDTHS.indexOf(width) + 1] as number);
}

/** A bucket is a row of numbers: its start, and then its records by `LevelRank`. Each log has dozens of buckets. */
const ROW = 1 + LEVELS.length;

/** Records per level over time, in buckets that widen as the span grows. */
export class Volume {
  width = SECOND;
  /** In the order of time. They are few, and a Map is slow with keys this large. */
  private rows: number[] = [];
  /** Where the row of the last record is. */
  private current = 0;
  private currentStart = Number.NaN;

  get size(): number {
    return this.rows.length / ROW;
  }

  buckets(): { start: number; counts: number[] }[] {
    return Array.from({ length: this.size }, (_, nth) => ({
      start: this.rows[ROW * nth] as number,
      counts: this.rows.slice(ROW * nth + 1, ROW * (nth + 1)),
    }));
  }

  add(time: number, level: LevelRank): void {
    if (!this.isCurrent(time)) {
      this.fit();
      this.moveTo(time);
    }
    (this.rows[this.current + 1 + level] as number)++;
  }

  retime(settle: Retime): void {
    this.rebuild(this.width, settle);
  }

  merge(other: Volume): void {
    if (other.width > this.width) this.rebuild(other.width);
    this.addAll(other.rows);
    this.fit();
  }

  rebuild(width: number, settle?: Retime): void {
    const { rows } = this;
    this.width = width;
    this.rows = [];
    this.currentStart = Number.NaN;
    this.addAll(rows, settle);
  }

  private fit(): void {
    while (this.rows.length > ROW * MOST_BUCKETS) this.rebuild(widthAfter(this.width));
  }

  private addAll(added: readonly number[], settle?: Retime): void {
    for (let row = 0; row < added.length; row += ROW) {
      const start = added[row] as number;
      const time = settle ? settle(start) : start;
      if (!this.isCurrent(time)) this.moveTo(time);
      const { rows, current } = this;
      for (let cell = 1; cell < ROW; cell++) (rows[current + cell] as number) += added[row + cell] as number;
    }
  }

  private isCurrent(time: number): boolean {
    return time >= this.currentStart && time < this.currentStart + this.width;
  }

  private moveTo(time: number): void {
    const { rows } = this;
    const start = floorTo(time, this.width);
    let after = rows.length;
    while (after > 0 && (rows[after - ROW] as number) > start) after -= ROW;
    const isKnown = after > 0 && rows[after - ROW] === start;
    this.current = isKnown ? after - ROW : after;
    this.currentStart = start;
    if (isKnown) return;
    if (after === rows.length) rows.push(start, 0, 0, 0, 0, 0, 0);
    else rows.splice(after, 0, start, 0, 0, 0, 0, 0, 0);
  }
}

/** The components with the most records get a series each, and the rest share one. */
export function timelineOf(volumes: ReadonlyMap<string, Volume>, start: number, end: number): Timeline {
  let bucketMs = SECOND;
  while (Math.floor(end / bucketMs) - Math.floor(start / bucketMs) >= MOST_BUCKETS) bucketMs = widthAfter(bucketMs);

  const ranked = [...volumes]
    .map(([component, volume]) => ({
      component,
      volume,
      records: volume
        .buckets()
        .flatMap(({ counts }) => counts)
        .reduce((a, b) => a + b, 0),
    }))
    .filter(({ records }) => records > 0)
    .sort((a, b) => b.records - a.records || compareText(a.component, b.component));
  const shown = new Map<string, Volume>();
  for (const [rank, { component, volume }] of ranked.entries()) {
    const name = rank < MOST_SERIES - 1 || ranked.length <= MOST_SERIES ? component : OTHER_COMPONENTS;
    volume.rebuild(bucketMs);
    const shared = shown.get(name);
    if (shared) shared.merge(volume);
    else shown.set(name, volume);
  }
  const series = [...shown].map(([component, volume]) => ({
    component,
    points: volume.buckets().map(({ start, counts }) => ({
      time: new Date(start).toISOString(),
      levels: levelCountsOf(counts),
    })),
  }));
  return { bucketMs, series: series.sort((a, b) => compareText(a.component, b.component)) };
}
