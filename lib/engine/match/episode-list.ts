import { compareText } from '../../model/common.ts';
import { byWeight, type Episode, recordsOf } from './episode.ts';
import type { Surplus } from './families.ts';

interface Ranked<Item> {
  item: Item;
  /** How many of its queue come before it. */
  turn: number;
}

/** A family's episodes that go on queue apart, or a larger one that is over would hide them. */
function queueOf({ family, goesOn }: Episode): string {
  return goesOn ? `${family}\0goes on` : family;
}

/**
 * Keeps the weightiest of one rule's episodes, and adds up the rest. Families take turns, so that a flood from one
 * cannot push out the only episode of another.
 */
export class EpisodeList<Item extends { episode: Episode }> {
  private items: Item[] = [];
  /** As of the last trim: each queue's last item and its turn, and the last of all. */
  private readonly lastOfQueue = new Map<string, Ranked<Item>>();
  private last: Ranked<Item> | undefined;

  constructor(
    /** It may change while items come. */
    private readonly limit: () => number,
    private readonly addSurplus: (family: string, sum: Surplus) => void,
    /** Decides between equals, so that the order in which they come does not. */
    private readonly nameOf: (item: Item) => string = () => '',
  ) {}

  get size(): number {
    return this.items.length;
  }

  add(item: Item): void {
    if (this.isHopeless(item)) this.drop(item);
    else if (this.items.push(item) >= 1.5 * this.limit()) this.trim();
  }

  kept(): readonly Item[] {
    if (this.items.length > this.limit()) this.trim();
    return this.items;
  }

  private compare(a: Item, b: Item): number {
    return byWeight(a.episode, b.episode) || compareText(this.nameOf(a), this.nameOf(b));
  }

  /** Whether it would come after all that the last trim kept. What is dropped at once is cheap to collect. */
  private isHopeless(item: Item): boolean {
    const { last } = this;
    const kin = this.lastOfQueue.get(queueOf(item.episode));
    if (!last || this.items.length < this.limit() || (kin && this.compare(item, kin.item) < 0)) return false;
    const turn = kin ? kin.turn + 1 : 0;
    return (turn - last.turn || this.compare(item, last.item)) > 0;
  }

  private trim(): void {
    const taken = new Map<string, number>();
    const ranked = this.items
      .sort((a, b) => this.compare(a, b))
      .map((item) => {
        const queue = queueOf(item.episode);
        const turn = taken.get(queue) ?? 0;
        taken.set(queue, turn + 1);
        return { item, turn };
      })
      .sort((a, b) => a.turn - b.turn);
    for (const { item } of ranked.splice(this.limit())) this.drop(item);
    this.items = ranked.map(({ item }) => item);
    this.last = ranked.at(-1);
    this.lastOfQueue.clear();
    for (const entry of ranked) this.lastOfQueue.set(queueOf(entry.item.episode), entry);
  }

  private drop({ episode }: Item): void {
    this.addSurplus(episode.family, { records: recordsOf(episode), start: episode.start, end: episode.end });
  }
}
