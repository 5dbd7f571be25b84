import { groupBy } from '../../base/group-by.ts';
import type { Neighbour, Surroundings } from '../read/record-view.ts';
import type { ClusterEvent, Source } from './objects.ts';

const EACH_SIDE = 3;

const filesOfEvents = new WeakMap<readonly ClusterEvent[], Map<string, ClusterEvent[]>>();

function filesOf(events: readonly ClusterEvent[]): Map<string, ClusterEvent[]> {
  const files =
    filesOfEvents.get(events) ??
    groupBy(
      events.toSorted((a, b) => a.source.line - b.source.line || a.source.offset - b.source.offset),
      ({ source }) => source.path,
    );
  filesOfEvents.set(events, files);
  return files;
}

function neighbourOf({ source, about, reason, message }: ClusterEvent): Neighbour {
  return { line: source.line, text: `${reason} ${about.kind}/${about.name}: ${message}` };
}

/** The events that stand around one in its file, whoever reported them. They are not redacted yet. */
export function eventsAround(events: readonly ClusterEvent[], source: Source): Surroundings | undefined {
  const inFile = filesOf(events).get(source.path) ?? [];
  const at = inFile.findIndex((event) => event.source === source);
  if (at < 0) return undefined;
  return {
    before: inFile.slice(Math.max(0, at - EACH_SIDE), at).map(neighbourOf),
    after: inFile.slice(at + 1, at + 1 + EACH_SIDE).map(neighbourOf),
  };
}
