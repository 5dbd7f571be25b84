import { formatCount } from '../../../base/format.ts';
import { groupBy, groupByEach } from '../../../base/group-by.ts';
import { distinctRefs, keyOf } from '../../cluster/names.ts';
import type { Topology } from '../../cluster/topology.ts';
import type { Surplus } from '../../match/families.ts';
import type { Matches } from '../../match/matches.ts';
import { byStart, type Candidate, compareTimes } from '../candidate/candidate.ts';
import { joinPlaces } from '../candidate/place.ts';
import { agree } from '../candidate/relations.ts';
import { worstOf } from '../candidate/severity.ts';
import { isLeftToChecks } from '../candidate/standing.ts';

const earlier = (a: number, b: number): number => (compareTimes(a, b) <= 0 ? a : b);
const later = (a: number, b: number): number => (a > b || Number.isNaN(b) ? a : b);

/** Makes the other a part of the candidate: its evidence, its span and its place. */
export function absorb(candidate: Candidate, other: Candidate): void {
  if (other.end > candidate.end && candidate.faults.length === 0) {
    candidate.outcome = other.outcome;
    candidate.outcomeReason = other.outcomeReason;
  }
  candidate.episodes = [...candidate.episodes, ...other.episodes].sort((a, b) =>
    compareTimes(a.episode.start, b.episode.start),
  );
  candidate.reporters = [...new Set([...candidate.reporters, ...other.reporters])].sort();
  candidate.place = joinPlaces([candidate.place, other.place]);
  candidate.affects = distinctRefs([...candidate.affects, ...other.affects]);
  candidate.needs = distinctRefs([...candidate.needs, ...other.needs]);
  candidate.start = earlier(candidate.start, other.start);
  if (!candidate.faults.length || Number.isNaN(candidate.end)) candidate.end = later(candidate.end, other.end);
  candidate.worstMs = Math.max(candidate.worstMs, other.worstMs);
  candidate.quotes.push(...other.quotes);
}

function addUp(candidate: Candidate, { records, start, end }: Surplus): void {
  candidate.count += records;
  candidate.start = earlier(candidate.start, start);
  candidate.end = later(candidate.end, end);
}

/** The same trouble in the pods of one workload, whichever pod it was. */
function foldKeyOf(candidate: Candidate): unknown {
  const { rule, object, excuse, routine, namedSubject, reason } = candidate;
  if (!object || excuse || routine || object.kind === 'Node') return candidate;
  return [rule.spec.id, keyOf(object), reason, rule.spec.kind === 'Pod' || reason ? '' : namedSubject].join('\0');
}

const totalOf = (parts: readonly { count: number }[]): number => parts.reduce((sum, { count }) => sum + count, 0);

/** The runtime tells of one kill twice, for the container and for its pod. */
function countOf(replicas: readonly Candidate[]): number {
  const ofPods = groupBy(replicas, (replica) => replica.place.pods.join() || replica);
  return [...ofPods.values()].reduce((sum, ofPod) => {
    const inContainers = totalOf(ofPod.filter(({ place }) => place.container));
    return sum + Math.max(inContainers, totalOf(ofPod) - inContainers);
  }, 0);
}

type Standing = Pick<Candidate, 'lasts' | 'outcome' | 'outcomeReason'>;

const standingOf = ({ lasts, outcome, outcomeReason }: Candidate): Standing => ({ lasts, outcome, outcomeReason });

/** Of two that stand differently, the one that is less over comes first. */
function byLasting(a: Candidate, b: Candidate): [Candidate, Candidate] {
  return a.lasts === true || b.lasts === false ? [a, b] : [b, a];
}

/** Replicas are over only if all are. Undefined where the first one's standing stays. */
function standingOfReplicas(a: Candidate, b: Candidate, topology: Topology): Standing | undefined {
  if (a.lasts === b.lasts) return undefined;
  const [lasting, other] = byLasting(a, b);
  if (lasting.faults.length > 0) return standingOf(lasting);
  if (isLeftToChecks(lasting, topology)) return undefined;
  // A log that ended sooner says nothing of what came after.
  return standingOf(lasting.episodes.every(({ log }) => log.end < other.end) ? other : lasting);
}

