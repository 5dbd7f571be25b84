import * as z from 'zod';
import { incidentsDocumentSchema } from './incidents.ts';
import { summarySchema } from './summary.ts';

/** The two documents of one archive, as `inquest analyze --format json` prints them. */
export const resultSchema = z.object({ summary: summarySchema, incidents: incidentsDocumentSchema });
export type Result = z.infer<typeof resultSchema>;
