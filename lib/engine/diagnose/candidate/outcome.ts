import { clockText, MINUTE, millisOf, SECOND } from '../../../base/duration.ts';
import { formatDuration } from '../../../base/format.ts';
import { LEAST_QUIET, quietAfter } from '../../match/episode.ts';
import type { LogInfo } from '../../match/log.ts';
import type { LoggedEpisode, LoggedMilestone } from '../../match/matches.ts';
import { UNCLEAN_RESTART } from '../../rules/catalogue/lifecycle.ts';
import type { Candidate, LogCandidate } from './candidate.ts';

/** How far the clocks of two nodes may differ. */
export const SKEW = 5 * SECOND;
/** After a burst, a repeated Event is sent only every five minutes. */
const EVENTS_QUIET = 6 * MINUTE;
/** Clients back off, so they may go on failing for this long after a server is back. */
const RECONNECT = 30 * SECOND;
/** A planned stop excuses no longer an absence than this. */
export const PLANNED_ABSENCE = 2 * MINUTE;

type Judgement = Pick<Candidate, 'outcome' | 'outcomeReason'>;

function at(time: number): string {
  return Number.isNaN(time) ? '' : ` at ${clockText(time)}`;
}

function nameOf({ component, path }: LogInfo): string {
  return component === 'unknown' ? path.slice(path.lastIndexOf('/') + 1) : component;
}

function successText(log: LogInfo, time: number): string {
  return `${nameOf(log)} logged a success${at(time)}.`;
}

/** Says how a candidate ended, and whether what came just before it makes it expected. Milestones are by time. */
export function judgeOutcome(candidate: LogCandidate, milestones: readonly LoggedMilestone[]): void {
  const { rule, episodes } = candidate;
  if (rule.unresolvedAfter > 0) {
    // The trouble is the wait, which lasts until the success or the end of the log.
    candidate.end = Math.max(...episodes.map(({ episode, log }) => episode.recovery?.time ?? log.end));
  }
  const { fatal, killed } = rule.spec;
  const hasDied = fatal === 'if-last' ? episodes.some(endsItsLog) : fatal || killed;
  const { outcome, outcomeReason } = hasDied
    ? death(candidate, milestones)
    : (loggedSuccess(candidate) ?? comeback(candidate, milestones) ?? silence(candidate, milestones));
  candidate.outcome = outcome;
  candidate.outcomeReason = outcomeReason;
  if (rule.spec.outage) notePlannedStop(candidate, milestones);
  noteWarmUp(candidate);
}

function endsItsLog({ episode, log }: LoggedEpisode): boolean {
  return !(log.end - episode.end > SECOND);
}

/** The same log, or the logs of two runs of one container. */
function isSameProcess(a: LogInfo, b: LogInfo): boolean {
  return (
    a === b || (a.pod !== undefined && a.pod === b.pod && a.namespace === b.namespace && a.container === b.container)
  );
}

function death(candidate: LogCandidate, milestones: readonly LoggedMilestone[]): Judgement {
  if (!candidate.rule.spec.fatal) return { outcome: 'fatal', outcomeReason: 'The process was killed.' };
  const { log, episode } = candidate.episodes.at(-1) ?? candidate.episodes[0];
  const lastOffset = (episode.last ?? episode.first).offset;
  const restart = milestones.find(
    ({ milestone, log: other }) =>
      milestone.kind === 'start' &&
      isSameProcess(log, other) &&
      (other === log ? milestone.quote.offset > lastOffset : milestone.quote.time >= candidate.end),
  );

  if (!restart) return { outcome: 'fatal', outcomeReason: 'The process exited, and no later start was recognised.' };
  candidate.quotes.push({ quote: restart.milestone.quote, log: restart.log, role: 'recovery' });
  return {
    outcome: 'fatal',
    outcomeReason: `The process exited, and started again${at(restart.milestone.quote.time)}.`,
  };
}

function loggedSuccess(candidate: LogCandidate): Judgement | undefined {
  for (const { episode, log } of candidate.episodes.toReversed()) {
    const { recovery } = episode;
    if (!recovery) continue;
    const isAfterLastFailure = Number.isNaN(recovery.time)
      ? recovery.offset > (episode.last ?? episode.first).offset
      : recovery.time >= candidate.end - (log.end - candidate.end > SKEW || candidate.episodes.length > 1 ? SKEW : 0);
    if (!isAfterLastFailure) continue;
    candidate.quotes.push({ quote: recovery, log, role: 'recovery' });
    return { outcome: 'recovered', outcomeReason: successText(log, recovery.time) };
  }
  return undefined;
}

function comeback(candidate: LogCandidate, milestones: readonly LoggedMilestone[]): Judgement | undefined {
  if (!candidate.rule.spec.outage) return undefined;
  const start = milestones.findLast(
    ({ milestone: { kind, quote }, log }) =>
      kind === 'start' &&
      log.component === candidate.component &&
      quote.time > candidate.start &&
      Math.abs(quote.time - candidate.end) <= RECONNECT,
  );
  // A process that starts and at once falls silent again has not come back.
  if (!start || start.log.end < candidate.end - RECONNECT / 2) return undefined;
  candidate.quotes.push({ quote: start.milestone.quote, log: start.log, role: 'recovery' });
  return {
    outcome: 'recovered',
    outcomeReason: `${candidate.component} started again${at(start.milestone.quote.time)}.`,
  };
}

