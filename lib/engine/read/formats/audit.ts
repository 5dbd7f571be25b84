import * as z from 'zod';
import { type Decoded, defineFormat, type Format, type Header, plainMessage } from './format.ts';
import type { Line } from './line.ts';
import { jsonObjectOf, readTimeValue } from './structured.ts';

const eventSchema = z.object({
  auditID: z.string(),
  verb: z.string().optional(),
  requestURI: z.string().optional(),
  objectRef: z.object({ resource: z.string().optional(), subresource: z.string().optional() }).optional(),
  responseStatus: z.object({ code: z.number().optional() }).optional(),
  stageTimestamp: z.string().optional(),
  requestReceivedTimestamp: z.string().optional(),
  timestamp: z.string().optional(),
});
type AuditEvent = z.infer<typeof eventSchema>;

const MARK = /"apiVersion": ?"audit\.k8s\.io\/|"auditID": ?"/;
const CUT_SHORT = Buffer.from('an event that was cut short');
const OBJECTS = /, ?"(?:request|response)Object": ?.*/s;
const SECRET_RESOURCE = /"resource": ?"(?:secrets|tokenreviews|serviceaccounts)"/;

function conceal(text: string): string {
  return SECRET_RESOURCE.test(text) ? text.replace(OBJECTS, ' (objects withheld)') : text;
}

function eventOf(text: string): AuditEvent | undefined {
  return eventSchema.safeParse(jsonObjectOf(text)).data;
}

function actionOf({ verb = 'request', objectRef, requestURI = '' }: AuditEvent): string {
  const resource = [objectRef?.resource, objectRef?.subresource].filter(Boolean).join(' ');
  return `${verb} ${resource || requestURI.replace(/\?.*/s, '')}`;
}

function scan(line: Line, header: Header): boolean {
  // Only lines that begin as the API server writes them, or as a tool that sorts keys does, pay for the test.
  const mayBeEvent = line.startsWith('{"kind"') || line.startsWith('{"a');
  if (!mayBeEvent || !MARK.test(line.head())) return false;
  const event = eventOf(line.text());
  if (!event) {
    // As any other text, an event that was cut short would be quoted with its objects.
    header.patternBytes = CUT_SHORT;
    return jsonObjectOf(line.text()) === undefined;
  }
  const time = Buffer.from(event.stageTimestamp ?? event.requestReceivedTimestamp ?? event.timestamp ?? '');
  readTimeValue(time, 0, time.length, header.stamp);
  header.patternBytes = Buffer.from(actionOf(event) + ((event.responseStatus?.code ?? 0) >= 400 ? ' failed' : ''));
  return true;
}

function decode(body: string): Decoded {
  const event = eventOf(body);
  if (!event) return plainMessage(conceal(body));
  const { requestObject, responseObject, ...metadata } = jsonObjectOf(body) ?? {};
  const objects = SECRET_RESOURCE.test(body) ? [] : Object.entries({ requestObject, responseObject });
  return {
    message: [actionOf(event), event.responseStatus?.code].filter(Boolean).join(' '),
    fields: { ...metadata, ...Object.fromEntries(objects.filter(([, object]) => object !== undefined)) },
  };
}

/** Kubernetes audit events. Their `level` says how much was recorded, not how grave it is, so the level is unknown. */
export const audit: Format = defineFormat({
  name: 'audit',
  firstCharacters: '{',
  scan,
  lineStarts: [],
  continuation: 'none',
  decode,
  conceal,
  samples: [
    {
      line: '{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"5f0c","stage":"ResponseComplete","requestURI":"/api/v1/pods","verb":"list","objectRef":{"resource":"pods"},"responseStatus":{"code":403},"stageTimestamp":"2026-01-04T15:04:05.678901Z"}',
      level: 'unknown',
      message: 'list pods 403',
      time: '2026-01-04T15:04:05.678Z',
    },
  ],
});
