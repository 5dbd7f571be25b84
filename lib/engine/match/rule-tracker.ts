import type { RecordView, Retime } from '../read/record-view.ts';
import { type Captures, capturesOf, subjectOf } from '../rules/captures.ts';
import { MATCHED_CHARS } from '../rules/matcher.ts';
import type { EndedEpisodes } from './ended-episodes.ts';
import { type Episode, extendEpisode, isBeyond, openEpisode, recordsOf } from './episode.ts';
import { familyOf } from './families.ts';
import type { Matches } from './matches.ts';
import { OpenEpisodes } from './open-episodes.ts';
import type { Role, TimedRule } from './plan.ts';
import { BOOT_MS, type ProcessHistory } from './process-history.ts';

const MOST_CREATIONS = 32;
const MOST_SUBJECT_CHARS = 400;
/** An echo this close behind an event is of that event, whatever subject it names. */
const ECHO_MS = 100;
const AMID_MS = 10_000;
/** Stands in for the subject in the key of routine matches, which form episodes of their own. */
const ROUTINE = '\0';

function shortNames(captures: Captures): Captures {
  for (const key in captures) {
    const value = captures[key as keyof Captures];
    if (typeof value === 'string' && value.length > MOST_SUBJECT_CHARS)
      return capturesOf((group) => (group === 'took' ? undefined : captures[group]?.slice(0, MOST_SUBJECT_CHARS)));
  }
  return captures;
}

export interface Tracked extends EndedEpisodes {
  rule: TimedRule;
  /** Records whose recovery came within the rule's `unresolvedAfter`. */
  resolvedInTime: number;
}

/** Folds one rule's matches in one log into episodes. */
export class RuleTracker {
  private resolvedInTime = 0;
  private readonly open: OpenEpisodes;
  private latest: Episode | undefined;
  /** The latest few, in a ring. */
  private readonly creations: { name: string; time: number }[] = [];
  private created = 0;

  constructor(
    readonly rule: TimedRule,
    private readonly history: ProcessHistory,
    private readonly archive: Pick<Matches, 'blamed' | 'crowd'>,
  ) {
    this.open = new OpenEpisodes(rule.gap, archive.crowd);
  }

  /** Returns whether the record was taken: a supporting one needs an episode to join. */
  match(record: RecordView, time: number, role: Role, captures: Captures): boolean {
    const { tookMs = Number.NaN } = captures;
    const routine = tookMs < this.rule.routineBelow;
    // A rule that blames something else, such as a registry, names a pod only to say whose trouble it is.
    const { spec } = this.rule;
    const isPodAside = spec.kind === 'Pod' && spec.subject !== undefined && spec.component !== undefined;
    const subject = (isPodAside ? captures.subject : subjectOf(captures))?.slice(0, MOST_SUBJECT_CHARS);
    if (routine && this.joinsSeriousEpisode(subject, time)) return true;

    const byPattern = subject === undefined && this.rule.spec.groupBy === 'pattern';
    const key = byPattern ? record.patternKey : routine ? ROUTINE + (subject ?? '') : (subject ?? '');
    let episode = this.episodeFor(key, role, time);
    if (role === 'supporting') {
      if (!episode) return false;
      episode.supporting++;
      episode.support ??= record.quote();
      return true;
    }
    if (!episode) {
      const { harmlessAtStartup, harmlessAtShutdown, kind } = this.rule.spec;
      const family = byPattern || routine ? String(key) : familyOf(kind === 'Pod', captures, subject);
      const component = captures.component ?? captures.container;
      const isVital = component !== undefined && this.archive.blamed.has(component);
      if (!this.open.makeRoom(key, family, isVital, time, record.repeats)) return true;
      const names = shortNames(captures);
      const opening = {
        subject: byPattern ? record.template().redacted() : subject,
        component: names.component ?? names.container,
        names,
        family,
        isVital,
        patternKey: byPattern ? record.patternKey : 0,
        routine,
        bootedAt: harmlessAtStartup ? this.history.bootBefore(time) : Number.NaN,
        createdAt: this.creationMentionedBy(record),
        atShutdown: harmlessAtShutdown === true && this.history.isStopping(time),
      };
      episode = openEpisode(this.rule, opening, record.quote(), time);
      this.open.add(key, episode);
    }
    if (captures.name && !episode.names.name) episode.names = shortNames(captures);
    extendEpisode(episode, record, time, role === 'echo');
    const { first } = episode;
    if (record.offset !== first.offset || record.line !== first.line)
      episode.last = record.quote(episode.last === episode.worst ? undefined : episode.last);
    if (tookMs > episode.worstMs) {
      episode.worstMs = tookMs;
      episode.worst = episode.last ?? first;
    }
    this.latest = episode;
    return true;
  }

