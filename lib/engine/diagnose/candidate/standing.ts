import { clockText, HOUR, MINUTE, SECOND } from '../../../base/duration.ts';
import { formatDuration } from '../../../base/format.ts';
import { groupBy, groupByEach } from '../../../base/group-by.ts';
import { memoized } from '../../../base/memoized.ts';
import { hasEnded, hasSucceeded, isNodeReady, isPodReady, isWorkloadReady } from '../../cluster/readiness.ts';
import type { Topology } from '../../cluster/topology.ts';
import type { LogInfo } from '../../match/log.ts';
import { type Candidate, hasDied } from './candidate.ts';
import type { Places } from './place.ts';
import { samePod } from './relations.ts';

// Whether trouble that logs tell of still lasts at the capture.

export interface Capture {
  places: Places;
  logs: readonly LogInfo[];
  /** Epoch milliseconds, or NaN. */
  time: number;
}

export type Condition = 'well' | 'ailing' | 'gone' | undefined;

/** A run that has lasted this long has got past whatever ended the one before it. */
const SURVIVAL = 30 * SECOND;

/** The logs by what they are of, since a storm has thousands of logs and of candidates. */
export const logIndexOf = memoized(({ logs, places }: Capture) => ({
  byPath: groupBy(logs, ({ path }) => path),
  byOwner: groupBy(logs, (log) => places.ofLog(log).owner?.name),
  byProgram: groupBy(logs, ({ component, node }) => `${component} ${node}`),
}));

/** By their containers' names, and by each opening of their own that ends before a dash. */
const podsByProgram = memoized(({ pods }: Topology) =>
  groupByEach(pods, ({ name, statuses = [] }) => [
    ...[...name.matchAll(/-/g)].map(({ index }) => name.slice(0, index)),
    ...statuses.map((status) => status.name),
  ]),
);

/** How the objects show the thing that a candidate is about. */
export function conditionOf({ place, object, rule, component }: Candidate, topology: Topology): Condition {
  const { owner, pods: names } = place;
  if (object?.kind === 'Node') {
    const node = topology.node(object.name);
    return node ? (isNodeReady(node) ? 'well' : 'ailing') : topology.snapshot.isListed('Node') ? 'gone' : undefined;
  }
  if (object && !owner) {
    const workload = topology.workload(object);
    if (workload?.exists) return isWorkloadReady(workload) ? 'well' : 'ailing';
  }
  const pods = owner
    ? topology.podsOf(owner).filter(({ name }) => names.length === 0 || names.includes(name))
    : (podsByProgram(topology).get(component) ?? []);
  if (pods.length > 0 && pods.every(hasEnded) && !pods.some(hasSucceeded)) return undefined;
  if (pods.length > 0) return pods.every((pod) => isPodReady(pod) || hasSucceeded(pod)) ? 'well' : 'ailing';
  if (owner) return topology.pods.length > 0 && topology.snapshot.isListed('Pod', owner.namespace) ? 'gone' : undefined;
  // What cannot be placed is well if all is that it could be about.
  if (rule.spec.groupBy === 'node' || component === 'kubelet')
    return topology.nodes.length > 0 && topology.nodes.every(isNodeReady) ? 'well' : undefined;
  return rule.spec.kind && topology.pods.length > 0 && topology.snapshot.isListed('Pod', object?.namespace) && !object
    ? 'well'
    : undefined;
}

/** The checks have their own patience with a pod that is starting. */
export function isLeftToChecks(candidate: Candidate, topology: Topology): boolean {
  return candidate.rule.spec.kind === 'Pod' && conditionOf(candidate, topology) !== undefined;
}

