import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openEpisode } from '../../../lib/engine/match/episode.ts';
import { EpisodeList } from '../../../lib/engine/match/episode-list.ts';

const itemOf = ([family, events], offset) => ({
  episode: { ...openEpisode({ window: 0 }, { family: `family ${family}` }, { offset }, 0), events },
});

/** Families take turns, each with its largest and then its latest episode. */
function bestOf(items, limit) {
  const sorted = items.toSorted(
    (a, b) => b.episode.events - a.episode.events || b.episode.first.offset - a.episode.first.offset,
  );
  const turnOf = (item) => sorted.filter(({ episode }) => episode.family === item.episode.family).indexOf(item);
  return sorted.toSorted((a, b) => turnOf(a) - turnOf(b)).slice(0, limit);
}

it('keeps what one sort of all episodes would, and counts the rest', () => {
  const episodes = (families) =>
    fc.array(fc.tuple(fc.nat(families), fc.integer({ min: 1, max: 9 })), { size: 'medium' });
  fc.assert(
    fc.property(fc.nat(20).chain(episodes), fc.integer({ min: 1, max: 12 }), (shapes, limit) => {
      const items = shapes.map(itemOf);
      let dropped = 0;
      const list = new EpisodeList(
        () => limit,
        (_family, { records }) => {
          dropped += records;
        },
      );
      for (const item of items) list.add(item);
      const offsetsOf = (some) => new Set(some.map(({ episode }) => episode.first.offset));
      const eventsOf = (some) => some.reduce((sum, { episode }) => sum + episode.events, 0);
      expect(offsetsOf(list.kept())).toEqual(offsetsOf(bestOf(items, limit)));
      expect(dropped).toBe(eventsOf(items) - eventsOf(list.kept()));
    }),
    { seed: 31, numRuns: 500 },
  );
});
