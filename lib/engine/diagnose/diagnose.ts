import { compareText } from '../../model/common.ts';
import type { Override } from '../../model/rule.ts';
import type { Omission } from '../../model/summary.ts';
import { overviewOf } from '../cluster/overview.ts';
import { Topology } from '../cluster/topology.ts';
import { byPlace, type LoggedMilestone, type Matches } from '../match/matches.ts';
import type { TimedRule } from '../match/plan.ts';
import { byStart, type Candidate, compareTimes } from './candidate/candidate.ts';
import { absorbRestarts, judgeOutcome, shareRecoveries } from './candidate/outcome.ts';
import { Places } from './candidate/place.ts';
import { judgeSeverities, worseFirst } from './candidate/severity.ts';
import { type Capture, isLeftToChecks, judgeStanding, shareStanding } from './candidate/standing.ts';
import type { Diagnosis, DiagnosisContext } from './detector.ts';
import { explainDeaths } from './explain/deaths.ts';
import { traceDependencies } from './explain/dependencies.ts';
import { linkCauses } from './explain/links.ts';
import { linkNeeds } from './explain/needs.ts';
import { readReasons } from './explain/reasons.ts';
import { excuseOf, excusePlannedStops } from './gather/excuses.ts';
import { foldReplicas } from './gather/fold.ts';
import { mergeEpisodes } from './gather/merge.ts';
import { joinState, withFaults } from './gather/state.ts';
import { incidentOf } from './tell/incident.ts';
import { suppressionsOf } from './tell/suppressions.ts';
import { verdictOf } from './tell/verdict.ts';
import { lowerBackground, lowerJoining, weighAgainstBaseline } from './weigh/background.ts';
import { chainsOf } from './weigh/chains.ts';
import { changedPatterns } from './weigh/comparison.ts';
import { EXCERPT_RECORDS, isMostlyTrouble, weighAtCapture, weighInExcerpt } from './weigh/excerpt.ts';
import { lowerHistory } from './weigh/history.ts';
import { applyOverride, hasExpired, noticesOf } from './weigh/overrides.ts';
import { chooseShown, foldStorms, idsOf, MOST_INCIDENTS, MOST_PER_RULE } from './weigh/selection.ts';

const MOST_CHANGES = 100;

type Rules = ReadonlyMap<string, TimedRule>;

/** What the logs and the objects show, each thing once, with its object and its reason. */
function gather(
  matches: Matches,
  rules: Rules,
  capture: Capture,
  milestones: readonly LoggedMilestone[],
  context: DiagnosisContext,
): Candidate[] {
  const { places } = capture;
  const { redact, records } = context;
  const merged = mergeEpisodes(matches.kept().episodes, places, redact).sort(byStart);
  const isTroubled = capture.logs.length === 1 && isMostlyTrouble(merged, records);
  for (const candidate of merged) {
    judgeOutcome(candidate, milestones);
    Object.assign(candidate, excuseOf(candidate));
    judgeStanding(candidate, capture);
    if (records <= EXCERPT_RECORDS && !places.topology.hasState) weighInExcerpt(candidate, milestones, isTroubled);
    else if (!isLeftToChecks(candidate, places.topology)) weighAtCapture(candidate);
  }
  const joined = joinState(foldReplicas(absorbRestarts(merged), matches, places.topology), { places, rules, redact });
  readReasons(joined, places.topology);
  const complaints = explainDeaths(joined, { places, endings: matches.endings.kept(), redact });
  const traced = withFaults(joined, traceDependencies(joined, complaints, capture), { places, rules, redact });
  // Several callers may now prove to tell of one fault.
  return foldReplicas(traced, matches, places.topology);
}

export function diagnose(
  matches: Matches,
  rules: Rules,
  overrides: readonly Override[],
  context: DiagnosisContext,
): Diagnosis {
  const { baseline, snapshot, asOf, redact } = context;
  const topology = new Topology(snapshot);
  const capture = {
    places: new Places(topology),
    logs: matches.logs.kept().toSorted(byPlace),
    time: snapshot.capturedAt,
  };
  const { milestones } = matches.kept();
  milestones.sort((a, b) => compareTimes(a.milestone.quote.time, b.milestone.quote.time) || byPlace(a.log, b.log));

  const candidates = gather(matches, rules, capture, milestones, context);
  lowerBackground(candidates, topology, milestones);
  lowerJoining(candidates, topology);
  const changes = baseline?.runs ? changedPatterns(context.patterns, baseline) : undefined;
  if (changes) for (const candidate of candidates) weighAgainstBaseline(candidate, changes);

  const notices = noticesOf(overrides, candidates, asOf);
  const inForce = overrides.filter((override) => !hasExpired(override, asOf));
  const wasIncident = new Set(candidates.filter(({ excuse }) => !excuse));
  const unmuted = candidates.filter((candidate) => applyOverride(candidate, inForce) !== 'muted');
  const muted = wasIncident.size - unmuted.filter((candidate) => wasIncident.has(candidate)).length;

  linkCauses(unmuted, capture.places);
  linkNeeds(unmuted);
  shareRecoveries(unmuted);
  shareStanding(unmuted);
  judgeSeverities(unmuted);
  excusePlannedStops(unmuted);
  const real = unmuted.filter(({ excuse }) => !excuse);
  lowerHistory(real, capture, milestones);

  const incidents = foldStorms(real, matches).sort((a, b) => worseFirst(a.severity, b.severity) || byStart(a, b));
  const chains = chainsOf(incidents);
  const ids = idsOf(chooseShown(incidents, chains));
  const unweighed = unweighedOf(matches);
  const cluster = overviewOf(topology, redact);
  const coverage = {
    ...context,
    // Where the state shows every pod, errors of no known kind could not have changed the verdict.
    unjudged: topology.pods.length > 0 ? 0 : unweighed.reduce((sum, { count }) => sum + count, 0),
    muted,
    cluster,
    components: matches.components,
  };
  return {
    verdict: { ...verdictOf(chains, incidents, coverage), rootCause: (chains[0] && ids.get(chains[0].head)) ?? null },
    incidents: [...ids.keys()].map((candidate) => incidentOf(candidate, ids, context)),
    suppressed: suppressionsOf(matches, candidates),
    ...(baseline && changes && { comparison: { runs: baseline.runs, patterns: changes.slice(0, MOST_CHANGES) } }),
    notices,
    omitted: [
      {
        what: 'incidents',
        count: incidents.length - ids.size,
        reason: `The worst ${MOST_INCIDENTS} are listed, and at most ${MOST_PER_RULE} of one rule.`,
      },
      ...unweighed,
      { what: 'process starts and stops', count: matches.droppedMilestones, reason: 'There were too many to keep.' },
      {
        what: 'changed patterns',
        count: (changes?.length ?? 0) - MOST_CHANGES,
        reason: `The gravest ${MOST_CHANGES} are listed.`,
      },
    ].filter(({ count }) => count > 0),
    cluster,
  };
}

/** Matches that there was no room for, and that no incident has counted. */
function unweighedOf({ surplus }: Matches): Omission[] {
  return [...surplus]
    .map(([{ spec }, sums]) => ({
      what: `matches of ${spec.id}`,
      count: [...sums.values()].reduce((sum, { records }) => sum + records, 0),
      reason: 'The rule had too many separate episodes; the largest were kept.',
    }))
    .sort((a, b) => compareText(a.what, b.what));
}
