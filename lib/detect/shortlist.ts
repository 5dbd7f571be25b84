/** Keeps the best of any number of items, in bounded memory and whatever the order in which they come. */
export class Shortlist<Item> {
  private readonly items: Item[] = [];

  constructor(
    private readonly limit: number,
    private readonly bestFirst: (a: Item, b: Item) => number,
    private readonly onDrop: (item: Item) => void,
  ) {}

  add(item: Item): void {
    if (this.items.push(item) >= 2 * this.limit) this.trim();
  }

  kept(): readonly Item[] {
    if (this.items.length > this.limit) this.trim();
    return this.items;
  }

  private trim(): void {
    for (const item of this.items.sort(this.bestFirst).splice(this.limit)) this.onDrop(item);
  }
}

export function addCount<Key>(counts: Map<Key, number>, key: Key, count: number): void {
  counts.set(key, (counts.get(key) ?? 0) + count);
}
