import { joinNames } from '../../../base/format.ts';
import { groupBy } from '../../../base/group-by.ts';
import type { ObjectRef } from '../../../model/object-ref.ts';
import { addressText, type Destination, destinationOf } from '../../cluster/addresses.ts';
import { type Fault, kubectl, word } from '../../cluster/checks/check.ts';
import { NETWORK_PLUGIN } from '../../cluster/checks/network-plugins.ts';
import { distinctRefs, nodeRef, refTo } from '../../cluster/names.ts';
import { isPodReady } from '../../cluster/readiness.ts';
import type { Topology } from '../../cluster/topology.ts';
import { DEPENDENCIES } from '../../rules/catalogue/dependencies.ts';
import type { Candidate } from '../candidate/candidate.ts';
import { isSameObject } from '../candidate/relations.ts';
import { type Capture, logIndexOf } from '../candidate/standing.ts';
import { type Call, isCollector, isDependency, isRecent, needsOf } from './call.ts';
import { blameServer, SERVER_FAULTS, serverOf } from './database-server.ts';
import type { Complaints } from './deaths.ts';
import { blameAddress } from './wrong-address.ts';

// From a caller's errors to what it calls.

/** Not external-dns, which only writes records elsewhere. */
const NAME_SERVER = /^(?!.*external).*dns/;

/** A headless Service has a name only while it has a ready pod. */
function isVacant(destination: Destination | undefined, topology: Topology): boolean {
  if (destination?.is !== 'service' || destination.service.clusterIp !== 'None') return false;
  const pods = topology.podsBehind(destination.service);
  return pods.length === 0 ? topology.backendsOf(destination.service).length > 0 : !pods.every(isPodReady);
}

function adviceFor({ kind, candidate: { address } }: Call): string | undefined {
  const subject = address ? word(addressText(address)) : 'it';
  return DEPENDENCIES.find(({ id }) => id === kind)?.advice.replaceAll('{subject}', subject);
}

const CHECK_DNS = "The name exists, so check the cluster's DNS, and any network policy that keeps the pod from it.";

function reasonOf(
  { kind, candidate, caller }: Call,
  destination: Destination | undefined,
  topology: Topology,
): string | undefined {
  const spec = caller && topology.workload(caller)?.spec;
  if (kind === 'credentials-rejected') return kind;
  if (kind === 'dependency-unresolved' && !isVacant(destination, topology))
    return destination?.is === 'service' || spec?.dnsPolicy === 'None' ? 'dns-failure' : undefined;
  const serves =
    destination?.is === 'service' ? topology.podsBehind(destination.service).some(isPodReady) : !candidate.address;
  return kind === 'dependency-refused' && serves ? 'connection-refused' : undefined;
}

function traceCall(call: Call, calls: readonly Call[], topology: Topology): void {
  const { candidate, caller, kind } = call;
  if (SERVER_FAULTS.includes(kind)) {
    blameServer(call, serverOf(call, calls, topology));
    return;
  }
  const { address } = candidate;
  const destination = address && destinationOf(address, caller?.namespace, topology);
  // An address changes with each cluster, and the Service's name does not.
  if (destination?.is === 'service' && address && !call.isDying) {
    candidate.subject = candidate.namedSubject = addressText({ ...address, host: destination.service.name });
  }
  const isAboutReach = kind !== 'credentials-rejected';
  if (isAboutReach && address && destination) candidate.needs = needsOf(destination, address, caller, topology);
  if (!call.isDying && address && isCollector(address)) {
    candidate.isExpected = true;
    candidate.notes.push('It sends telemetry there, and works without.');
  } else if (isAboutReach && isRecent(call, topology) && blameAddress(call, topology)) return;
  const reason = reasonOf(call, destination, topology);
  const [called] = candidate.needs;
  if (called && caller && !call.isDying && /refused|timeout/.test(kind)) {
    // Every caller of one thing tells of the same trouble, which is that thing's.
    candidate.object = destination?.is === 'pod' ? called : refTo({ ...called, kind: 'Service' });
    candidate.affects = [caller];
    candidate.place = { ...candidate.place, container: undefined };
    return;
  }
  if (!candidate.object) return;
  if (candidate.reason !== 'job-failed') candidate.reason = reason ?? candidate.reason;
  const spec = caller && topology.workload(caller)?.spec;
  if (reason === 'dns-failure' && spec?.dnsPolicy === 'None' && caller) {
    candidate.notes.push(
      `Its pods do not ask the cluster's DNS: their dnsPolicy is None, with the server ${joinNames((spec.nameservers ?? []).map((server) => word(server)))}.`,
    );
    candidate.advice = `Remove dnsPolicy and dnsConfig, or name the cluster's DNS there, with ${kubectl('edit', caller)}.`;
  } else if (kind === 'dependency-unresolved' && !isVacant(destination, topology)) {
    const servers = [...topology.workloads, ...topology.owners()].filter(({ name }) => NAME_SERVER.test(name));
    candidate.needs = distinctRefs([...(reason ? [] : candidate.needs), ...servers]);
    if (call.isDying) candidate.advice = reason ? CHECK_DNS : adviceFor(call);
  } else if (call.isDying) candidate.advice = adviceFor(call);
}

