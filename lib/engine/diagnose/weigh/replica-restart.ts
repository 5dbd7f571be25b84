import { HOUR } from '../../../base/duration.ts';
import { addCount } from '../../../base/shortlist.ts';
import { recordsOf } from '../../match/episode.ts';
import { type Candidate, hasDied } from '../candidate/candidate.ts';
import { PLANNED_ABSENCE } from '../candidate/outcome.ts';
import type { Places } from '../candidate/place.ts';

/** Operators elsewhere quote a node's errors, and probe it. */
const LEAST_SHARE_OF_NODE = 0.75;
/** Rollouts that follow each other do not come back to one node more often. */
const MOST_RESTARTS_IN_HOUR = 6;

/** The node on which nearly all of its records were logged, if there is one. */
function soleNodeOf({ episodes }: Candidate, places: Places): string | undefined {
  const byNode = new Map<string | undefined, number>();
  for (const { episode, log } of episodes)
    if (!log.isEvents) addCount(byNode, places.ofLog(log).nodes[0], recordsOf(episode));
  const total = [...byNode.values()].reduce((sum, records) => sum + records, 0);
  return [...byNode].find(([, records]) => records >= LEAST_SHARE_OF_NODE * total)?.[0];
}

/** A replica that is replaced may be missed for over a minute, but then only on its own node, and not again and again. */
function isBrief(outage: Candidate, all: readonly Candidate[], places: Places): boolean {
  if (outage.severity === 'medium') return true;
  const node = outage.end - outage.start <= PLANNED_ABSENCE ? soleNodeOf(outage, places) : undefined;
  if (node === undefined) return false;
  const near = all.filter(({ rule, start }) => rule === outage.rule && Math.abs(start - outage.start) <= HOUR);
  const here = near.filter((other) => soleNodeOf(other, places) === node);
  const before = here.filter(({ start }) => start <= outage.start).length;
  return Math.max(before, here.length - before + 1) <= MOST_RESTARTS_IN_HOUR;
}

/** Whether an outage that is over was only one of several replicas' absence, as in a rolling restart. */
export function isReplicaRestart(outage: Candidate, all: readonly Candidate[], places: Places): boolean {
  if (!outage.rule.spec.outage || outage.effects.some(hasDied)) return false;
  const peers = places.topology.pods.filter(({ name }) => name.startsWith(`${outage.component}-`));
  // On a single node, the others of that name are its operator and its guard.
  if (new Set(peers.map((pod) => pod.node ?? pod)).size < 2) return false;
  const wasAsked = outage.quotes.some(({ role }) => role === 'supporting');
  return wasAsked || (outage.effects.length === 0 && isBrief(outage, all, places));
}