function silence({ episodes, rule, end, count }: LogCandidate, milestones: readonly LoggedMilestone[]): Judgement {
  if (Number.isNaN(end)) return { outcome: 'unknown', outcomeReason: 'The log has no times.' };
  const { log } = episodes.reduce((longest, logged) => (logged.log.end > longest.log.end ? logged : longest));
  const quiet = log.end - end;
  if (rule.spec.persistent && !(count > 1 && quiet < LEAST_QUIET)) {
    return { outcome: 'unknown', outcomeReason: 'It does not pass by itself, and no repair was logged.' };
  }
  const pause = Math.max(...episodes.map(({ episode }) => episode.longestSilence));
  if (quiet >= Math.max(log.isEvents ? EVENTS_QUIET : 0, quietAfter(rule, pause))) {
    return {
      outcome: 'recovered',
      outcomeReason: `${nameOf(log)} logged for ${formatDuration(quiet)} more with no repeat.`,
    };
  }
  if (count === 1 && rule.unresolvedAfter === 0) {
    return { outcome: 'unknown', outcomeReason: 'It happened once, and the log ends too soon after to tell.' };
  }
  // Some programs log only trouble. If that had gone on they would have said so again, while other logs went on.
  const witness = milestones.find(({ log: other }) => other.start <= end && other.end - end >= rule.gap + MINUTE)?.log;
  if (witness && rule.unresolvedAfter === 0) {
    return {
      outcome: 'unknown',
      outcomeReason: `${nameOf(log)}'s log ends with it, while ${witness.component}'s goes on for ${formatDuration(witness.end - end)}.`,
    };
  }
  return { outcome: 'ongoing', outcomeReason: `It was still happening when ${nameOf(log)}'s log ended.` };
}

function notePlannedStop(candidate: LogCandidate, milestones: readonly LoggedMilestone[]): void {
  const stop = milestones.findLast(
    ({ milestone: { kind, quote }, log }) =>
      kind === 'stop' &&
      log.component === candidate.component &&
      quote.time <= candidate.start + SKEW &&
      quote.time >= candidate.start - PLANNED_ABSENCE,
  );
  if (!stop) return;
  const wasBack = milestones.some(
    ({ milestone: { kind, quote }, log }) =>
      kind === 'start' &&
      isSameProcess(log, stop.log) &&
      quote.time > stop.milestone.quote.time &&
      quote.time < candidate.start - SKEW,
  );
  if (wasBack) return;
  candidate.quotes.push({ quote: stop.milestone.quote, log: stop.log, role: 'supporting' });
  candidate.notes.push(`${candidate.component} had been asked to stop${at(stop.milestone.quote.time)}.`);
  candidate.followsPlannedStop = candidate.end - candidate.start <= PLANNED_ABSENCE;
  candidate.isExpected ||= candidate.followsPlannedStop;
}

function noteWarmUp(candidate: LogCandidate): void {
  const { warmUp } = candidate.rule.spec;
  const createdAt = candidate.episodes.map(({ episode }) => episode.createdAt).find(Number.isFinite) ?? Number.NaN;
  if (!warmUp || candidate.outcome === 'ongoing' || !(candidate.end - createdAt <= millisOf(warmUp.lasting))) return;
  candidate.isExpected = true;
  candidate.notes.push(`Its target had only just been created,${at(createdAt)}.`);
}

/** A restart with no shutdown that ends an outage is that outage's evidence, and no incident of its own. */
export function absorbRestarts(candidates: readonly Candidate[]): Candidate[] {
  const outages = candidates.filter(({ rule, excuse }) => rule.spec.outage && !excuse);
  return candidates.filter((restart) => {
    if (restart.rule.spec.id !== UNCLEAN_RESTART) return true;
    const explained = outages.filter(
      ({ component, start, end }) =>
        component === restart.component && restart.start >= start - RECONNECT && restart.start <= end + RECONNECT,
    );
    for (const outage of explained) {
      outage.notes.push(
        `${restart.component} logged no shutdown before it started again, so it was killed or crashed.`,
      );
    }
    return explained.length === 0;
  });
}

/** A component that is well again may log nothing. A success logged for one of its effects then speaks for it. */
export function shareRecoveries(candidates: readonly Candidate[]): void {
  for (const cause of candidates) {
    if (cause.outcome === 'recovered' || cause.outcome === 'fatal' || cause.faults.length > 0) continue;
    const success = cause.effects
      .filter(({ outcome }) => outcome === 'recovered')
      .flatMap(({ quotes }) => quotes)
      .find(({ role, quote }) => role === 'recovery' && quote.time > cause.end + SKEW);
    if (!success) continue;
    cause.quotes.push(success);
    cause.outcome = 'recovered';
    cause.lasts = false;
    cause.outcomeReason = successText(success.log, success.quote.time);
  }
}
