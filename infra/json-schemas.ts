import * as z from 'zod';
import { incidentsDocumentSchema } from '../lib/model/incidents.ts';
import { logRecordSchema } from '../lib/model/record.ts';
import { reportSchema } from '../lib/model/report.ts';
import { ruleFileSchema } from '../lib/model/rule.ts';
import { summarySchema } from '../lib/model/summary.ts';

/** The documents that users read. Digests, roll-ups and the like are stored too, but only Inquest reads those. */
const DOCUMENTS: Record<string, { title: string; schema: z.ZodType }> = {
  summary: { title: "Inquest: an archive's summary.json", schema: summarySchema },
  incidents: { title: "Inquest: an archive's incidents.json", schema: incidentsDocumentSchema },
  report: { title: 'Inquest: a report over a day or a range of days', schema: reportSchema },
  record: { title: 'Inquest: one line of `inquest records`', schema: logRecordSchema },
  rules: { title: 'Inquest: a rule file', schema: ruleFileSchema },
};

/** The text of each file, by its path in the project. */
export function jsonSchemas(): [path: string, text: string][] {
  return Object.entries(DOCUMENTS).map(([name, { title, schema }]) => {
    // The input form allows unknown fields, so a document from a later release still passes.
    const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input', override: dropPatternOfFormat });
    return [`schemas/${name}.schema.json`, `${JSON.stringify({ $schema, title, ...rest }, null, 2)}\n`];
  });
}

/** `format` says in a word what zod also spells out as a calendar in a regular expression. */
function dropPatternOfFormat({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.format === 'date-time' || jsonSchema.format === 'date') delete jsonSchema.pattern;
}
