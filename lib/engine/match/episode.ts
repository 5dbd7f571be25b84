import { MINUTE, SECOND } from '../../base/duration.ts';
import type { Quote, RecordView, Retime } from '../read/record-view.ts';
import { type Captures, NO_CAPTURES } from '../rules/captures.ts';
import type { TimedRule } from './plan.ts';

/** One log's run of matches for one rule and subject. Its size does not depend on their number. Times may be NaN. */
export interface Episode {
  readonly rule: TimedRule;
  readonly subject: string | undefined;
  /** The component at fault, where the record names it. */
  readonly component: string | undefined;
  /** What its records named, which says whose trouble it is. */
  names: Captures;
  family: string;
  /** It is about a component whose outages explain others', and so is kept before its like. */
  isVital: boolean;
  /** Once it is closed: whether it reaches its rule's threshold by itself. */
  isSerious: boolean;
  /** Its log ended before it did. */
  goesOn: boolean;
  /** The pattern of its first record, for a rule that groups by pattern. */
  readonly patternKey: number;
  /** Its matches were all under the rule's `routineBelow`. */
  readonly routine: boolean;
  /** When its process started, if it began with that. */
  bootedAt: number;
  /** When the thing that it mentions was created, for a rule with a `warmUp`. */
  createdAt: number;
  readonly atShutdown: boolean;
  start: number;
  end: number;
  events: number;
  echoes: number;
  supporting: number;
  /** Its length, with each silence counted for at most the rule's `silenceCredit`. */
  persistence: number;
  longestSilence: number;
  /** The latest times, until as many as the threshold asks have fallen within its window. */
  recent: number[] | undefined;
  filledWindow: boolean;
  worstMs: number;
  readonly first: Quote;
  last: Quote | undefined;
  worst: Quote | undefined;
  support: Quote | undefined;
  recovery: Quote | undefined;
}

export type Opening = Partial<
  Pick<
    Episode,
    | 'subject'
    | 'component'
    | 'names'
    | 'family'
    | 'isVital'
    | 'patternKey'
    | 'routine'
    | 'bootedAt'
    | 'createdAt'
    | 'atShutdown'
  >
>;

export function openEpisode(rule: TimedRule, opening: Opening, first: Quote, time: number): Episode {
  return {
    rule,
    subject: opening.subject,
    component: opening.component,
    names: opening.names ?? NO_CAPTURES,
    family: opening.family ?? '',
    isVital: opening.isVital ?? false,
    isSerious: true,
    goesOn: false,
    patternKey: opening.patternKey ?? 0,
    routine: opening.routine ?? false,
    bootedAt: opening.bootedAt ?? Number.NaN,
    createdAt: opening.createdAt ?? Number.NaN,
    atShutdown: opening.atShutdown ?? false,
    start: time,
    end: time,
    events: 0,
    echoes: 0,
    supporting: 0,
    persistence: 0,
    longestSilence: 0,
    recent: rule.window > 0 ? [] : undefined,
    filledWindow: false,
    worstMs: 0,
    first,
    last: undefined,
    worst: undefined,
    support: undefined,
    recovery: undefined,
  };
}

export function extendEpisode(episode: Episode, record: RecordView, time: number, isEcho: boolean): void {
  const { repeats } = record;
  if (isEcho) episode.echoes += repeats;
  else episode.events += repeats;
  if (repeats > 1) spreadRepeats(episode, record);

  const silence = time - episode.end;
  if (silence > 0) {
    episode.persistence += Math.min(silence, episode.rule.silenceCredit);
    episode.longestSilence = Math.max(episode.longestSilence, silence);
  }
  if (silence > 0 || Number.isNaN(episode.end)) episode.end = time;
  if (time < episode.start || Number.isNaN(episode.start)) episode.start = time;
  if (episode.recent) slideWindow(episode, episode.recent, time);
}

