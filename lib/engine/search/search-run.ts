import type { Redactor } from '../../base/redact/redactor.ts';
import { windowOf } from '../analyze/filter.ts';
import type { AnalyzeOptions } from '../analyze/options.ts';
import { type Settings, settingsOf } from '../analyze/settings.ts';
import type { Expression } from './expression.ts';
import { type EmitHits, Hits, type Paging } from './hits.ts';
import type { Query } from './query.ts';

/** What the readings of one search share. */
export class SearchRun {
  readonly settings: Settings;
  readonly redact: Redactor;
  readonly hits: Hits;
  /** Aborts at the caller's deadline, or once the answer is whole. */
  readonly signal: AbortSignal;
  /** Whether hits depend on their logs' components or years. */
  readonly needsConclusions: boolean;
  /** No later file can give a hit. */
  readonly lastFile: number;
  isFinished = false;
  private readonly stop = new AbortController();

  constructor(
    readonly query: Query,
    readonly expression: Expression | undefined,
    private readonly options: AnalyzeOptions & Paging,
    emit: EmitHits,
  ) {
    const { signal, only, backward, from } = options;
    this.settings = settingsOf(options);
    this.redact = this.settings.redact;
    this.hits = new Hits(options, query.merge ?? false, emit);
    this.signal = signal ? AbortSignal.any([signal, this.stop.signal]) : this.stop.signal;
    const { since, until, component, merge } = query;
    this.needsConclusions = only !== 'text' || Boolean(merge) || (since ?? until ?? component) !== undefined;
    this.lastFile = backward && from && !merge ? from[1] : Number.POSITIVE_INFINITY;
    this.hits.window = windowOf(query);
  }

  /** A whole archive is too much to hold until its logs are known. */
  get wantsAll(): boolean {
    return this.options.limit === undefined && Object.values(this.query).every((value) => value === undefined);
  }

  get isCutShort(): boolean {
    return !this.isFinished && Boolean(this.options.signal?.aborted);
  }

  finish(): void {
    if (this.signal.aborted) return;
    this.isFinished = true;
    this.stop.abort();
  }

  /** Between chunks: hands on what was found, and ends the reading once the page is full. */
  pace(): Promise<void> | undefined {
    if (this.hits.isFull) this.finish();
    return this.signal.aborted ? undefined : this.hits.drain();
  }
}
