import type { LogWatcher } from './log.ts';

/** In episodes, each of which takes about 1.4 KB with quotes of the usual length. */
const MOST_LOAD = 20_000;
/** For one rule in one log. The first is more than a log ever keeps. */
const FIRST_CAP = 256;
const LEAST_CAP = 4;

/**
 * The matches of the logs that have ended and wait to be closed. If together they grow too large, all get the same lower
 * cap, so the order in which they came does not matter and a log that holds little loses nothing.
 */
export class Backlog {
  private readonly watchers: LogWatcher[] = [];
  private load = 0;
  private cap = FIRST_CAP;

  add(watcher: LogWatcher): void {
    this.watchers.push(watcher);
    this.load += watcher.thin(this.cap);
    while (this.load > MOST_LOAD && this.cap > LEAST_CAP) {
      this.cap /= 2;
      this.load = this.watchers.reduce((load, each) => load + each.thin(this.cap), 0);
    }
  }
}
