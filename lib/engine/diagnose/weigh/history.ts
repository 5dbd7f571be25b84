import { HOUR, MINUTE } from '../../../base/duration.ts';
import { formatDuration } from '../../../base/format.ts';
import { groupBy } from '../../../base/group-by.ts';
import { isAtLeast } from '../../../model/incidents.ts';
import type { LoggedMilestone } from '../../match/matches.ts';
import { type Candidate, consequencesOf, hasDied } from '../candidate/candidate.ts';
import { type Capture, conditionOf } from '../candidate/standing.ts';
import { isReplicaRestart } from './replica-restart.ts';

// Trouble that is over, and no longer anybody's concern.

/** A node's programs wait for each other this long after it boots. */
const BOOT = 2 * MINUTE;
/** They stop in no order before it. */
const SHUTDOWN = MINUTE;
const BOOTERS = ['kubelet', 'containerd', 'k3s'];
/** A new pod may fail for this long, while what it needs comes up. */
const WARM_UP = 3 * MINUTE;
/** Trouble has stopped coming back if it has stayed away this long. */
const LONG_GONE = 48 * HOUR;

function bootsOf({ places }: Capture, milestones: readonly LoggedMilestone[]): number[] {
  const started = milestones.filter(
    ({ milestone, log }) => milestone.kind === 'start' && BOOTERS.includes(log.component),
  );
  const { nodes, snapshot } = places.topology;
  const events = snapshot.events.filter(
    ({ reason, about }) => about.kind === 'Node' && /^(?:Rebooted|Starting)$/.test(reason),
  );
  return [
    ...started.map(({ milestone }) => milestone.quote.time),
    ...nodes.map(({ created }) => created?.time ?? Number.NaN),
    ...events.map(({ first }) => first.time),
  ];
}

function routineOf(
  head: Candidate,
  all: readonly Candidate[],
  boots: readonly number[],
  capture: Capture,
): string | undefined {
  const { topology } = capture.places;
  const { start, end, place, rule, count, episodes } = head;
  const isOwnFault = rule.spec.groupBy === 'node' && rule.spec.id !== 'cni-not-ready';
  if (boots.some((boot) => start - boot <= BOOT && boot - start <= (isOwnFault ? 0 : SHUTDOWN)))
    return 'It came with the start of a node, and is over.';
  if (conditionOf(head, topology) === 'gone' && !rule.spec.killed) return 'Its pod has been replaced or removed since.';
  if (isReplicaRestart(head, all, capture.places))
    return 'One of several replicas was away, as in a rolling restart, and is back.';
  if (!place.owner) return undefined;
  const statuses = topology.podsOf(place.owner).flatMap((pod) => pod.statuses ?? []);
  // Such as another program's fatal line, which an operator's log quotes.
  if (head.rule.spec.fatal && statuses.length > 0 && statuses.every(({ restarts }) => restarts === 0))
    return 'Its pods show no restart.';
  const born = place.pods.map((name) => topology.pod(place.owner?.namespace, name)?.created?.time ?? Number.NaN);
  if (born.length > 0 && born.every((time) => end - time <= WARM_UP) && !rule.spec.killed)
    return 'It came with the start of its pod, and is over.';
  const isSingleExit =
    hasDied(head) &&
    count === 1 &&
    rule.spec.groupBy === 'pattern' &&
    head.effects.every(({ rule: { spec } }) => spec.id === 'crash-loop');
  if (isSingleExit && place.owner.kind !== 'Pod') return 'It exited once, and was restarted.';
  return episodes.every(({ log }) => log.isEvents) && !rule.spec.killed
    ? 'Its object has outlived these warnings.'
    : undefined;
}

/**
 * Lowers the chains that are over, if they belonged to a boot or a rollout, or ended long before the capture and did not
 * keep coming back. A recent or recurring outage keeps its severity, since it may be why a job failed.
 */
export function lowerHistory(
  incidents: readonly Candidate[],
  capture: Capture,
  milestones: readonly LoggedMilestone[],
): void {
  const boots = bootsOf(capture, milestones);
  const chains = incidents
    .filter(({ causes, severity }) => causes.length === 0 && severity !== 'low')
    .map((head) => {
      const all = [head, ...consequencesOf(head)];
      const isOver = all.every(({ lasts, severity }) => lasts === false || severity === 'low') && head.lasts === false;
      return {
        head,
        all,
        isOver,
        end: Math.max(...all.map(({ end }) => end)),
        excuse: isOver ? routineOf(head, incidents, boots, capture) : undefined,
      };
    });

  // The same component at fault again, where at least once it was grave.
  const recurring = [
    ...groupBy(
      chains.filter(({ excuse }) => !excuse),
      ({ head }) => head.component,
    ).values(),
  ]
    .filter((same) => {
      const starts = same.map(({ head }) => head.start);
      const isGrave = same.some(({ all }) => all.some(({ severity }) => isAtLeast(severity, 'high')));
      return (
        isGrave && Math.max(...starts) - Math.min(...starts) > HOUR && capture.time - Math.max(...starts) < LONG_GONE
      );
    })
    .flat();
  for (const chain of chains) {
    const ago = capture.time - chain.end;
    if (!chain.isOver || chain.excuse || !(ago > HOUR)) continue;
    if (recurring.includes(chain)) chain.head.notes.push('It keeps coming back.');
    else chain.excuse = `It ended ${formatDuration(ago)} before the capture, and did not keep coming back.`;
  }

  const kept = new Set(chains.filter(({ excuse }) => !excuse).flatMap(({ all }) => all));
  for (const { head, all, excuse } of chains) {
    if (!excuse) continue;
    head.notes.push(excuse);
    for (const incident of all) if (!kept.has(incident) && !incident.isPinned) incident.severity = 'low';
  }
}
