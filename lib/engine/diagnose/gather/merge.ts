import { groupBy } from '../../../base/group-by.ts';
import { keyOf } from '../../cluster/names.ts';
import { gapOf, startupGapOf } from '../../match/episode.ts';
import { byPlace, type LoggedEpisode } from '../../match/matches.ts';
import { DEPENDENCIES } from '../../rules/catalogue/dependencies.ts';
import { compareTimes, type LogCandidate, newCandidate } from '../candidate/candidate.ts';
import { SKEW } from '../candidate/outcome.ts';
import { joinPlaces, type Places } from '../candidate/place.ts';
import { agree } from '../candidate/relations.ts';
import { addressOf } from './complaints.ts';
import { contextExcuseOf } from './excuses.ts';

type Episodes = [LoggedEpisode, ...LoggedEpisode[]];
type Redact = (text: string) => string;

const MOST_SUBJECT_CHARS = 160;

/** Joins what several logs, or several runs in one log, say about the same fault. */
export function mergeEpisodes(episodes: readonly LoggedEpisode[], places: Places, redact: Redact): LogCandidate[] {
  const sorted = episodes.toSorted(
    (a, b) =>
      compareTimes(a.episode.start, b.episode.start) ||
      byPlace(a.log, b.log) ||
      a.episode.first.offset - b.episode.first.offset,
  );
  const ordered = withoutCopies(sorted);
  const kills = ordered.filter(({ episode }) => episode.rule.spec.killed && episode.component !== undefined);
  return [...groupBy(ordered, (logged) => faultKeyOf(namerOf(logged, kills) ?? logged, places)).values()]
    .flatMap(splitAtSilences)
    .map((together) => candidateOf(together, places, redact));
}

/** The same records under two paths, as when a collector saves a log twice, are one witness. */
function withoutCopies(episodes: readonly LoggedEpisode[]): LoggedEpisode[] {
  const simultaneous = groupBy(episodes, ({ episode: { rule, first, end, events, echoes } }) =>
    [rule.spec.id, first.time, end, events, echoes].join('\0'),
  );
  // A quote is decoded only when it is read, which most never are.
  const alike = [...simultaneous.values()]
    .filter((same) => same.length > 1)
    .flatMap((same) => [...groupBy(same, ({ episode }) => episode.first.text.redacted()).values()]);
  const isCopy = ({ log }: LoggedEpisode, { log: other }: LoggedEpisode): boolean =>
    log !== other && agree(log.pod, other.pod) && agree(log.namespace, other.namespace) && agree(log.node, other.node);
  const copies = new Set(
    alike.flatMap((same) => {
      const [original = same[0], ...rest] = same.toSorted((a, b) => Number(!a.log.pod) - Number(!b.log.pod));
      return rest.filter((logged) => isCopy(logged, original));
    }),
  );
  return episodes.filter((logged) => !copies.has(logged));
}

/** The runtime tells of a kill by a container's id. Another log of that node may name the program at the same moment. */
function namerOf({ episode, log }: LoggedEpisode, kills: readonly LoggedEpisode[]): LoggedEpisode | undefined {
  if (!episode.rule.spec.killed || episode.component !== undefined || episode.names.name) return undefined;
  return kills.find(
    (kill) =>
      kill.episode.rule === episode.rule &&
      kill.log !== log &&
      agree(kill.log.node, log.node) &&
      episode.start >= kill.episode.start - SKEW &&
      episode.start <= kill.episode.end + SKEW,
  );
}

function componentOf({ episode, log }: LoggedEpisode): string {
  return episode.rule.spec.component ?? episode.component ?? log.component;
}

/** The subject of an episode that names none. */
function placeOf(logged: LoggedEpisode): string {
  const { subject, component, groupBy: grouping } = logged.episode.rule.spec;
  const { namespace, pod, node } = logged.log;
  if (grouping === 'node') return logged.episode.names.node ?? node ?? componentOf(logged);
  const fixed = subject ?? component;
  if (fixed) return fixed;
  if (pod) return namespace ? `${namespace}/${pod}` : pod;
  return node ? `${componentOf(logged)} on ${node}` : componentOf(logged);
}

