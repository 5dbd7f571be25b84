import { compareText } from '../../model/common.ts';
import { byWeight, type Episode } from './episode.ts';

interface Ranked<Item> {
  item: Item;
  /** How many of its queue come before it. */
  turn: number;
}

function queueOf({ family, goesOn }: Episode): string {
  return goesOn ? `${family}\0goes on` : family;
}

/**
 * Keeps the weightiest of one rule's episodes, and drops the rest. Families take turns, so that a flood from one
 * cannot push out the only episode of another. Those that go on and those that are over can each claim half the room,
 * so that a larger past does not hide the present.
 */
export class EpisodeList<Item extends { episode: Episode }> {
  private items: Item[] = [];
  /** As of the last trim: each queue's last item and its turn, and the last of each half that is full. */
  private readonly lastOfQueue = new Map<string, Ranked<Item>>();
  private lastGoingOn: Ranked<Item> | undefined;
  private lastOver: Ranked<Item> | undefined;

  constructor(
    /** It may change while items come. */
    private readonly limit: () => number,
    private readonly drop: (item: Item) => void,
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
    const last = item.episode.goesOn ? this.lastGoingOn : this.lastOver;
    if (!last || this.items.length < this.limit()) return false;
    const kin = this.lastOfQueue.get(queueOf(item.episode));
    if (kin && this.compare(item, kin.item) < 0) return false;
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
    const limit = this.limit();
    const half = limit >> 1;
    const allOver = ranked.filter(({ item }) => !item.episode.goesOn);
    const allGoingOn = ranked.filter(({ item }) => item.episode.goesOn);
    const goingOn = this.cut(allGoingOn, Math.max(half, limit - allOver.length));
    const over = this.cut(allOver, limit - goingOn.length);
    this.lastGoingOn = goingOn.length >= half ? goingOn.at(-1) : undefined;
    this.lastOver = over.length >= limit - half ? over.at(-1) : undefined;

    const kept = [...goingOn, ...over];
    this.items = kept.map(({ item }) => item);
    this.lastOfQueue.clear();
    for (const entry of kept) this.lastOfQueue.set(queueOf(entry.item.episode), entry);
  }

  private cut(ranked: readonly Ranked<Item>[], room: number): Ranked<Item>[] {
    for (const { item } of ranked.slice(room)) this.drop(item);
    return ranked.slice(0, room);
  }
}
