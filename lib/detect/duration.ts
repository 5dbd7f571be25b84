import { goDurationMs } from '../time/go-duration.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** A duration such as `1m2.5s` in milliseconds, or `fallback` where there is none. */
export function millisOf(duration: string | undefined, fallback = 0): number {
  return duration === undefined ? fallback : goDurationMs(duration) || 0;
}

/** A span of time as it reads inside a sentence. */
export function spanText(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)} ms`;
  if (ms < 10 * SECOND) return `${Number((ms / SECOND).toFixed(1))} s`;
  if (ms < 2 * MINUTE) return `${Math.round(ms / SECOND)} s`;
  return ms < 120 * MINUTE ? `${Math.round(ms / MINUTE)} min` : `${Math.round(ms / (60 * MINUTE))} h`;
}

export function clockText(epochMs: number): string {
  return new Date(epochMs).toISOString().slice(11, 19);
}