/** An Event gives only its first and last time, so its repeats are taken to be evenly spaced. */
function spreadRepeats(episode: Episode, { firstTime, time, repeats }: RecordView): void {
  const span = time - firstTime;
  if (!(span > 0)) return;
  const pause = span / (repeats - 1);
  const { spec, window, silenceCredit } = episode.rule;
  episode.start = Math.min(episode.start, firstTime);
  episode.persistence = Math.max(episode.persistence, (repeats - 1) * Math.min(pause, silenceCredit));
  episode.longestSilence = Math.max(episode.longestSilence, pause);
  episode.filledWindow ||= pause * ((spec.threshold?.count ?? 1) - 1) <= window;
}

function slideWindow(episode: Episode, recent: number[], time: number): void {
  recent.push(time);
  if (recent.length < (episode.rule.spec.threshold?.count ?? 1)) return;
  if (time - (recent.shift() ?? time) > episode.rule.window) return;
  episode.filledWindow = true;
  episode.recent = undefined;
}

const ROUTINE_GAP = 30 * MINUTE;
const LEAST_STARTUP_GAP = 10 * SECOND;

export function gapOf({ rule, routine }: Episode): number {
  return routine ? ROUTINE_GAP : rule.gap;
}

/**
 * The silence that ends trouble at start-up, so that a fault soon after boot is not dated from the boot. It grows with
 * the episode, as a client's back-off does.
 */
export function startupGapOf(episode: Episode): number {
  return Math.min(gapOf(episode), Math.max(LEAST_STARTUP_GAP, 1.5 * (episode.end - episode.start)));
}

/** Whether a record at this time is too far from the episode to belong to it. */
export function isBeyond(episode: Episode, time: number): boolean {
  if (episode.rule.unresolvedAfter > 0) return false;
  const gap = Number.isNaN(episode.bootedAt) ? gapOf(episode) : startupGapOf(episode);
  return time - episode.end > gap || episode.start - time > gap;
}

export const LEAST_QUIET = 20 * SECOND;

/** The silence that shows a recovery: several times the longest pause that the trouble has already made. */
export function quietAfter(rule: TimedRule, pause: number): number {
  return Math.max(LEAST_QUIET, Math.min(3 * pause, rule.gap));
}

/** Whether its log, at this time, shows no end to it. */
export function goesOnAt(episode: Episode, time: number): boolean {
  const { rule, end, longestSilence } = episode;
  if (isBeyond(episode, time)) return false;
  return rule.spec.persistent === true || rule.unresolvedAfter > 0 || !(time - end >= quietAfter(rule, longestSilence));
}

export function recordsOf({ events, echoes, supporting }: Episode): number {
  return events + echoes + supporting;
}

export function retimeEpisode(episode: Episode, settle: Retime): void {
  episode.start = settle(episode.start);
  episode.end = settle(episode.end);
  episode.bootedAt = settle(episode.bootedAt);
  episode.createdAt = settle(episode.createdAt);
  episode.recent = episode.recent?.map((time) => settle(time));
  for (const quote of [episode.first, episode.last, episode.worst, episode.support, episode.recovery]) {
    if (quote) quote.time = settle(quote.time);
  }
}

/**
 * Which of one rule's episodes to keep when there are too many: those that could be an incident, the vital, the real,
 * the failures that go on, the slowest, the largest, the latest.
 */
export function byWeight(a: Episode, b: Episode): number {
  return (
    Number(b.isSerious) - Number(a.isSerious) ||
    Number(b.isVital) - Number(a.isVital) ||
    Number(isIncidental(a)) - Number(isIncidental(b)) ||
    Number(b.isSerious && b.goesOn) - Number(a.isSerious && a.goesOn) ||
    b.worstMs - a.worstMs ||
    recordsOf(b) - recordsOf(a) ||
    b.first.offset - a.first.offset
  );
}

function isIncidental(episode: Episode): boolean {
  return episode.atShutdown || (!Number.isNaN(episode.bootedAt) && episode.end - episode.start < MINUTE);
}
