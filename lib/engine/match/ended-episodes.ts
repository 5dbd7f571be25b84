import type { Retime } from '../read/record-view.ts';
import { type Episode, retimeEpisode } from './episode.ts';
import { EpisodeList } from './episode-list.ts';
import { addSurplus, poolSmallest, retimeSum, type Surplus, sumOf } from './families.ts';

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

/** How much it holds, in episodes. */
export function loadOf({ episodes, surplus }: EndedEpisodes): number {
  return episodes.length + surplus.length / SUMS_PER_EPISODE;
}

/** Keeps the weightiest episodes and the largest sums. The rest is still counted. */
export function thin(ended: EndedEpisodes, mostEpisodes: number): void {
  const mostSums = SUMS_PER_EPISODE * mostEpisodes;
  if (ended.episodes.length <= mostEpisodes && ended.surplus.length <= mostSums) return;
  const surplus = new Map(ended.surplus);
  const list = new EpisodeList<{ episode: Episode }>(
    () => mostEpisodes,
    ({ episode }) => addSurplus(surplus, episode.family, sumOf(episode)),
  );
  for (const episode of ended.episodes) list.add({ episode });
  ended.episodes = list.kept().map(({ episode }) => episode);
  poolSmallest(surplus, mostSums);
  ended.surplus = [...surplus];
}
