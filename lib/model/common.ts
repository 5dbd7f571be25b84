import * as z from 'zod';

export const SCHEMA_VERSION = 1;

export const timeSchema = z.iso.datetime({ precision: 3 });
export const countSchema = z.number().int().nonnegative();

export const analyzerSchema = z.object({ version: z.string(), rulesHash: z.string() });

export const labelsSchema = z.record(z.string(), z.string());
export type Labels = z.infer<typeof labelsSchema>;

export const problemSchema = z.object({
  code: z.string().regex(/^[a-z0-9]+(-[a-z0-9]+)*$/),
  message: z.string(),
  path: z.string().optional(),
});
export type Problem = z.infer<typeof problemSchema>;

/** Epoch milliseconds as a document's time. Inside the pipeline, NaN stands for "no time". */
export function isoOrNull(epochMs: number): string | null {
  return Number.isFinite(epochMs) ? new Date(epochMs).toISOString() : null;
}

/** Orders text by code unit, so that results do not depend on the machine's locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
