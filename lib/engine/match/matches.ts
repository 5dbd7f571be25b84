import { Shortlist } from '../../base/shortlist.ts';
import { compareText } from '../../model/common.ts';
import type { Noise } from '../../model/rule.ts';
import type { Quote } from '../read/record-view.ts';
import { Crowd } from './crowd.ts';
import type { Episode } from './episode.ts';
import { EpisodeList } from './episode-list.ts';
import { addSurplus, familyAcrossLogs, type Surplus } from './families.ts';
import type { LastWord } from './last-words.ts';
import type { LogInfo } from './log.ts';
import type { TimedRule } from './plan.ts';
import type { Milestone } from './process-history.ts';

/** An episode, with the log that it is from. */
export interface LoggedEpisode {
  episode: Episode;
  log: LogInfo;
}

export interface LoggedMilestone {
  milestone: Milestone;
  log: LogInfo;
}

export interface LoggedQuote {
  quote: Quote;
  log: LogInfo;
}

/** How a log ends. */
export interface Ending {
  log: LogInfo;
  lastWords: readonly LastWord[];
}

const MOST_EPISODES_PER_RULE = 300;
const MOST_MILESTONES = 1000;
const MOST_LOGS = 5000;
const MOST_ENDINGS = 500;

export function byPlace(a: LogInfo, b: LogInfo): number {
  return compareText(a.path, b.path) || compareText(a.section ?? '', b.section ?? '');
}

/** The logs of earlier runs, and then those that end with their complaint, are likeliest to tell of a death. */
function byFinality(a: Ending, b: Ending): number {
  const distanceOf = ({ lastWords }: Ending): number => lastWords[0]?.distance ?? 0;
  return (
    Number(b.log.previous ?? 0) - Number(a.log.previous ?? 0) || distanceOf(a) - distanceOf(b) || byPlace(a.log, b.log)
  );
}

/** What the logs of one archive have yielded, in bounded memory. */
export class Matches {
  readonly noise = new Map<Noise, { count: number; example: LoggedQuote }>();
  readonly resolvedInTime = new Map<TimedRule, number>();
  /** By rule and family. */
  readonly surplus = new Map<TimedRule, Map<string, Surplus>>();
  /** Of every log, also of those that there was no room for. */
  readonly components = new Set<string>();
  readonly logs = new Shortlist<LogInfo>(MOST_LOGS, (a, b) => b.records - a.records || byPlace(a, b), ignore);
  readonly endings = new Shortlist<Ending>(MOST_ENDINGS, byFinality, ignore);
  readonly crowd = new Crowd();
  droppedMilestones = 0;
  private readonly episodes = new Map<TimedRule, EpisodeList<LoggedEpisode>>();
  private readonly milestones: Shortlist<LoggedMilestone>;

  /** What tells of the `blamed` components, whose outages explain others', is the last to be dropped. */
  constructor(readonly blamed: ReadonlySet<string | undefined>) {
    this.milestones = new Shortlist(
      MOST_MILESTONES,
      (a, b) =>
        Number(blamed.has(b.log.component)) - Number(blamed.has(a.log.component)) ||
        byPlace(a.log, b.log) ||
        a.milestone.quote.offset - b.milestone.quote.offset,
      () => this.droppedMilestones++,
    );
  }

  addEpisode(logged: LoggedEpisode): void {
    const { episode, log } = logged;
    const { rule } = episode;
    episode.family = familyAcrossLogs(episode.family, rule, log);
    // An earlier run's trouble ended with that run.
    episode.goesOn &&= !log.previous;
    episode.isVital = this.blamed.has(episode.component ?? log.component);
    let episodes = this.episodes.get(rule);
    if (!episodes) {
      const surplus = this.surplusOf(rule);
      episodes = new EpisodeList<LoggedEpisode>(
        () => MOST_EPISODES_PER_RULE,
        (family, sum) => addSurplus(surplus, family, sum),
        ({ log }) => log.path,
      );
      this.episodes.set(rule, episodes);
    }
    episodes.add(logged);
  }

  addSurplus(rule: TimedRule, log: LogInfo, byFamily: Iterable<[string, Surplus]>): void {
    for (const [family, sum] of byFamily) addSurplus(this.surplusOf(rule), familyAcrossLogs(family, rule, log), sum);
  }

  addMilestone(milestone: LoggedMilestone): void {
    this.milestones.add(milestone);
  }

  addNoise(noise: Noise, count: number, example: LoggedQuote): void {
    const sum = this.noise.get(noise) ?? { count: 0, example };
    sum.count += count;
    if (byPlace(example.log, sum.example.log) < 0) sum.example = example;
    this.noise.set(noise, sum);
  }

  kept(): { episodes: LoggedEpisode[]; milestones: LoggedMilestone[] } {
    return {
      episodes: [...this.episodes.values()].flatMap((list) => list.kept()),
      milestones: [...this.milestones.kept()],
    };
  }

  private surplusOf(rule: TimedRule): Map<string, Surplus> {
    const surplus = this.surplus.get(rule) ?? new Map<string, Surplus>();
    this.surplus.set(rule, surplus);
    return surplus;
  }
}

function ignore(): void {}
