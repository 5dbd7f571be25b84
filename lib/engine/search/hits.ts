import { Shortlist } from '../../base/shortlist.ts';
import { isoOrNull } from '../../model/common.ts';
import { LEVELS } from '../../model/level.ts';
import type { LogRecord } from '../../model/record.ts';
import { isWithin, type Window } from '../analyze/filter.ts';
import type { LogConclusion } from '../analyze/follower.ts';
import { patternIdOf } from '../read/patterns/pattern.ts';
import { isProvisional } from '../read/time/provisional.ts';
import type { Found } from './file-scan.ts';
import { comparePositions, LAST, type Position } from './position.ts';

/** One record of a search's answer. All of it is redacted. */
export interface Hit {
  record: LogRecord;
  /** The whole record as it was logged, without its wrapper. */
  text: string;
  /** Its first byte in the unpacked file. */
  offset: number;
  /** Its number among the records of its file. */
  index: number;
  /** False for a record that only stands near a match. */
  isMatch: boolean;
  position: Position;
}

export type EmitHits = (batch: Hit[]) => Promise<void> | void;

export interface Paging {
  /** Give only what comes after this position, or with `backward` before it. */
  from?: Position;
  /** The most hits to give. Without it, a search that merges leaves the sorting by `position` to its caller. */
  limit?: number;
  /** Give the last `limit` hits rather than the first. They still come in their order. */
  backward?: boolean;
  /** Saves time. With `text`, a hit's record has only its path, line, level and pattern; with `record`, it has no text. */
  only?: 'text' | 'record';
}

export function realTime(time: number, { settle }: LogConclusion): number {
  const settled = settle ? settle(time) : time;
  return isProvisional(settled) ? Number.NaN : settled;
}

const MOST_AT_ONCE = 2000;

interface Placed {
  found: Found;
  conclusion: LogConclusion;
  position: Position;
}

/** Takes what was found once its log is known, keeps the part that the page wants, and hands it on redacted. */
export class Hits {
  window: Window | undefined;
  /** The last that was taken in the files' order. */
  last: Position | undefined;
  /** Whether there was a hit that the page had no room for. */
  hasMore = false;
  private batch: Placed[] = [];
  private count = 0;
  private readonly best: Shortlist<Placed> | undefined;

  constructor(
    private readonly paging: Paging,
    private readonly merges: boolean,
    private readonly emit: EmitHits,
  ) {
    const { limit, backward } = paging;
    if (limit === undefined || !(merges || backward)) return;
    const bestFirst = (a: Placed, b: Placed): number => (backward ? -1 : 1) * comparePositions(a.position, b.position);
    this.best = new Shortlist(limit, bestFirst, () => {
      this.hasMore = true;
    });
  }

  /** Whether hits go out as they are found, so that a search which is cut short can go on from there. */
  get streams(): boolean {
    return !this.best;
  }

  get isFull(): boolean {
    return this.streams && this.hasMore;
  }

  add(found: Found, conclusion: LogConclusion): void {
    if (!isWithin(realTime(found.record.time, conclusion), this.window)) return;
    const { from, backward, limit = LAST } = this.paging;
    const time = this.merges ? realTime(found.record.lastTime, conclusion) : 0;
    const position = [Number.isNaN(time) ? LAST : Math.floor(time), found.file, found.step, found.nth] as const;
    if (from && (backward ? -1 : 1) * comparePositions(position, from) <= 0) return;
    if (this.best) this.best.add({ found, conclusion, position });
    else if (this.count++ >= limit) this.hasMore = true;
    else {
      this.batch.push({ found, conclusion, position });
      this.last = position;
    }
  }

  drain(): Promise<void> | undefined {
    return this.batch.length === 0 ? undefined : this.emitAll(this.batch.splice(0));
  }

  /** Many may have waited for one log, and a hit takes several times the room of what was found. */
  private async emitAll(batch: Placed[]): Promise<void> {
    while (batch.length > 0) await this.emit(batch.splice(0, MOST_AT_ONCE).map((placed) => this.hitOf(placed)));
  }

  /** All has been seen, so the best are known. */
  choose(): void {
    if (!this.best) return;
    this.batch = this.best.kept().toSorted((a, b) => comparePositions(a.position, b.position));
    this.last = this.batch.at(this.paging.backward ? 0 : -1)?.position;
  }

  private hitOf({ found: { record, log, index, isMatch }, conclusion, position }: Placed): Hit {
    const { paging } = this;
    const decoded = paging.only === 'text' ? undefined : record.decoded();
    const { component, namespace, pod, container, node } = conclusion;
    const shown: LogRecord = {
      path: log.path,
      line: record.line,
      time: decoded ? isoOrNull(realTime(record.time, conclusion)) : null,
      level: LEVELS[record.level],
      component,
      message: decoded?.message ?? '',
      fields: decoded?.fields ?? {},
      patternId: patternIdOf(record.patternKey),
    };
    if (namespace) shown.namespace = namespace;
    if (pod) shown.pod = pod;
    if (container) shown.container = container;
    if (node) shown.node = node;
    const logged = paging.only === 'record' ? '' : record.logged.redacted();
    return { record: shown, text: logged, offset: record.offset, index, isMatch, position };
  }
}
