import * as z from 'zod';
import { compareText, countSchema } from './common.ts';

/**
 * A DDSketch: bucket `i` counts the values in (GAMMA^(i-1), GAMMA^i], so a percentile is within 1% and sketches merge
 * by adding. GAMMA is part of the stored format.
 */
const GAMMA = 1.02;
const LOG_GAMMA = Math.log(GAMMA);
const SMALLEST_MS = 0.001;

export const latencySchema = z.object({
  component: z.string(),
  metric: z.string(),
  count: countSchema,
  p50Ms: z.number(),
  p90Ms: z.number(),
  p99Ms: z.number(),
  maxMs: z.number(),
  /** Pairs of bucket and count, by bucket. */
  sketch: z.array(z.array(z.number().int()).length(2)),
});
export type Latency = z.infer<typeof latencySchema>;

export interface Sketch {
  buckets: Map<number, number>;
  maxMs: number;
}

export function newSketch(): Sketch {
  return { buckets: new Map(), maxMs: 0 };
}

function addToBucket(sketch: Sketch, bucket: number, count: number): void {
  sketch.buckets.set(bucket, (sketch.buckets.get(bucket) ?? 0) + count);
}

export function bucketOf(ms: number): number {
  return Math.ceil(Math.log(Math.max(ms, SMALLEST_MS)) / LOG_GAMMA);
}

export function addToSketch(sketch: Sketch, ms: number): void {
  addToBucket(sketch, bucketOf(ms), 1);
  if (ms > sketch.maxMs) sketch.maxMs = ms;
}

export function mergeSketch(into: Sketch, from: Sketch): void {
  for (const [bucket, count] of from.buckets) addToBucket(into, bucket, count);
  into.maxMs = Math.max(into.maxMs, from.maxMs);
}

export function latencyOf(component: string, metric: string, { buckets, maxMs }: Sketch): Latency {
  const sketch = [...buckets].sort(([a], [b]) => a - b);
  const count = sketch.reduce((sum, [, inBucket]) => sum + inBucket, 0);
  const round = (ms: number): number => Math.round(ms * 1000) / 1000;
  const percentile = (share: number): number => {
    let remaining = Math.ceil(count * share);
    for (const [bucket, inBucket] of sketch) {
      remaining -= inBucket;
      if (remaining <= 0) return round(Math.min(maxMs, (2 * GAMMA ** bucket) / (GAMMA + 1)));
    }
    return 0;
  };
  const [p50Ms, p90Ms, p99Ms] = [percentile(0.5), percentile(0.9), percentile(0.99)];
  return { component, metric, count, p50Ms, p90Ms, p99Ms, maxMs: round(maxMs), sketch };
}

/** One entry per component and metric, with percentiles taken from the merged sketches. */
export function mergeLatencies(latencies: Iterable<Latency>): Latency[] {
  const merged = new Map<string, { component: string; metric: string; sketch: Sketch }>();
  for (const { component, metric, maxMs, sketch } of latencies) {
    const key = `${component}\n${metric}`;
    const entry = merged.get(key) ?? { component, metric, sketch: newSketch() };
    merged.set(key, entry);
    for (const [bucket = 0, count = 0] of sketch) addToBucket(entry.sketch, bucket, count);
    entry.sketch.maxMs = Math.max(entry.sketch.maxMs, maxMs);
  }
  return [...merged]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, { component, metric, sketch }]) => latencyOf(component, metric, sketch));
}
