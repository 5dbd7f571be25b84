import { type EndedEpisodes, thinSerious, thinSlight } from './ended-episodes.ts';
import type { TimedRule } from './plan.ts';
import type { Tracked } from './rule-tracker.ts';

/** In episodes, each of which takes about 1.4 KB. It is ten times what a rule keeps in the end. */
const MOST_LOAD = 3000;
/** For one log. The first is more than a log ever keeps. */
const FIRST_CAP = 256;
const LEAST_CAP = 2;

/** If its logs together hold too much, all get the same lower cap, so that one which holds little loses nothing. */
class Allowance {
  private readonly logs: EndedEpisodes[] = [];
  private load = 0;
  private cap = FIRST_CAP;

  /** `thin` returns the load that is left. */
  constructor(private readonly thin: (ended: EndedEpisodes, cap: number) => number) {}

  add(ended: EndedEpisodes): void {
    this.logs.push(ended);
    this.load += this.thin(ended, this.cap);
    while (this.load > MOST_LOAD && this.cap > LEAST_CAP) {
      this.cap /= 2;
      this.load = this.logs.reduce((load, log) => load + this.thin(log, this.cap), 0);
    }
  }
}

/**
 * Bounds the matches of the logs that have ended and wait to be closed. Each rule has one allowance for its serious
 * episodes and one for the rest, so a flood costs only its own kind.
 */
export class WaitingEpisodes {
  private readonly byRule = new Map<TimedRule, Allowance[]>();

  add(ofLog: readonly Tracked[]): void {
    for (const tracked of ofLog) {
      const allowances = this.byRule.get(tracked.rule) ?? [new Allowance(thinSerious), new Allowance(thinSlight)];
      this.byRule.set(tracked.rule, allowances);
      for (const allowance of allowances) allowance.add(tracked);
    }
  }
}
