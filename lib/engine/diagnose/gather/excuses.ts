import { millisOf, SECOND } from '../../../base/duration.ts';
import type { Rule } from '../../../model/rule.ts';
import type { LoggedEpisode } from '../../match/matches.ts';
import { reachesThreshold } from '../../match/threshold.ts';
import { type Candidate, consequencesOf } from '../candidate/candidate.ts';

/** Trouble at start-up that is this old and still going when the log ends is not excused. */
const LONG_START = 15 * SECOND;

const PLANNED_STOP = 'Its component had been asked to stop, and nothing else suffered.';

/** Why an episode is harmless where it stands in its process's life, if it is. */
export function contextExcuseOf({ episode, log }: LoggedEpisode): string | undefined {
  const { rule, atShutdown, bootedAt, start, end } = episode;
  if (atShutdown) return 'Logged while the process was shutting down.';
  const neverGotGoing = end - start >= LONG_START && log.end - end < SECOND / 2;
  const isBrief = end - bootedAt <= millisOf(rule.spec.harmlessAtStartup);
  return isBrief && !neverGotGoing ? 'Logged at start-up, and over soon after.' : undefined;
}

export function resolvedExcuseOf({ unresolvedAfter }: Rule): string {
  return `Resolved, or the log ended, within ${unresolvedAfter}.`;
}

export function thresholdText({ count, within, lasting }: NonNullable<Rule['threshold']>): string {
  const times = count === 1 ? 'once' : `${count} times`;
  return `${times}${within ? ` within ${within}` : ''}${lasting ? `, persisting for ${lasting}` : ''}`;
}

/** Why a candidate is no incident, if it is not. */
export function excuseOf(candidate: Candidate): Pick<Candidate, 'excuse' | 'isRare'> {
  const { rule, episodes, start, end } = candidate;
  const contexts = episodes.map(contextExcuseOf);
  if (contexts.every(Boolean)) return { excuse: contexts[0], isRare: false };
  if (rule.unresolvedAfter > 0 && !(end - start >= rule.unresolvedAfter))
    return { excuse: resolvedExcuseOf(rule.spec), isRare: true };
  const { threshold } = rule.spec;
  const runs = episodes.map(({ episode }) => episode);
  if (threshold && !reachesThreshold(candidate, runs)) {
    return { excuse: `Isolated: it takes ${thresholdText(threshold)} to be an incident.`, isRare: true };
  }
  return { excuse: undefined, isRare: false };
}

/** Excuses an absence on request, with the ripples that it made, if all of that stayed low and has no other cause. */
export function excusePlannedStops(candidates: readonly Candidate[]): void {
  const stops = candidates.filter(({ followsPlannedStop, excuse }) => followsPlannedStop && !excuse);
  const ripples = new Set(stops.flatMap((stop) => [stop, ...consequencesOf(stop)]));
  for (const stop of stops) {
    const chain = [stop, ...consequencesOf(stop)];
    const isHarmless = chain.every(
      ({ severity, isPinned, causes }) =>
        severity === 'low' && !isPinned && causes.every(({ cause }) => ripples.has(cause) && cause.severity === 'low'),
    );
    if (isHarmless) for (const candidate of chain) candidate.excuse = PLANNED_STOP;
  }
}
