import { groupBy } from '../../../base/group-by.ts';
import { memoized } from '../../../base/memoized.ts';
import type { ObjectRef } from '../../../model/object-ref.ts';
import { type Citation, cite, citeEvent } from '../cite.ts';
import { distinctRefs, keyOf, refTo } from '../names.ts';
import type { Moment, Workload } from '../objects.ts';
import { conditionOf, hasEnded, isTerminating, isWorkloadReady } from '../readiness.ts';
import type { Topology } from '../topology.ts';
import { type ClusterCheck, type Fault, isYoungerThan, kubectl, MOMENT, warningOf, word } from './check.ts';
import { overQuota, quotaFault } from './quotas.ts';

/** Why the API last refused to create one of a workload's pods. */
interface Refusal {
  message: string;
  since: Moment | undefined;
  citation: Citation;
}

const QUOTA = /exceeded quota: ([^,]+), requested: (\S+), used: (\S+), limited: (\S+)/;
const UNSTATED = /failed quota: ([^:]+): must specify (\S+)/;
const ACCOUNT = /serviceaccount "([^"]+)" not found/;
const WEBHOOK = /failed calling webhook "([^"]+)"/;

function lacksPods(workload: Workload, topology: Topology): boolean {
  if (isWorkloadReady(workload) || (workload.kind === 'Job' && workload.isPaused)) return false;
  const { desired = 1, updated = desired, current, kind } = workload;
  const pods = topology.podsOf(workload).filter((pod) => kind === 'Job' || !(hasEnded(pod) || isTerminating(pod)));
  const existing = topology.snapshot.isListed('Pod', workload.namespace) ? pods.length : (current ?? pods.length);
  return existing < desired || (kind === 'Deployment' && updated < desired);
}

/** By their top owner: the ReplicaSets that are listed, and those that Events tell of. */
const replicaSetsOf = memoized((topology: Topology) => {
  const { workloads, events } = topology.snapshot;
  const byOwner = <Ref extends ObjectRef>(refs: readonly Ref[]): Map<string, Ref[]> =>
    groupBy(
      refs.filter(({ kind }) => kind === 'ReplicaSet'),
      (ref) => keyOf(topology.topOf(ref)),
    );
  return { listed: byOwner(workloads), told: byOwner(distinctRefs(events.map(({ about }) => about))) };
});

/** A Deployment's pods are created by its ReplicaSets, of which only those that still lack pods count. */
function creatorsOf(workload: Workload, topology: Topology): (ObjectRef & Partial<Workload>)[] {
  if (workload.kind !== 'Deployment') return [workload];
  const { listed, told } = replicaSetsOf(topology);
  const lacking = listed.get(keyOf(workload))?.filter(({ current = 0, desired = 1 }) => current < desired);
  return [workload, ...(lacking ?? told.get(keyOf(workload)) ?? [])] as Workload[];
}

function refusalOf(workload: Workload, topology: Topology): Refusal | undefined {
  const creators = creatorsOf(workload, topology);
  const events = creators.flatMap((creator) => topology.eventsOf(creator)).sort((a, b) => a.last.age - b.last.age || 0);
  const event = warningOf(events, /^FailedCreate$/);
  const first = events.findLast(({ reason }) => reason === 'FailedCreate')?.first;
  const failure = conditionOf(workload, 'ReplicaFailure');
  if (failure?.message) {
    return {
      message: failure.message,
      since: failure.since,
      citation: cite(workload, /forbidden|webhook|FailedCreate/),
    };
  }
  return event && { message: event.message, since: first, citation: citeEvent(event) };
}

function refusedByQuota(
  workload: Workload,
  { message, since, citation }: Refusal,
  topology: Topology,
): Fault | undefined {
  const { name, namespace } = workload;
  const [, quota, requested = '', used, limited] = QUOTA.exec(message) ?? UNSTATED.exec(message) ?? [];
  if (!quota) return undefined;
  const fault = quotaFault(
    { kind: 'ResourceQuota', namespace, name: quota },
    requested.split(/[=,]/)[0] ?? '',
    topology,
  );
  const refused = `the quota ${quota} refuses the pods of ${name}`;
  return {
    ...fault,
    finding: used
      ? `${refused}: it allows ${limited}, ${used} is in use, and they need ${requested}`
      : `${refused}, which do not state ${requested}`,
    advice: used
      ? fault.advice
      : `State it for each container with ${kubectl('set resources', workload)}, or give the namespace a LimitRange with defaults.`,
    since,
    affects: [refTo(workload)],
    citations: [citation, ...fault.citations],
  };
}

function lacksAccount(workload: Workload, account: string): Fault {
  const { name, namespace } = workload;
  return {
    rule: 'pod-not-admitted',
    object: refTo(workload),
    reason: 'service-account-missing',
    finding: `${name} gets no pods: its service account ${account} does not exist`,
    advice: `Create it with \`kubectl -n ${word(namespace)} create serviceaccount ${word(account)}\`, or correct serviceAccountName with ${kubectl('edit', workload)}.`,
    citations: [cite(workload, /service ?account/i)],
  };
}

function refused(workload: Workload, { message, since, citation }: Refusal): Fault {
  const account = ACCOUNT.exec(message)?.[1];
  if (account) {
    const fault = lacksAccount(workload, account);
    return { ...fault, since, citations: [citation, ...fault.citations] };
  }
  const webhook = WEBHOOK.exec(message)?.[1];
  const why = webhook
    ? `the webhook ${webhook} cannot be called`
    : message.replace(/^.*? is forbidden: |^Error creating: /s, '');
  const host = webhook && /https:\/\/([\w.-]+)/.exec(message)?.[1];
  const remedy = webhook
    ? `Mend the pods behind the webhook ${word(webhook)}.`
    : `Mend what the refusal names with ${kubectl('edit', workload)}.`;
  return {
    rule: 'pod-not-admitted',
    object: refTo(workload),
    reason: message.includes('violates PodSecurity') ? 'pod-security' : undefined,
    finding: `${workload.name} gets no pods: ${why}`,
    advice: remedy,
    since,
    address: host ? { host } : undefined,
    citations: [citation],
  };
}

/** With no events, the lists may still show why a workload has no pod at all. */
function unexplained(workload: Workload, topology: Topology): Fault | undefined {
  const { namespace, name, kind, current, created, spec } = workload;
  const { others, isListed } = topology.snapshot;
  if (kind === 'Job' || current || topology.podsOf(workload).length > 0 || !isListed('Pod', namespace))
    return undefined;
  if (isYoungerThan(created, MOMENT)) return undefined;
  const account = spec?.serviceAccount;
  const isThere = others.some(
    (o) => o.exists && o.kind === 'ServiceAccount' && o.namespace === namespace && o.name === account,
  );
  if (account && !isThere && isListed('ServiceAccount', namespace))
    return { ...lacksAccount(workload, account), since: created };
  const fault = overQuota({ kind: 'Pod', namespace, name }, topology);
  return fault && { ...fault, severity: undefined, affects: [refTo(workload)] };
}

/** Workloads whose pods the API refuses to create. */
export const notAdmitted: ClusterCheck = (topology) =>
  topology.workloads.flatMap((workload) => {
    if (!lacksPods(workload, topology)) return [];
    const refusal = refusalOf(workload, topology);
    if (!refusal) return unexplained(workload, topology) ?? [];
    // A chart's service account may be created a moment after its workload.
    if (isYoungerThan(refusal.since, MOMENT)) return [];
    return refusedByQuota(workload, refusal, topology) ?? refused(workload, refusal);
  });