/** The caller's own node, and those on which what it calls has run. */
function nodesOnTheWay({ place, needs, excuse }: Candidate, capture: Capture): ObjectRef[] {
  if (excuse || needs.length === 0) return [];
  const called = [...new Set(needs.map(({ name }) => name))]
    .flatMap((name) => logIndexOf(capture).byOwner.get(name) ?? [])
    .map((log) => capture.places.ofLog(log))
    .filter(({ owner }) => needs.some((need) => isSameObject(need, owner)));
  return [...new Set([place, ...called].flatMap(({ nodes }) => nodes))].map(nodeRef);
}

/** A pod reaches the API's Service only through the network plugin. What runs on the node itself does not need it. */
function needsNetwork({ rule, episodes }: Candidate): boolean {
  if (rule.spec.id === 'sandbox-network-failed' || rule.spec.id === 'cni-not-ready') return true;
  const viaService = ({ episode }: Candidate['episodes'][number]): boolean =>
    /\d\.0\.1\]?:443\b/.test(episode.first.text.redacted());
  return rule.spec.id === 'apiserver-unreachable' && episodes.every(viaService);
}

/** A readiness probe often asks after what the program calls, and so fails with it. */
function shareNeedsWithProbes(candidates: readonly Candidate[], calls: readonly Call[]): void {
  const lasting = calls.filter(({ candidate, isDying }) => candidate.lasts && !isDying);
  const byCaller = groupBy(lasting, ({ caller }) => caller?.name);
  for (const probe of candidates.filter(({ rule, reason }) => rule.spec.id === 'probe-failing' && !reason)) {
    const own = (byCaller.get(probe.object?.name) ?? []).filter(({ caller }) => isSameObject(caller, probe.object));
    probe.needs = distinctRefs([...probe.needs, ...own.flatMap(({ candidate }) => candidate.needs)]);
  }
}

/** Works out what each failed call was to, and whether the address, the caller or the thing called is at fault. */
export function traceDependencies(candidates: readonly Candidate[], complaints: Complaints, capture: Capture): Fault[] {
  const { topology } = capture.places;
  const shown: Fault[] = [];
  const calls = candidates.flatMap((candidate): Call[] => {
    const { id } = candidate.rule.spec;
    const kind = complaints.get(candidate) ?? (isDependency(candidate) ? id : undefined);
    return kind ? [{ candidate, kind, caller: candidate.place.owner, isDying: kind !== id, shown }] : [];
  });
  const apiservers = distinctRefs(
    candidates.flatMap(({ component, object }) => (component === 'kube-apiserver' && object ? [object] : [])),
  );
  for (const call of calls) {
    if (call.kind === 'apiserver-unreachable') call.candidate.needs = apiservers;
    else traceCall(call, calls, topology);
    if (!call.isDying) call.candidate.needs = [...call.candidate.needs, ...nodesOnTheWay(call.candidate, capture)];
  }

  const plugins = distinctRefs(
    candidates.flatMap(({ object }) => (object && NETWORK_PLUGIN.test(object.name) ? [object] : [])),
  );
  const callers = new Set(calls.map(({ candidate }) => candidate));
  for (const candidate of candidates.filter((other) => !callers.has(other))) {
    const { address, object } = candidate;
    if (address)
      candidate.needs = needsOf(destinationOf(address, object?.namespace, topology), address, object, topology);
    if (needsNetwork(candidate)) candidate.needs = distinctRefs([...candidate.needs, ...plugins]);
  }
  shareNeedsWithProbes(candidates, calls);
  return shown;
}