/** The latest log that would have told if it had gone on: its own file, or a later run of the same container. */
function sequelOf(
  { episodes, place, component }: Candidate,
  capture: Capture,
  isLaterRun: boolean,
): LogInfo | undefined {
  const { byPath, byOwner, byProgram } = logIndexOf(capture);
  const own = new Set(episodes.map(({ log }) => log));
  const runs = (): LogInfo[] =>
    place.owner
      ? (byOwner.get(place.owner.name) ?? []).filter(
          (log) => !log.isEvents && samePod(capture.places.ofLog(log), place) === 'yes',
        )
      : [...new Set([...own].map(({ node }) => node))].flatMap((node) =>
          component === 'unknown' ? [] : (byProgram.get(`${component} ${node}`) ?? []),
        );
  const sequels = isLaterRun
    ? runs().filter((log) => !own.has(log))
    : [...own].flatMap((log) => byPath.get(log.path) ?? log);
  return sequels.reduce<LogInfo | undefined>((latest, log) => (log.end > (latest?.end ?? 0) ? log : latest), undefined);
}

function close(candidate: Candidate, reason: string): void {
  candidate.lasts = false;
  if (hasDied(candidate))
    candidate.outcomeReason = `The process ${candidate.rule.spec.killed ? 'was killed' : 'exited'}. ${reason}`;
  else Object.assign(candidate, { outcome: 'recovered', outcomeReason: reason });
}

/** Whether a ready object proves that the trouble is over. A slow disk or a denied request leaves its pod ready. */
function showsInState({ rule, outcome }: Candidate): boolean {
  const { kind, outage, id } = rule.spec;
  return (
    outcome === 'fatal' ||
    kind !== undefined ||
    outage === true ||
    /^(?:cni-not-ready|runtime-stuck|node-\w+|all-nodes-not-ready|sandbox-network-failed|dns-not-ready)/.test(id)
  );
}

/** What shows that it is over, if anything does. */
function whyOver(candidate: Candidate, condition: Condition, capture: Capture): string | undefined {
  const { rule, end, place } = candidate;
  const what = place.owner ? 'Its pod' : candidate.object?.kind === 'Node' ? 'The node' : 'It';
  if (condition === 'gone') return `${what} no longer existed at the capture.`;
  // An outage that clients still log as the capture ends is newer than the state.
  const isNewer = rule.spec.outage && !(capture.time - end > SURVIVAL);
  if (condition === 'well' && showsInState(candidate) && !isNewer) return `${what} was ready at the capture.`;

  const next = hasDied(candidate) || rule.spec.id === 'crash-loop' ? sequelOf(candidate, capture, true) : undefined;
  if (next && next.end - Math.max(end, next.start) >= SURVIVAL)
    return `A later run logged until ${clockText(next.end)}.`;
  if (rule.spec.persistent || condition === 'ailing') return undefined;
  const quiet = (sequelOf(candidate, capture, false)?.end ?? Number.NaN) - end;
  const isLong = quiet > Math.max(hasDied(candidate) ? HOUR : 10 * MINUTE, rule.gap);
  if (isLong) return `Its file goes on for ${formatDuration(quiet)} with no repeat.`;
  // A log that merely ends with the trouble shows no recovery, unless the run is known to have been followed by another.
  const isPast =
    candidate.outcome === 'unknown' ||
    capture.places.topology.hasState ||
    candidate.episodes.every(({ log }) => log.previous);
  const ago = capture.time - end;
  return isPast && ago > Math.max(HOUR, rule.gap)
    ? `There was no repeat in the ${formatDuration(ago)} until the capture.`
    : undefined;
}

export function judgeStanding(candidate: Candidate, capture: Capture): void {
  const { outcome, quotes, rule } = candidate;
  const condition = conditionOf(candidate, capture.places.topology);
  const hasRestarted = condition !== 'ailing' && quotes.some(({ role }) => role === 'recovery');
  if (outcome === 'recovered' || hasRestarted) {
    candidate.lasts = false;
    return;
  }
  const reason = whyOver(candidate, condition, capture);
  if (reason) close(candidate, reason);
  else candidate.lasts = outcome !== 'unknown' || rule.spec.persistent || condition === 'ailing' ? true : undefined;
}

/** A death that is followed by a loop is not over, though its container runs again for a moment. */
export function shareStanding(candidates: readonly Candidate[]): void {
  for (const cause of candidates.filter(hasDied)) {
    const loops = cause.effects.filter(({ rule }) => rule.spec.id === 'crash-loop');
    if (loops.length > 0) cause.lasts = loops.some(({ lasts }) => lasts !== false);
  }
}
