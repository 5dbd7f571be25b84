import type { Unredacted } from '../../../base/redact/unredacted.ts';
import { compareText } from '../../../model/common.ts';
import { addToSketch, newSketch, type Sketch } from '../../../model/latency.ts';
import type { SlowRequest } from '../../../model/operations.ts';
import type { Retime } from '../../read/record-view.ts';

export const MOST_SLOW_REQUESTS = 10;
/** For each of the API groups, services and certificates. */
export const MOST_ENTRIES = 500;

export type TracedRequest = Omit<SlowRequest, 'time'> & { time: number };
export interface ServiceFact {
  /** The record, whose addresses are a map by family, in JSON or Go's notation. Only the latest is ever read. */
  said: Unredacted;
  time: number;
}
export interface CertificateFact {
  name: string;
  namespace: string | null;
  requestedAt: number;
  readyAt: number;
}

function bySlowness(a: TracedRequest, b: TracedRequest): number {
  return b.durationMs - a.durationMs || a.time - b.time || compareText(a.path, b.path) || a.line - b.line;
}

/** What one log, or a whole archive, tells an operator. Names are redacted. Times are epoch milliseconds or NaN. */
export class Facts {
  readonly sketches = new Map<string, Sketch>();
  readonly slowest: TracedRequest[] = [];
  tracedMs = 0;
  tracedEtcdMs = 0;
  readonly apiGroups = new Set<string>();
  readonly services = new Map<string, ServiceFact>();
  /** By name, since cert-manager's older messages leave out the namespace. */
  readonly certificates = new Map<string, CertificateFact[]>();
  certificateCount = 0;
  database: { time: number; sizeBytes: number; inUseBytes: number | null } | undefined;
  compactions = 0;
  slowestCompactionMs: number | null = null;
  /** Mentions of groups, services and certificates that found no room. */
  unlisted = 0;

  /** A log's facts know the archive's so far, and so which of its requests can never be listed. */
  constructor(private readonly archive?: Facts) {}

  measure(metric: string, ms: number): void {
    if (!Number.isFinite(ms)) return;
    let sketch = this.sketches.get(metric);
    if (!sketch) {
      sketch = newSketch();
      this.sketches.set(metric, sketch);
    }
    addToSketch(sketch, ms);
  }

  isAmongSlowest(durationMs: number): boolean {
    if (durationMs < (this.archive?.slowest[MOST_SLOW_REQUESTS - 1]?.durationMs ?? 0)) return false;
    return this.slowest.length < MOST_SLOW_REQUESTS || durationMs > (this.slowest.at(-1)?.durationMs ?? 0);
  }

  addSlowRequest(request: TracedRequest): void {
    this.slowest.push(request);
    this.slowest.sort(bySlowness).splice(MOST_SLOW_REQUESTS);
  }

  addApiGroup(group: string): void {
    if (this.apiGroups.size < MOST_ENTRIES) this.apiGroups.add(group);
    else if (!this.apiGroups.has(group)) this.unlisted++;
  }

  /** The latest allocation counts. */
  addService(name: string, service: ServiceFact): void {
    const known = this.services.get(name);
    if (!known && this.services.size >= MOST_ENTRIES) this.unlisted++;
    else if (!(known && known.time > service.time)) this.services.set(name, service);
  }

  /** With no namespace given, the certificate of that name that is still waiting, if any. */
  certificate(name: string, namespace: string | null): CertificateFact | undefined {
    const namesakes = this.certificates.get(name) ?? [];
    const known =
      namespace === null
        ? (namesakes.find(({ readyAt }) => Number.isNaN(readyAt)) ?? namesakes[0])
        : namesakes.find((certificate) => certificate.namespace === namespace);
    if (known) return known;
    if (this.certificateCount >= MOST_ENTRIES) {
      this.unlisted++;
      return undefined;
    }
    const certificate = { name, namespace, requestedAt: Number.NaN, readyAt: Number.NaN };
    this.certificates.set(name, [...namesakes, certificate]);
    this.certificateCount++;
    return certificate;
  }

  noteDatabase(database: NonNullable<Facts['database']>): void {
    if (!(this.database && this.database.time > database.time)) this.database = database;
  }

  noteCompactions(count: number, slowestMs: number | null): void {
    this.compactions += count;
    if (slowestMs !== null && slowestMs > (this.slowestCompactionMs ?? -1)) this.slowestCompactionMs = slowestMs;
  }

  retime(settle: Retime): void {
    for (const timed of [...this.slowest, ...this.services.values(), ...(this.database ? [this.database] : [])]) {
      timed.time = settle(timed.time);
    }
    for (const certificate of [...this.certificates.values()].flat()) {
      certificate.requestedAt = settle(certificate.requestedAt);
      certificate.readyAt = settle(certificate.readyAt);
    }
  }
}
