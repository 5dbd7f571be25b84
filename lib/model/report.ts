import * as z from 'zod';
import { archiveItemSchema, incidentIdentitySchema } from './archive-item.ts';
import { countSchema, SCHEMA_VERSION, timeSchema } from './common.ts';
import { daySchema } from './day.ts';
import { healthSchema } from './incidents.ts';
import { latencySchema } from './latency.ts';
import { omissionSchema, patternSchema, statusSchema } from './summary.ts';

export const MAX_RANGE_DAYS = 92;

/** The one that most needs attention first. */
export const TRENDS = ['new', 'recurring', 'chronic'] as const;
export const trendSchema = z.enum(TRENDS);
export type Trend = z.infer<typeof trendSchema>;

export const healthCountsSchema = z.record(healthSchema, countSchema);

/** First and last seen are upload times, and look back as far as the trend does. */
export const reportIncidentSchema = incidentIdentitySchema.extend({
  archives: countSchema,
  count: countSchema,
  firstSeen: timeSchema,
  lastSeen: timeSchema,
  /** Over several projects: the trend that most needs attention. */
  trend: trendSchema,
  projects: z.array(z.object({ project: z.string(), archives: countSchema, trend: trendSchema })),
  /** The newest few archives that had it. */
  archiveIds: z.array(z.string()),
});
export type ReportIncident = z.infer<typeof reportIncidentSchema>;

/** Here `archives` and `archiveIds` are those whose root cause it was. */
export const rootCauseSchema = incidentIdentitySchema.extend({
  archives: countSchema,
  trend: trendSchema,
  archiveIds: z.array(z.string()),
});
export type RootCause = z.infer<typeof rootCauseSchema>;

/** An incident that a project had regularly in the seven days before, and no longer has. */
export const stoppedIncidentSchema = incidentIdentitySchema.extend({
  project: z.string(),
  /** In the seven days before. */
  archives: countSchema,
  lastSeen: timeSchema,
});
export type StoppedIncident = z.infer<typeof stoppedIncidentSchema>;

export const reportLatencySchema = latencySchema.extend({
  /** The seven days before the report's first. */
  previous: latencySchema.omit({ component: true, metric: true, sketch: true }).nullable(),
});
export type ReportLatency = z.infer<typeof reportLatencySchema>;

export const newPatternSchema = patternSchema.pick({ id: true, component: true, template: true, count: true }).extend({
  project: z.string(),
  archives: countSchema,
  /** The first archive that had it. */
  archiveId: z.string(),
});
export type NewPattern = z.infer<typeof newPatternSchema>;

export const dayHealthSchema = z.object({ date: daySchema, archives: countSchema, health: healthCountsSchema });
export type DayHealth = z.infer<typeof dayHealthSchema>;

export const reportSchema = z.object({
  schemaVersion: z.literal(SCHEMA_VERSION),
  from: daySchema,
  to: daySchema,
  /** Null for all projects. */
  project: z.string().nullable(),
  generatedAt: timeSchema,
  /** The report in a sentence or two. */
  headline: z.string(),
  archives: countSchema,
  records: countSchema,
  health: healthCountsSchema,
  statuses: z.record(statusSchema, countSchema),
  days: z.array(dayHealthSchema),
  projects: z.array(z.object({ project: z.string(), archives: countSchema, health: healthCountsSchema })),
  /** By the number of archives, then by severity. */
  rootCauses: z.array(rootCauseSchema),
  /** By severity, then by the number of archives. */
  incidents: z.array(reportIncidentSchema),
  stopped: z.array(stoppedIncidentSchema),
  latencies: z.array(reportLatencySchema),
  /** Error patterns that their project had not logged before. */
  newPatterns: z.array(newPatternSchema),
  /** The partial, rejected and failed uploads, newest first. */
  incomplete: z.array(archiveItemSchema),
  omitted: z.array(omissionSchema),
});
export type Report = z.infer<typeof reportSchema>;
