import * as z from 'zod';
import { UsageError } from '../../base/errors.ts';
import { type Redactor, redactSecrets } from '../../base/redact/redactor.ts';
import { WaitingTexts } from '../../base/redact/waiting-texts.ts';
import { type Limits, limitsSchema } from '../../model/limits.ts';
import type { ReaderSettings } from '../read/framing/log-sink.ts';
import { FIRST_YEAR, LAST_YEAR } from '../read/time/stamp.ts';
import { zoneOf } from '../read/time/zone.ts';
import type { AnalyzeOptions } from './options.ts';

function unknownLimit(issue: z.core.$ZodRawIssue): string | undefined {
  const known = Object.keys(limitsSchema.shape).join(', ');
  return issue.code === 'unrecognized_keys' ? `${issue.keys.join(', ')} is no limit. There are ${known}.` : undefined;
}

const optionsSchema = z.object({
  year: z.number().int().min(FIRST_YEAR).max(LAST_YEAR).optional(),
  timezone: z.string().optional(),
  limits: z.strictObject(limitsSchema.shape, { error: unknownLimit }).prefault({}),
});

export interface Settings {
  limits: Limits;
  reader: ReaderSettings;
  redact: Redactor;
}

/** Checks the options that decide how an input is read, and fills in their defaults. */
export function settingsOf(options: AnalyzeOptions): Settings {
  const parsed = optionsSchema.safeParse(options);
  if (!parsed.success) {
    throw new UsageError(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
  }
  const { year, timezone, limits } = parsed.data;
  const redact = options.redact ?? redactSecrets;
  return {
    limits,
    reader: {
      year,
      zone: timezone === undefined ? undefined : zoneOf(timezone),
      maxRecordBytes: limits.maxRecordBytes,
      redact,
      longTexts: new WaitingTexts(),
    },
    redact,
  };
}
