import { addCount } from '../../base/shortlist.ts';
import type { Retime } from '../read/record-view.ts';
import type { Crowd } from './crowd.ts';
import type { EndedEpisodes } from './ended-episodes.ts';
import { type Episode, goesOnAt, isBeyond, recordsOf, retimeEpisode } from './episode.ts';
import { EpisodeList } from './episode-list.ts';
import { addSurplus, MOST_FAMILIES, retimeSum, type Surplus } from './families.ts';
import { isSeriousAlone } from './threshold.ts';

export type EpisodeKey = string | number;

const MOST_OPEN = 200;
const RESERVED_FOR_VITAL = 50;
const MOST_OF_FAMILY = 20;
const MOST_CLOSED = 100;
const MOST_WAITING = 20_000;
const SWEEP_EVERY = 64;
/** An episode with its quotes takes about as much memory as so many sums. */
const SUMS_PER_EPISODE = 16;

/** Whether it was silent all this while, and for long enough to be over. Subjects that take turns never are. */
function wasSilent(episode: Episode, from: number, to: number): boolean {
  return episode.end < from && !goesOnAt(episode, episode.end + to - from);
}

/**
 * One rule's episodes in one log, in bounded memory. When the table is full, those in it stay, so that they keep their
 * true start and length. A subject that finds no room is only counted, until it proves to be busier than one that did,
 * or outlasts it.
 */
export class OpenEpisodes {
  private readonly surplus = new Map<string, Surplus>();
  private readonly open = new Map<EpisodeKey, Episode>();
  private readonly familySizes = new Map<string, number>();
  private readonly waiting = new Map<EpisodeKey, Surplus & { family: string; doubledAt: number }>();
  private readonly closed = new EpisodeList<{ episode: Episode }>(
    () => (this.hasEnded ? MOST_CLOSED : this.crowd.shareOf(MOST_CLOSED)),
    (family, sum) => this.addSurplus(family, sum),
  );
  private refusals = 0;
  private hasEnded = false;

  constructor(
    private readonly gap: number,
    private readonly crowd: Crowd,
  ) {
    crowd.join(this);
  }

  load(): number {
    return this.open.size + this.closed.size + (this.waiting.size + this.surplus.size) / SUMS_PER_EPISODE;
  }

  get size(): number {
    return this.open.size;
  }

  get(key: EpisodeKey): Episode | undefined {
    return this.open.get(key);
  }

  entries(): Iterable<[EpisodeKey, Episode]> {
    return this.open;
  }

  /** Whether an episode may begin for this key. If not, the match has been counted. */
  makeRoom(key: EpisodeKey, family: string, isVital: boolean, time: number, repeats: number): boolean {
    this.close(key);
    this.crowd.noteArrival();
    if (!this.hasRoom(family, isVital) && this.refusals++ % SWEEP_EVERY === 0) {
      for (const [other, episode] of this.open) if (isBeyond(episode, time)) this.close(other);
    }
    if (this.hasRoom(family, isVital)) return true;

    if (this.waiting.size >= this.crowd.shareOf(MOST_WAITING) && !this.waiting.has(key)) this.thinWaiting(time);
    const sum = this.waiting.get(key) ?? { family, records: 0, start: time, end: time, doubledAt: time };
    this.waiting.set(key, sum);
    const count = sum.records + repeats;
    // Looking for the weakest is slow, so it is done only as the count doubles.
    if (count > 1 && Math.clz32(count) < Math.clz32(sum.records)) {
      const isWeaker = (episode: Episode): boolean =>
        recordsOf(episode) <= count / 2 || wasSilent(episode, sum.doubledAt, time);
      if (this.evict(isWeaker, family)) return true;
      sum.doubledAt = time;
    }
    sum.records = count;
    sum.end = time;
    return false;
  }

  /** Follows a `makeRoom` that found some. */
  add(key: EpisodeKey, episode: Episode): void {
    const earlier = this.waiting.get(key);
    this.waiting.delete(key);
    if (earlier && episode.start - earlier.end <= episode.rule.gap) {
      episode.events += earlier.records;
      episode.start = earlier.start;
      episode.end = earlier.end;
    } else if (earlier) this.addSurplus(earlier.family, earlier);
    this.open.set(key, episode);
    addCount(this.familySizes, episode.family, 1);
  }

  close(key: EpisodeKey): void {
    const episode = this.remove(key);
    if (!episode) return;
    episode.isSerious = isSeriousAlone(episode);
    this.closed.add({ episode });
  }

  remove(key: EpisodeKey): Episode | undefined {
    const episode = this.open.get(key);
    if (!episode) return undefined;
    this.open.delete(key);
    addCount(this.familySizes, episode.family, -1);
    if (this.familySizes.get(episode.family) === 0) this.familySizes.delete(episode.family);
    return episode;
  }

  retime(settle: Retime): void {
    for (const episode of this.open.values()) retimeEpisode(episode, settle);
    for (const { episode } of this.closed.kept()) retimeEpisode(episode, settle);
    for (const sum of [...this.waiting.values(), ...this.surplus.values()]) retimeSum(sum, settle);
  }

  /** The log has had its last record, at about this time. What is still open is in memory already, and gets the full room. */
  end(time: number): EndedEpisodes {
    this.giveUpWaiting(() => true);
    this.crowd.leave(this);
    this.hasEnded = true;
    for (const [key, episode] of this.open) {
      episode.goesOn = goesOnAt(episode, time);
      this.close(key);
    }
    const episodes = this.closed.kept().map(({ episode }) => episode);
    return { episodes, surplus: [...this.surplus] };
  }

  private isFamilyFull(family: string): boolean {
    return (this.familySizes.get(family) ?? 0) >= MOST_OF_FAMILY;
  }

  private hasRoom(family: string, isVital: boolean): boolean {
    return (
      this.open.size < this.crowd.shareOf(MOST_OPEN + (isVital ? RESERVED_FOR_VITAL : 0)) && !this.isFamilyFull(family)
    );
  }

  private evict(isWeaker: (episode: Episode) => boolean, family: string): boolean {
    const isOwnOnly = this.isFamilyFull(family);
    for (const [key, episode] of this.open) {
      if ((isOwnOnly ? episode.family !== family : episode.isVital) || !isWeaker(episode)) continue;
      this.close(key);
      return true;
    }
    return false;
  }

  private addSurplus(family: string, sum: Surplus): void {
    addSurplus(this.surplus, family, sum, this.crowd.shareOf(MOST_FAMILIES));
  }

  /**
   * The older half stays for as long as it may recur, so that subjects which take turns are still seen twice. The
   * newer half goes, so that a flood cannot lock out a later subject.
   */
  private thinWaiting(time: number): void {
    let room = this.waiting.size >> 1;
    this.giveUpWaiting((sum) => time - sum.end > this.gap || room-- <= 0);
  }

  private giveUpWaiting(isGivenUp: (sum: Surplus) => boolean): void {
    for (const [key, sum] of this.waiting) {
      if (!isGivenUp(sum)) continue;
      this.addSurplus(sum.family, sum);
      this.waiting.delete(key);
    }
  }
}
