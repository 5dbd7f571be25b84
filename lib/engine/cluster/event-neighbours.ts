import { groupBy } from '../../base/group-by.ts';
import type { Redactor } from '../../base/redact/mark.ts';
import { Unredacted } from '../../base/redact/unredacted.ts';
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

/** The events that stand around the one at a place in its file, whoever reported them. */
export function eventsAround(
  events: readonly ClusterEvent[],
  { path, line, offset }: Omit<Source, 'text'>,
  redact: Redactor,
): Surroundings | undefined {
  const inFile = filesOf(events).get(path) ?? [];
  const at = inFile.findIndex(({ source }) => source.line === line && source.offset === offset);
  if (at < 0) return undefined;
  const neighbourOf = ({ source, about, reason, message }: ClusterEvent): Neighbour => ({
    line: source.line,
    text: new Unredacted(`${reason} ${about.kind}/${about.name}: ${message}`, redact),
  });
  return {
    before: inFile.slice(Math.max(0, at - EACH_SIDE), at).map(neighbourOf),
    after: inFile.slice(at + 1, at + 1 + EACH_SIDE).map(neighbourOf),
  };
}
