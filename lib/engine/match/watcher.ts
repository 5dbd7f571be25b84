import { addCount } from '../../base/shortlist.ts';
import type { Noise } from '../../model/rule.ts';
import type { Quote, RecordView, Retime } from '../read/record-view.ts';
import { UNCLEAN_RESTART } from '../rules/catalogue/lifecycle.ts';
import { ContainerIds } from './container-ids.ts';
import { retimeEnded } from './ended-episodes.ts';
import { openEpisode } from './episode.ts';
import { LastWords } from './last-words.ts';
import type { LogInfo } from './log.ts';
import type { LogWatcher } from './log-watcher.ts';
import type { Matches } from './matches.ts';
import type { Plan, Step, TimedRule } from './plan.ts';
import { ProcessHistory } from './process-history.ts';
import { RuleTracker, type Tracked } from './rule-tracker.ts';
import { stepsFor } from './steps.ts';
import type { WaitingEpisodes } from './waiting-episodes.ts';

const MOST_COMPONENTS = 10_000;

/** What is known of a log that is still being read. */
class OpenLog {
  readonly history = new ProcessHistory();
  readonly trackers = new Map<TimedRule, RuleTracker>();
  readonly noise = new Map<Noise, { count: number; quote: Quote }>();
  readonly lastWords = new LastWords();
  private readonly ids = new ContainerIds();

  constructor(private readonly matches: Matches) {}

  run(steps: readonly Step[], record: RecordView): void {
    const time = record.lastTime;
    this.history.sawRecord(time);
    let taker: TimedRule | undefined;
    let isExplained = false;
    let isNoise = false;
    let hasExited = false;

    for (const step of steps) {
      if (step.kind === 'noise') {
        if (isExplained || !step.test(record)) continue;
        isExplained = isNoise = true;
        this.countNoise(step.noise, record);
      } else if (step.rule === undefined) {
        const captures = step.test(record);
        if (captures && step.kind === 'naming') this.ids.learn(captures);
        else if (captures) this.noteMilestone(step.kind === 'stop', record);
      } else if (step.kind === 'recovery') {
        const tracker = this.trackers.get(step.rule);
        const captures = step.rule !== taker && tracker?.hasOpenEpisodes() && step.test(record);
        if (captures) tracker?.recover(record, time, captures);
      } else if (step.kind === 'warm-up') {
        const captures = step.test(record);
        if (captures) this.trackerOf(step.rule).noteCreation(time, captures);
      } else {
        const { id, fallback, fatal } = step.rule.spec;
        if (step.rule === taker || isNoise || (fallback && isExplained) || (fatal && hasExited)) continue;
        const captures = step.test(record);
        if (!captures || (id === UNCLEAN_RESTART && !this.history.sawBanner(record))) continue;
        if (!this.trackerOf(step.rule).match(record, time, step.kind, this.ids.resolve(captures))) continue;
        taker = step.rule;
        isExplained = true;
        hasExited ||= fatal === true;
      }
    }
    if (hasExited) this.history.sawExit();
  }

  private countNoise(noise: Noise, record: RecordView): void {
    const counter = this.noise.get(noise);
    if (counter) counter.count++;
    else this.noise.set(noise, { count: 1, quote: record.quote() });
  }

  private noteMilestone(isStop: boolean, record: RecordView): void {
    if (isStop) this.history.sawStop(record);
    else if (this.history.sawStart(record)) {
      for (const tracker of this.trackers.values()) tracker.noteFirstStart(record.time);
    }
  }

  private trackerOf(rule: TimedRule): RuleTracker {
    let tracker = this.trackers.get(rule);
    if (!tracker) {
      tracker = new RuleTracker(rule, this.history, this.matches);
      this.trackers.set(rule, tracker);
    }
    return tracker;
  }
}

function mayReport({ spec }: TimedRule, { component }: LogInfo): boolean {
  return !spec.reportedBy || component === 'unknown' || spec.reportedBy.includes(component);
}

export class Watcher implements LogWatcher {
  private open: OpenLog | undefined;
  private readonly tracked: Tracked[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly matches: Matches,
  ) {}

  observe(record: RecordView, hits: Int32Array, hitCount: number, ordinal: number): void {
    const steps = stepsFor(this.plan, record.level, hits, hitCount);
    this.open ??= new OpenLog(this.matches);
    this.open.lastWords.hear(record, ordinal);
    if (steps.length > 0) this.open.run(steps, record);
  }

  retime(settle: Retime): void {
    if (!this.open) return;
    this.open.history.retime(settle);
    this.open.lastWords.retime(settle);
    for (const { quote } of this.open.noise.values()) quote.time = settle(quote.time);
    for (const tracker of this.open.trackers.values()) tracker.retime(settle);
    for (const tracked of this.tracked) retimeEnded(tracked, settle);
  }

  end(records: number, time: number): void {
    if (!this.open) return;
    this.open.lastWords.end(records);
    for (const tracker of this.open.trackers.values()) this.tracked.push(tracker.end(time));
    this.open.trackers.clear();
  }

  waitIn(waiting: WaitingEpisodes): void {
    waiting.add(this.tracked);
  }

  close(log: LogInfo): void {
    const { open, matches } = this;
    matches.logs.add(log);
    if (matches.components.size < MOST_COMPONENTS) matches.components.add(log.component);
    if (!open) return;
    this.open = undefined;

    const lastWords = open.lastWords.words;
    if (lastWords.length > 0) matches.endings.add({ log, lastWords });
    for (const [noise, { count, quote }] of open.noise) matches.addNoise(noise, count, { quote, log });
    for (const milestone of open.history.milestones) matches.addMilestone({ milestone, log });
    matches.droppedMilestones += open.history.droppedMilestones;
    for (const { rule, episodes, surplus, resolvedInTime } of this.tracked.splice(0)) {
      if (!mayReport(rule, log)) continue;
      for (const episode of episodes) matches.addEpisode({ episode, log });
      matches.addSurplus(rule, log, surplus);
      if (resolvedInTime > 0) addCount(matches.resolvedInTime, rule, resolvedInTime);
    }
    if (log.previous) this.reportBrokenOffRun(open.history, log);
  }

  /** The log of a previous run is known to be over, so one that ends with no stop and no exit broke off. */
  private reportBrokenOffRun(history: ProcessHistory, log: LogInfo): void {
    const rule = this.plan.rules.get(UNCLEAN_RESTART);
    if (!rule || !history.banner || !history.isRunning() || !mayReport(rule, log)) return;
    this.matches.addEpisode({ episode: { ...openEpisode(rule, {}, history.banner, log.end), events: 1 }, log });
  }
}
