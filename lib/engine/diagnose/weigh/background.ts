import { MINUTE } from '../../../base/duration.ts';
import { groupBy } from '../../../base/group-by.ts';
import { isJoining } from '../../cluster/checks/nodes.ts';
import type { Topology } from '../../cluster/topology.ts';
import type { LoggedMilestone } from '../../match/matches.ts';
import { patternIdOf } from '../../read/patterns/pattern.ts';
import { UNEXPLAINED_ERROR } from '../../rules/catalogue/unknown.ts';
import type { Candidate } from '../candidate/candidate.ts';
import { isSameObject } from '../candidate/relations.ts';
import { conditionOf } from '../candidate/standing.ts';
import { isDependency } from '../explain/call.ts';
import { contextExcuseOf } from '../gather/excuses.ts';
import type { Change } from './comparison.ts';

// Errors of no known kind, which every healthy cluster also logs.

/** An unknown error that no good run had is an incident from this many records on. */
const NEW_ERROR_COUNT = 3;
const FROM_THE_START = 2 * MINUTE;
const CUT_OFF = { after: 5 * MINUTE, lasting: 2 * MINUTE, count: 20 };

/** An error that good runs have just as often is background; one that they lack matters sooner. */
export function weighAgainstBaseline(candidate: Candidate, changes: readonly Change[]): void {
  const patternKey = candidate.episodes[0]?.episode.patternKey;
  if (candidate.rule.spec.id !== UNEXPLAINED_ERROR || patternKey === undefined) return;
  const change = changes.find(({ id }) => id === patternIdOf(patternKey));
  candidate.isExpected = !change;
  if (change && candidate.count >= NEW_ERROR_COUNT && !candidate.episodes.every(contextExcuseOf)) {
    candidate.excuse = undefined;
    candidate.severity = 'medium';
    candidate.notes.push(change.change === 'new' ? 'No good run had it.' : 'The good runs had it far less often.');
  }
}

/** A caller that had done without these errors, and has had them ever since, is cut off though all may be ready. */
function isCutOff(candidate: Candidate): boolean {
  const { lasts, count, start, end, episodes } = candidate;
  const hadWorked = episodes.every(({ log }) => start - log.start >= CUT_OFF.after);
  return (
    isDependency(candidate) && lasts === true && hadWorked && count >= CUT_OFF.count && end - start >= CUT_OFF.lasting
  );
}

/** Every new node tells that it has no network yet. The checks decide when it has waited too long. */
export function lowerJoining(candidates: readonly Candidate[], topology: Topology): void {
  for (const candidate of candidates) {
    const { rule, object, faults } = candidate;
    const isWaiting = rule.spec.id === 'cni-not-ready' && faults.length === 0 && object?.kind === 'Node';
    if (!isWaiting || !isJoining(topology.node(object.name), topology)) continue;
    candidate.isExpected = true;
    candidate.notes.push('The node has only just joined.');
  }
}

/** Lowers the errors that nothing explains and that break nothing. What the state does show broken is its own incident. */
export function lowerBackground(
  candidates: readonly Candidate[],
  topology: Topology,
  milestones: readonly LoggedMilestone[],
): void {
  const broken = groupBy(
    candidates.filter(({ excuse, faults, outcome }) => !excuse && (faults.length > 0 || outcome === 'fatal')),
    ({ object }) => object?.name,
  );
  const isShown = (candidate: Candidate): boolean =>
    (broken.get(candidate.object?.name) ?? []).some(
      (other) => other !== candidate && isSameObject(other.object, candidate.object),
    );
  for (const candidate of candidates.filter(
    ({ rule, excuse, faults }) => rule.spec.fallback && !excuse && faults.length === 0,
  )) {
    const { rule, reason, start, episodes } = candidate;
    const isOfNoKind = reason === undefined || reason === 'connection-refused';
    if (
      candidate.object &&
      isShown(candidate) &&
      (isOfNoKind || candidate.affects.length === 0) &&
      !/exhausted|read-only/.test(reason ?? '')
    )
      candidate.isExpected = true;
    if (!isOfNoKind) continue;
    if (topology.hasState && conditionOf(candidate, topology) !== 'ailing' && !isCutOff(candidate))
      candidate.isExpected = true;
    const isLifelong = milestones.some(
      ({ milestone, log }) =>
        milestone.kind === 'start' && log === episodes[0]?.log && start - milestone.quote.time <= FROM_THE_START,
    );
    if (rule.spec.id === UNEXPLAINED_ERROR && isLifelong) candidate.isExpected = true;
  }
}
