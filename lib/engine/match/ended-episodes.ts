import type { Retime } from '../read/record-view.ts';
import { type Episode, retimeEpisode } from './episode.ts';
import { EpisodeList } from './episode-list.ts';
import { addSurplus, poolSmallest, retimeSum, type Surplus } from './families.ts';

/** An episode with its quotes takes about as much memory as so many sums with their names. */
const SUMS_PER_EPISODE = 4;

/** All that is left of one rule's tables once their log has ended. Thousands of logs may wait so. */
export interface EndedEpisodes {
  episodes: readonly Episode[];
  surplus: [family: string, sum: Surplus][];
}

export function retimeEnded({ episodes, surplus }: EndedEpisodes, settle: Retime): void {
  for (const episode of episodes) retimeEpisode(episode, settle);
  for (const [, sum] of surplus) retimeSum(sum, settle);
}

/** Keeps the weightiest of its serious episodes, or of the others, and counts the rest. Returns how many it kept. */
function thin(ended: EndedEpisodes, isSerious: boolean, cap: number): number {
  const own = ended.episodes.filter((episode) => episode.isSerious === isSerious);
  if (own.length <= cap) return own.length;
  const surplus = new Map(ended.surplus);
  const list = new EpisodeList<{ episode: Episode }>(
    () => cap,
    (family, sum) => addSurplus(surplus, family, sum),
  );
  for (const episode of own) list.add({ episode });
  const others = ended.episodes.filter((episode) => episode.isSerious !== isSerious);
  ended.episodes = [...others, ...list.kept().map(({ episode }) => episode)];
  ended.surplus = [...surplus];
  return cap;
}

export function thinSerious(ended: EndedEpisodes, cap: number): number {
  return thin(ended, true, cap);
}

/** Its other episodes, and its sums. Returns how much is left of them, in episodes. */
export function thinSlight(ended: EndedEpisodes, cap: number): number {
  const episodes = thin(ended, false, cap);
  if (ended.surplus.length > SUMS_PER_EPISODE * cap) {
    const surplus = new Map(ended.surplus);
    poolSmallest(surplus, SUMS_PER_EPISODE * cap);
    ended.surplus = [...surplus];
  }
  return episodes + ended.surplus.length / SUMS_PER_EPISODE;
}
