import type { RecordView, Surroundings } from '../read/record-view.ts';
import type { Episode, Quote } from './episode.ts';

/** A quote that waits keeps its chunk in memory, so none waits for longer than this much of its file. */
const WAIT_BYTES = 512 * 1024;

/** Quotes episodes' latest records. Most are soon replaced, so their surroundings are only decoded if they last. */
export class LatestQuotes {
  private readonly waiting = new Map<Episode, { quote: Quote; near: () => Surroundings }>();
  private deadline = 0;

  quote(episode: Episode, record: RecordView): Quote {
    const replaced = this.waiting.get(episode);
    if (replaced && replaced.quote === episode.worst) replaced.quote.near = replaced.near();
    const { line, offset, time } = record;
    const quote = { line, offset, time, text: record.excerpt(), near: undefined };
    this.waiting.set(episode, { quote, near: record.surroundingsLater() });
    return quote;
  }

  reach(offset: number): void {
    if (offset < this.deadline) return;
    this.deadline = offset + WAIT_BYTES;
    this.complete();
  }

  complete(): void {
    for (const { quote, near } of this.waiting.values()) quote.near = near();
    this.waiting.clear();
  }
}
