import { compareText } from '../model/common.ts';
import { LEVELS, type LevelRank, levelCountsOf } from '../model/level.ts';
import type { Retime } from '../model/record-view.ts';
import type { Timeline } from '../model/summary.ts';
import { DAY, SECOND } from '../time/calendar.ts';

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

/** Records per level over time, in buckets that widen as the span grows. */
export class Volume {
  width = SECOND;
  /** By the bucket's start: counts by level. */
  buckets = new Map<number, number[]>();
  private currentStart = Number.NaN;
  private current: number[] = [];

  add(time: number, level: LevelRank): void {
    if (!(time >= this.currentStart && time < this.currentStart + this.width)) {
      this.fit();
      this.currentStart = time - (time % this.width);
      this.current = this.bucketAt(this.currentStart);
    }
    (this.current[level] as number)++;
  }

  retime(settle: Retime): void {
    this.rebuild(this.width, settle);
  }

  merge(other: Volume): void {
    if (other.width > this.width) this.rebuild(other.width);
    this.addAll(other.buckets);
    this.fit();
  }

  rebuild(width: number, settle?: Retime): void {
    const { buckets } = this;
    this.width = width;
    this.buckets = new Map();
    this.currentStart = Number.NaN;
    this.addAll(buckets, settle);
  }

  private fit(): void {
    while (this.buckets.size > MOST_BUCKETS) this.rebuild(widthAfter(this.width));
  }

  private addAll(buckets: Map<number, number[]>, settle?: Retime): void {
    for (const [start, counts] of buckets) {
      const time = settle ? settle(start) : start;
      const bucket = this.bucketAt(time - (time % this.width));
      for (let level = 0; level < LEVELS.length; level++) (bucket[level] as number) += counts[level] as number;
    }
  }

  private bucketAt(start: number): number[] {
    let bucket = this.buckets.get(start);
    if (!bucket) {
      bucket = [0, 0, 0, 0, 0, 0];
      this.buckets.set(start, bucket);
    }
    return bucket;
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
      records: [...volume.buckets.values()].flat().reduce((a, b) => a + b, 0),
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
  const series = [...shown].map(([component, { buckets }]) => ({
    component,
    points: [...buckets]
      .sort(([a], [b]) => a - b)
      .map(([time, counts]) => ({ time: new Date(time).toISOString(), levels: levelCountsOf(counts) })),
  }));
  return { bucketMs, series: series.sort((a, b) => compareText(a.component, b.component)) };
}
