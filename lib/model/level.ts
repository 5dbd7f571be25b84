import * as z from 'zod';
import { countSchema } from './common.ts';

export const LEVELS = ['unknown', 'debug', 'info', 'warn', 'error', 'fatal'] as const;
export const levelSchema = z.enum(LEVELS);
export type Level = z.infer<typeof levelSchema>;

/** A level as the hot path holds it: its index in `LEVELS`, so that graver is greater. */
export type LevelRank = 0 | 1 | 2 | 3 | 4 | 5;
export const UNKNOWN = 0;
export const DEBUG = 1;
export const INFO = 2;
export const WARN = 3;
export const ERROR = 4;
export const FATAL = 5;

export const levelCountsSchema = z.object({
  debug: countSchema,
  info: countSchema,
  warn: countSchema,
  error: countSchema,
  fatal: countSchema,
  unknown: countSchema,
});
export type LevelCounts = z.infer<typeof levelCountsSchema>;

/** Names the counts of an array indexed by `LevelRank`. */
export function levelCountsOf(byRank: ArrayLike<number>): LevelCounts {
  return {
    debug: byRank[DEBUG] ?? 0,
    info: byRank[INFO] ?? 0,
    warn: byRank[WARN] ?? 0,
    error: byRank[ERROR] ?? 0,
    fatal: byRank[FATAL] ?? 0,
    unknown: byRank[UNKNOWN] ?? 0,
  };
}