function fold(candidate: Candidate, replica: Candidate, topology: Topology): void {
  if (replica.place.container && !candidate.place.container && replica.namedSubject) {
    Object.assign(candidate, {
      subject: replica.subject,
      namedSubject: replica.namedSubject,
      component: replica.component,
    });
  }
  candidate.severity = worstOf([candidate, replica]);
  candidate.isExpected &&= replica.isExpected;
  candidate.isUnmeasured &&= replica.isUnmeasured;
  const standing = standingOfReplicas(candidate, replica, topology);
  absorb(candidate, replica);
  Object.assign(candidate, standing);
}

/** Candidates by start, in runs with no long silence and of one container each. */
function runsOf(candidates: readonly Candidate[]): [Candidate, ...Candidate[]][] {
  const runs: { replicas: [Candidate, ...Candidate[]]; container: string | undefined; end: number }[] = [];
  for (const candidate of candidates) {
    const { place, start, end, rule } = candidate;
    const run = runs.findLast(({ container }) => agree(container, place.container));
    if (run && !(start - run.end > rule.gap)) {
      run.replicas.push(candidate);
      run.container ??= place.container;
      run.end = later(run.end, end);
    } else runs.push({ replicas: [candidate], container: place.container, end });
  }
  return runs.map(({ replicas }) => replicas);
}

const familiesOf = ({ episodes }: Candidate): string[] => [...new Set(episodes.map(({ episode }) => episode.family))];

/** Gives each incident the matches of its families that there was no room for. */
function claimSurplus(candidates: readonly Candidate[], sums: Map<string, Surplus>): void {
  const members = groupByEach(candidates, familiesOf);
  for (const candidate of candidates.filter(({ excuse }) => !excuse)) {
    const { rule, start, end } = candidate;
    const counts = familiesOf(candidate).flatMap((family) => {
      const sum = sums.get(family);
      // Trouble that comes and goes must not pass for one long spell. Replicas are expected to take turns.
      const isSole = rule.spec.kind === 'Pod' || members.get(family)?.length === 1;
      if (!sum || !isSole || sum.start - end > rule.gap || start - sum.end > rule.gap) return [];
      sums.delete(family);
      addUp(candidate, { ...sum, records: 0 });
      return [{ count: sum.records }];
    });
    const isRetold = rule.spec.killed && candidate.place.owner;
    if (!rule.spec.shared)
      candidate.count += isRetold ? Math.max(0, ...counts.map(({ count }) => count)) : totalOf(counts);
  }
}

/** Folds replicas into their owner, with the matches of those that there was no room for. Candidates are by start. */
export function foldReplicas(candidates: readonly Candidate[], { surplus }: Matches, topology: Topology): Candidate[] {
  const folded = [...groupBy(candidates, foldKeyOf).values()].flatMap(runsOf).map((replicas) => {
    const [first, ...rest] = replicas;
    first.count = countOf(replicas);
    for (const replica of rest) fold(first, replica, topology);
    return first;
  });
  for (const [rule, ofRule] of groupBy(folded, (candidate) => candidate.rule)) {
    const sums = surplus.get(rule);
    if (sums?.size) claimSurplus(ofRule, sums);
  }
  return folded.sort(byStart);
}

/**
 * Makes one incident of a rule's many, where they are too many to list and explain nothing else. Matches that there was
 * no room for belong to the same storm.
 */
export function foldStorm(storm: readonly Candidate[], { surplus }: Matches): Candidate | undefined {
  const [first, ...rest] = storm.toSorted(byStart);
  if (!first) return undefined;
  const sums = [...(surplus.get(first.rule)?.values() ?? [])];
  const objects = storm.flatMap(({ object }) => object ?? []);
  for (const other of rest) {
    first.count += other.count;
    first.severity = worstOf([first, other]);
    if (other.lasts && !first.lasts) Object.assign(first, standingOf(other));
    addUp(first, { ...other, records: 0 });
  }
  for (const sum of sums) addUp(first, sum);
  surplus.delete(first.rule);
  first.affects = distinctRefs([...first.affects, ...objects]);
  if (rest.length + sums.length > 0) {
    first.notes.push(
      `It stands for ${sums.length > 0 ? 'over ' : ''}${formatCount(storm.length)} subjects with the same trouble, which are counted together.`,
    );
  }
  return first;
}
