import { formatCount, plural } from '../../base/format.ts';
import { matchesAny } from '../../base/glob.ts';
import type { ClusterEvent, Snapshot } from '../cluster/objects.ts';
import type { LogSink } from '../read/framing/log-sink.ts';
import type { Retime } from '../read/record-view.ts';
import { type Filter, isWithin, type Window } from './filter.ts';
import type { LogOrigin } from './follower.ts';

/** What a first reading of all logs showed. */
export interface Foresight {
  window: Window | undefined;
  capturedAt: number;
  /** What it had to say of the logs' zones. */
  notices: readonly string[];
  /** For each log in its turn: how to settle its times, or nothing for a second copy. */
  logs: readonly ({ settle: Retime | undefined } | undefined)[];
}

type Skip = (reason: string) => void;

const FILTERED = 'left out by a filter';

function timeText(time: number): string {
  return `${new Date(time)
    .toISOString()
    .replace('T', ' ')
    .replace(/(?:\.000)?Z/, '')} UTC`;
}

/** Holds back from an analysis what a filter leaves out, and counts it. */
export class Sieve {
  /** Whether any object passed. */
  leftState = false;
  private readonly counts = { file: 0, log: 0, record: 0, object: 0, event: 0 };
  private logs = 0;
  private unplacedLogs = 0;
  private untimedRecords = 0;
  private dropsState = false;

  constructor(
    private readonly filter: Filter,
    readonly foresight: Foresight | undefined,
  ) {}

  get leftOutAny(): boolean {
    return Object.values(this.counts).some((count) => count > 0);
  }

  /** Why the file is not read, if it is not. */
  excuseOf(path: string): string | undefined {
    if (!matchesAny(this.filter.exclude ?? [], path)) return undefined;
    this.counts.file++;
    return FILTERED;
  }

  /** The log is opened at its first record that passes, so that one with none is no log. */
  log({ placement }: LogOrigin, open: () => LogSink, skip: Skip): LogSink {
    const { filter, foresight, counts } = this;
    const known = foresight?.logs[this.logs++];
    // A node's own logs tell of every namespace. One that is not placed at all may well be of the wanted one.
    const isPlaced = (placement.namespace ?? placement.node ?? placement.program) !== undefined;
    const isOther = filter.namespace !== undefined && isPlaced && !matchesAny(filter.namespace, placement.namespace);
    const isCopy = foresight !== undefined && !known;
    if (!isPlaced) this.unplacedLogs++;
    let sink: LogSink | undefined;
    const sift: LogSink['record'] = (record) => {
      const isUntimed = Number.isNaN(record.lastTime);
      if (isOther || !(isUntimed || isWithin(record.lastTime, foresight?.window))) {
        counts.record++;
        // A run that outlasts the window has not ended in it.
        if (foresight?.window && record.lastTime > foresight.window.until)
          placement.previous = placement.restart = undefined;
        return;
      }
      if (isUntimed) this.untimedRecords++;
      sink ??= open();
      sink.record(record);
    };
    return {
      record(record) {
        if (isCopy) return;
        const { time, lastTime } = record;
        if (known?.settle) [record.time, record.lastTime] = [known.settle(time), known.settle(lastTime)];
        sift(record);
        // The next record may inherit it, and must not be settled twice.
        record.lastTime = lastTime;
      },
      retime: (settle) => sink?.retime(settle),
      end(clock, wrapper) {
        if (!sink && !isCopy) counts.log++;
        if (sink) sink.end(clock, wrapper);
        else skip(isCopy ? 'a second copy' : FILTERED);
      },
    };
  }

  snapshot(whole: Snapshot): Snapshot {
    const { capturedAt, events: allEvents, isListed, ...groups } = whole;
    const until = this.foresight?.window?.until ?? Number.POSITIVE_INFINITY;
    const isEarlier = until < capturedAt;
    const kept = Object.entries(groups).map(([group, objects]: [string, readonly { namespace?: string }[]]) => {
      const left = isEarlier ? [] : objects.filter(({ namespace }) => this.wants(namespace));
      this.counts.object += objects.length - left.length;
      this.leftState ||= left.length > 0;
      this.dropsState ||= isEarlier && objects.length > 0;
      return [group, left];
    });
    const end = isEarlier ? until : capturedAt;
    const events = allEvents
      .filter(({ about }) => this.wants(about.namespace))
      .flatMap((event) => this.clipped(event, end));
    this.counts.event += allEvents.length - events.length;
    return {
      ...(Object.fromEntries(kept) as typeof groups),
      capturedAt: end,
      events,
      isListed: (kind, namespace) => !isEarlier && this.wants(namespace) && isListed(kind, namespace),
    };
  }

  /** What was asked for, and what that left out. */
  notice(): string {
    const { namespace, exclude } = this.filter;
    const { since = Number.NaN, until = Number.NaN } = this.foresight?.window ?? {};
    const asked = [
      Number.isFinite(since) && `since ${timeText(since)}`,
      Number.isFinite(until) && `until ${timeText(until)}`,
      namespace && `namespace ${[namespace].flat().join(' or ')}`,
      exclude && `without ${[exclude].flat().join(' and ')}`,
    ];
    const counts = Object.entries(this.counts).filter(([, count]) => count > 0);
    const leftOut = counts.map(([word, count]) => plural(count, word === 'log' ? 'whole log' : word)).join(', ');
    return [
      `Filtered: ${asked.filter(Boolean).join(', ') || 'by time, but no record has one'}. Left out: ${leftOut || 'nothing'}.`,
      this.dropsState &&
        "The window's end stands for the capture, so the cluster's state, which is later, does not count.",
      namespace &&
        this.unplacedLogs > 0 &&
        `Logs that name no namespace or node were kept: ${formatCount(this.unplacedLogs)}.`,
      this.foresight?.window &&
        this.untimedRecords > 0 &&
        `Records with no time were kept: ${formatCount(this.untimedRecords)}.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  /** What has no namespace, such as a node, belongs to every one. */
  private wants(namespace: string | undefined): boolean {
    return namespace === undefined || matchesAny(this.filter.namespace ?? namespace, namespace);
  }

  /** The event as far as it falls in the window, with its repeats taken to be evenly spaced. */
  private clipped(event: ClusterEvent, end: number): ClusterEvent[] {
    const window = this.foresight?.window;
    const { first, last, count } = event;
    if (!window || Number.isNaN(last.time)) return [event];
    const start = Math.min(first.time || last.time, last.time);
    const [from, to] = [Math.max(start, window.since), Math.min(last.time, window.until)];
    if (from > to) return [];
    const share = last.time > start ? (to - from) / (last.time - start) : 1;
    const momentAt = (time: number): ClusterEvent['last'] => ({ time, age: end - time });
    return [{ ...event, first: momentAt(from), last: momentAt(to), count: Math.max(1, Math.round(count * share)) }];
  }
}