/** What makes two episodes of one rule and subject different faults all the same. */
function ownerKeyOf(logged: LoggedEpisode, places: Places): string {
  const { spec } = logged.episode.rule;
  const { owner, nodes } = places.ofEpisode(logged);
  // A program of the same name on another node is another process.
  if (spec.killed && !owner) return nodes.join();
  // So are two that say the same words, or call the same address.
  const isOwn = spec.groupBy === 'pattern' || DEPENDENCIES.includes(spec);
  return isOwn ? `${componentOf(logged)} ${owner ? keyOf(owner) : spec.fatal && nodes.join()}` : '';
}

function faultKeyOf(logged: LoggedEpisode, places: Places): string {
  const { rule, subject, routine, start } = logged.episode;
  return [rule.spec.id, routine, ownerKeyOf(logged, places), subject ?? placeOf(logged), Number.isNaN(start)].join(
    '\0',
  );
}

function splitAtSilences(episodes: Episodes): Episodes[] {
  const groups: Episodes[] = [];
  let reach = Number.NEGATIVE_INFINITY;
  let isRealSoFar = false;
  for (const logged of episodes) {
    const { episode } = logged;
    const current = groups.at(-1);
    if (current && !(episode.start > reach)) current.push(logged);
    else {
      groups.push([logged]);
      isRealSoFar = false;
    }
    isRealSoFar ||= contextExcuseOf(logged) === undefined;
    reach = Math.max(reach, episode.end + (isRealSoFar ? gapOf(episode) : startupGapOf(episode)));
  }
  return groups;
}

function countOf(episodes: Episodes): number {
  const kind = episodes.some(({ episode }) => episode.events > 0) ? 'events' : 'echoes';
  const byLog = [...groupBy(episodes, ({ log }) => log).values()].map((ofLog) =>
    ofLog.reduce((sum, { episode }) => sum + episode[kind], 0),
  );
  return episodes[0].episode.rule.spec.shared ? Math.max(...byLog) : byLog.reduce((sum, count) => sum + count);
}

function candidateOf(episodes: Episodes, places: Places, redact: Redact): LogCandidate {
  const [first] = episodes;
  const { rule, routine, start } = first.episode;
  const naming = episodes.find(({ episode }) => episode.component !== undefined) ?? first;
  const { subject } = naming.episode;
  const safe = (text: string): string => redact(text).slice(0, MOST_SUBJECT_CHARS);
  const namedSubject = subject === undefined ? undefined : safe(subject);
  const all = episodes.map((logged) => places.ofEpisode(logged));
  const owners = new Set(all.map(({ owner }) => owner && keyOf(owner)).filter(Boolean));
  // Several workloads that log the same fault, such as an expired certificate, are not each at fault.
  const place = joinPlaces(owners.size > 1 && rule.spec.kind !== 'Pod' ? [] : all);
  const component = componentOf(naming);
  const nameOf = (name: string, { owner } = place): string => (name === 'unknown' ? (owner?.name ?? name) : name);
  const candidate = newCandidate({
    rule,
    routine,
    namedSubject,
    subject: namedSubject ?? safe(nameOf(placeOf(first))),
    component: safe(nameOf(component)),
    reporters: [...new Set(episodes.map(({ log }) => safe(nameOf(log.component, places.ofLog(log)))))].sort(),
    place,
    object: places.objectOf(naming, place),
    address: episodes.map(({ episode }) => addressOf(episode.names)).find(Boolean),
    start,
    end: Math.max(...episodes.map(({ episode }) => episode.end)),
    count: countOf(episodes),
    worstMs: Math.max(...episodes.map(({ episode }) => episode.worstMs)),
    isExpected: routine,
  });
  return { ...candidate, episodes };
}
