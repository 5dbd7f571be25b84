import * as z from 'zod';
import { countSchema, timeSchema } from './common.ts';

const slowRequestSchema = z.object({
  time: timeSchema.nullable(),
  durationMs: z.number(),
  verb: z.string(),
  resource: z.string().nullable(),
  /** The user agent's product, such as `kubelet`, or else the address. */
  client: z.string().nullable(),
  url: z.string().nullable(),
  /** The part of the duration, 0 to 1, that the trace puts in etcd; null where it shows no etcd step. */
  etcdShare: z.number().nullable(),
  path: z.string(),
  line: countSchema,
});
export type SlowRequest = z.infer<typeof slowRequestSchema>;

const certificateSchema = z.object({
  name: z.string(),
  namespace: z.string().nullable(),
  requestedAt: timeSchema.nullable(),
  readyAt: timeSchema.nullable(),
  /** Null when the certificate was not Ready by the end of the log. */
  readyAfterMs: z.number().nullable(),
});
export type Certificate = z.infer<typeof certificateSchema>;

/** What the logs tell an operator, apart from faults. */
export const operationsSchema = z.object({
  slowestRequests: z.array(slowRequestSchema),
  /** The share of all slow requests' time that their traces put in etcd; null with no slow request. */
  etcdShare: z.number().nullable(),
  /** As `group/version`; the core group is `v1`. */
  apiGroups: z.array(z.string()),
  services: z.array(z.object({ service: z.string(), clusterIPs: z.array(z.string()), time: timeSchema.nullable() })),
  etcd: z.object({
    /** The last sizes logged. */
    dbSizeBytes: countSchema.nullable(),
    dbSizeInUseBytes: countSchema.nullable(),
    compactions: countSchema,
    slowestCompactionMs: z.number().nullable(),
  }),
  certificates: z.array(certificateSchema),
});
export type Operations = z.infer<typeof operationsSchema>;