  hasOpenEpisodes(): boolean {
    return this.open.size > 0;
  }

  /** A success may name its subject in full, by its last part, or not at all. */
  recover(record: RecordView, time: number, captures: Captures): void {
    const subject = subjectOf(captures);
    const lastPart = `/${subject}`;
    for (const [key, episode] of this.open.entries()) {
      const isNamed = episode.subject === subject || episode.subject?.endsWith(lastPart);
      if (subject !== undefined && !isNamed) continue;
      const { unresolvedAfter } = this.rule;
      if (unresolvedAfter > 0 && !(time - episode.start >= unresolvedAfter)) {
        this.resolvedInTime += recordsOf(episode);
        this.open.remove(key);
        if (this.latest === episode) this.latest = undefined;
        continue;
      }
      const lastFailure = episode.last ?? episode.first;
      if (!episode.recovery || episode.recovery.offset < lastFailure.offset)
        episode.recovery = record.quote(episode.recovery);
      if (unresolvedAfter > 0) this.open.close(key);
    }
  }

  noteCreation(time: number, { name }: Captures): void {
    if (name) this.creations[this.created++ % MOST_CREATIONS] = { name, time };
  }

  /** A process can log its first errors just before the line that says it is starting. */
  noteFirstStart(time: number): void {
    if (!this.rule.spec.harmlessAtStartup) return;
    for (const [, episode] of this.open.entries()) if (time - episode.start <= BOOT_MS) episode.bootedAt = time;
  }

  retime(settle: Retime): void {
    this.open.retime(settle);
    for (const creation of this.creations) creation.time = settle(creation.time);
  }

  end(time: number): Tracked {
    const { episodes, surplus } = this.open.end(time);
    return { rule: this.rule, episodes, surplus, resolvedInTime: this.resolvedInTime };
  }

  private episodeFor(key: string | number, role: Role, time: number): Episode | undefined {
    const { latest } = this;
    const isOfAnother = typeof key === 'string' && key.includes('/') && latest?.names.name && latest.subject !== key;
    if (role === 'echo' && latest?.events && !isOfAnother && Math.abs(time - latest.end) <= ECHO_MS) return latest;
    const episode = key === '' && role !== 'event' ? latest : this.open.get(key);
    return episode && !isBeyond(episode, time) ? episode : undefined;
  }

  /** A routine match amid serious ones is counted with them, but does not prolong their episode. */
  private joinsSeriousEpisode(subject: string | undefined, time: number): boolean {
    const serious = this.open.get(subject ?? '');
    if (!serious || !(Math.abs(time - serious.end) <= AMID_MS)) return false;
    serious.events++;
    return true;
  }

  private creationMentionedBy(record: RecordView): number {
    if (this.creations.length === 0) return Number.NaN;
    return record.text().ask((text) => {
      const hosts = new Set(text.slice(0, MATCHED_CHARS).match(/(?<=\/\/)[\w-]+|(?<=")[\w-]+(?=")/g));
      const times = this.creations.filter(({ name }) => hosts.has(name)).map(({ time }) => time);
      return times.length > 0 ? Math.max(...times) : Number.NaN;
    });
  }
}
