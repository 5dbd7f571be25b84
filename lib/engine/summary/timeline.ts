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

interface Bucket {
  start: number;
  /** By `LevelRank`. */
  counts: number[];
}

const NO_BUCKET: Bucket = { start: Number.NaN, counts: [] };

/** Records per level over time, in buckets that widen as the span grows. */
export class Volume {
  width = SECOND;
  /** In the order of time. They are few, and a Map is slow with keys this large. */
  buckets: Bucket[] = [];
  private current = NO_BUCKET;

  add(time: number, level: LevelRank): void {
    if (!this.isCurrent(time)) {
      this.fit();
      this.moveTo(time);
    }
    (this.current.counts[level] as number)++;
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
    this.buckets = [];
    this.current = NO_BUCKET;
    this.addAll(buckets, settle);
  }

  private fit(): void {
    while (this.buckets.length > MOST_BUCKETS) this.rebuild(widthAfter(this.width));
  }

  private addAll(buckets: readonly Bucket[], settle?: Retime): void {
    for (const { start, counts } of buckets) {
      const time = settle ? settle(start) : start;
      if (!this.isCurrent(time)) this.moveTo(time);
      const total = this.current.counts;
      for (let level = 0; level < LEVELS.length; level++) (total[level] as number) += counts[level] as number;
    }
  }

  private isCurrent(time: number): boolean {
    return time >= this.current.start && time < this.current.start + this.width;
  }

  private moveTo(time: number): void {
    const { buckets } = this;
    const start = floorTo(time, this.width);
    let after = buckets.length;
    while (after > 0 && (buckets[after - 1] as Bucket).start > start) after--;
    const before = after > 0 ? (buckets[after - 1] as Bucket) : NO_BUCKET;
    this.current = before.start === start ? before : { start, counts: [0, 0, 0, 0, 0, 0] };
    if (this.current === before) return;
    if (after === buckets.length) buckets.push(this.current);
    else buckets.splice(after, 0, this.current);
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
      records: volume.buckets.flatMap(({ counts }) => counts).reduce((a, b) => a + b, 0),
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
    points: buckets.map(({ start, counts }) => ({
      time: new Date(start).toISOString(),
      levels: levelCountsOf(counts),
    })),
  }));
  return { bucketMs, series: series.sort((a, b) => compareText(a.component, b.component)) };
}
