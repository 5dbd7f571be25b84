import { WaitingEpisodes } from '../match/waiting-episodes.ts';
import { Copies } from './copies.ts';
import type { EndedLog } from './log-analysis.ts';
import { Years } from './years.ts';
import { Zones } from './zones.ts';

/**
 * Logs wait until they hold about this many table entries, which is some thousand logs. An archive that has more then
 * goes on in small batches, whose garbage dies young.
 */
const MOST_WAITING_ENTRIES = 100_000;
const BATCH_ENTRIES = 2000;
const ENTRIES_PER_LOG = 30;

export interface LogOutcomes {
  /** `offsetMs` is the zone that its neighbours showed, if it states none. */
  settled(log: EndedLog, offsetMs?: number): void;
  copied(log: EndedLog, original: string): void;
}

/** Holds back each log that needs a neighbour's year or zone, or that may turn out to be a second copy. */
export class WaitingLogs {
  readonly zones = new Zones();
  readonly copies = new Copies();
  private readonly years: Years;
  private logs: EndedLog[] = [];
  private episodes = new WaitingEpisodes();
  private room = MOST_WAITING_ENTRIES;

  constructor(
    uploadedAt: number,
    private readonly needsZones: boolean,
    private readonly outcomes: LogOutcomes,
  ) {
    this.years = new Years(uploadedAt);
  }

  add(log: EndedLog): void {
    const { tally, origin, watcher } = log.analysis;
    const { provisional, lacksZone, shownOffset } = log.clock;
    if (!provisional && !Number.isNaN(tally.end)) this.years.noteDated(tally.end);
    if (!provisional && !lacksZone) this.zones.noteZoned(tally.end, shownOffset);
    if (provisional || lacksZone || origin.placement.mayHaveTwin) {
      this.logs.push(log);
      watcher?.waitIn(this.episodes);
      this.room -= ENTRIES_PER_LOG + tally.patterns.counts.size + tally.volume.size;
      if (this.room < 0) this.release();
    } else this.outcomes.settled(log);
  }

  /** The latest time that the cluster's objects show, or NaN, is the last hint. */
  end(latestOfState: number): void {
    if (!Number.isNaN(latestOfState)) this.years.noteDated(latestOfState);
    this.zones.noteZoned(latestOfState);
    this.release();
  }

  private release(): void {
    const originals = this.copies.originalsOf(this.logs.map(({ analysis }) => analysis));
    const counted = this.logs.filter(({ analysis }) => !originals.has(analysis));
    for (const log of counted) if (log.clock.provisional) log.analysis.retime(this.years.settle(log));
    const offsets = this.zones.offsetsOf(this.needsZones ? counted.filter(({ clock }) => clock.lacksZone) : []);
    for (const log of this.logs) {
      const original = originals.get(log.analysis);
      if (original === undefined) this.outcomes.settled(log, offsets.get(log));
      else this.outcomes.copied(log, original);
    }
    this.logs = [];
    this.episodes = new WaitingEpisodes();
    this.room = BATCH_ENTRIES;
  }
}
