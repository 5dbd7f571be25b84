import { compareText } from '../../model/common.ts';
import { byWeight, type Episode, recordsOf } from './episode.ts';
import type { Surplus } from './families.ts';

interface Ranked<Item> {
  item: Item;
  /** How many of its family come before it. */
  turn: number;
}

/**
 * Keeps the weightiest of one rule's episodes, and adds up the rest. Families take turns, so that a flood from one
 * cannot push out the only episode of another.
 */
export class EpisodeList<Item extends { episode: Episode }> {
  private items: Item[] = [];
  /** As of the last trim: each family's last item and its turn, and the last of all. */
  private readonly lastOfFamily = new Map<string, Ranked<Item>>();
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
    const kin = this.lastOfFamily.get(item.episode.family);
    if (!last || this.items.length < this.limit() || (kin && this.compare(item, kin.item) < 0)) return false;
    const turn = kin ? kin.turn + 1 : 0;
    return (turn - last.turn || this.compare(item, last.item)) > 0;
  }

  private trim(): void {
    const taken = new Map<string, number>();
    const ranked = this.items
      .sort((a, b) => this.compare(a, b))
      .map((item) => {
        const turn = taken.get(item.episode.family) ?? 0;
        taken.set(item.episode.family, turn + 1);
        return { item, turn };
      })
      .sort((a, b) => a.turn - b.turn);
    for (const { item } of ranked.splice(this.limit())) this.drop(item);
    this.items = ranked.map(({ item }) => item);
    this.last = ranked.at(-1);
    this.lastOfFamily.clear();
    for (const entry of ranked) this.lastOfFamily.set(entry.item.episode.family, entry);
  }

  private drop({ episode }: Item): void {
    this.addSurplus(episode.family, { records: recordsOf(episode), start: episode.start, end: episode.end });
  }
}
