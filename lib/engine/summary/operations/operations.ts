import { compareText, isoOrNull } from '../../../model/common.ts';
import type { Operations } from '../../../model/operations.ts';
import { type Facts, MOST_SLOW_REQUESTS } from './facts.ts';

function earliest(a: number, b: number): number {
  return Number.isNaN(a) || b < a ? b : a;
}

/** Adds the facts of the log at `path` to the archive's. Latencies are merged apart, by component. */
export function mergeFacts(into: Facts, from: Facts, path: string): void {
  for (const request of from.slowest) {
    if (request.durationMs >= (into.slowest[MOST_SLOW_REQUESTS - 1]?.durationMs ?? 0))
      into.addSlowRequest({ ...request, path });
  }
  into.tracedMs += from.tracedMs;
  into.tracedEtcdMs += from.tracedEtcdMs;
  for (const group of from.apiGroups) into.addApiGroup(group);
  for (const [name, service] of from.services) into.addService(name, service);
  for (const { name, namespace, requestedAt, readyAt } of [...from.certificates.values()].flat()) {
    const certificate = into.certificate(name, namespace);
    if (!certificate) continue;
    certificate.requestedAt = earliest(certificate.requestedAt, requestedAt);
    certificate.readyAt = earliest(certificate.readyAt, readyAt);
  }
  if (from.database) into.noteDatabase(from.database);
  into.noteCompactions(from.compactions, from.slowestCompactionMs);
  into.unlisted += from.unlisted;
}

export function operationsOf(facts: Facts): Operations {
  return {
    slowestRequests: facts.slowest.map((request) => ({ ...request, time: isoOrNull(request.time) })),
    etcdShare: facts.tracedMs > 0 ? Math.round((facts.tracedEtcdMs / facts.tracedMs) * 1000) / 1000 : null,
    apiGroups: [...facts.apiGroups].sort(compareText),
    services: [...facts.services]
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, { said, time }]) => ({
        service: name,
        clusterIPs: said.redacted().match(/(?<=IPv[46]"?:"?)[\da-f.:]+/g) ?? [],
        time: isoOrNull(time),
      })),
    etcd: {
      dbSizeBytes: facts.database?.sizeBytes ?? null,
      dbSizeInUseBytes: facts.database?.inUseBytes ?? null,
      compactions: facts.compactions,
      slowestCompactionMs: facts.slowestCompactionMs,
    },
    certificates: [...facts.certificates.values()]
      .flat()
      .sort((a, b) => compareText(`${a.namespace}/${a.name}`, `${b.namespace}/${b.name}`))
      .map(({ name, namespace, requestedAt, readyAt }) => ({
        name,
        namespace,
        requestedAt: isoOrNull(requestedAt),
        readyAt: isoOrNull(readyAt),
        readyAfterMs: readyAt >= requestedAt ? readyAt - requestedAt : null,
      })),
  };
}
