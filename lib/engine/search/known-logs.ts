import { DAY, MINUTE } from '../../base/duration.ts';
import { groupBy } from '../../base/group-by.ts';
import type { FileSummary, Summary } from '../../model/summary.ts';
import type { LogConclusion } from '../analyze/follower.ts';
import type { Retime } from '../read/record-view.ts';
import { firstYearGiven, isProvisional, retimeTo } from '../read/time/provisional.ts';
import { fixedZone, type Zone } from '../read/time/zone.ts';

export interface KnownLog {
  section: string | undefined;
  /** Undefined for a log that does not count, such as a second copy. */
  conclusion: LogConclusion | undefined;
}

/** What is known of one file's logs before it is read. */
export interface KnownFile {
  logs: readonly KnownLog[];
  /** That of the file's nth log. */
  conclusionOf(nth: number, section: string | undefined, node: string | undefined): LogConclusion | undefined;
}

export type KnownFiles = (file: number, path: string) => KnownFile | undefined;

/** A log's first time comes at its start, give or take a zone and some disorder, which settles its year. */
function settlingFrom(start: number, zone: Zone | undefined): Retime {
  let settle: Retime | undefined;
  return (time) => {
    if (!isProvisional(time)) return time;
    settle ??= retimeTo(firstYearGiven(time, start - 2 * DAY), zone);
    return settle(time);
  };
}

function settlingOf(
  { start, zoneMinutes = 0, zoneByNeighbour }: FileSummary,
  zone: Zone | undefined,
): Retime | undefined {
  if (start === null) return undefined;
  const offsetMs = zoneMinutes * MINUTE;
  if (zone || !zoneByNeighbour) return settlingFrom(Date.parse(start), zone ?? fixedZone(offsetMs));
  // Read alone, the log shows no zone, whether or not it states its year.
  const inUtc = settlingFrom(Date.parse(start), undefined);
  return (time) => inUtc(time) - offsetMs;
}

function conclusionIn(file: FileSummary, zone: Zone | undefined): LogConclusion {
  const { component, namespace, pod, container, node } = file;
  const settle = settlingOf(file, zone);
  return { component, namespace, pod, container, node, records: Number.POSITIVE_INFINITY, settle };
}

export function listsEveryLog({ omitted }: Summary): boolean {
  return !omitted.some(({ what, count }) => what === 'parsed files' && count > 0);
}

/** What a stored summary says of the logs that were analyzed. */
export function knownFrom(summary: Summary, zone: Zone | undefined): KnownFiles {
  const byPath = groupBy(
    summary.files.filter(({ status, records, format }) => status === 'parsed' && records > 0 && format !== 'event'),
    ({ path }) => path,
  );
  return (_file, path) => {
    const files = byPath.get(path);
    return (
      files && {
        logs: files.map((file) => ({ section: file.section, conclusion: conclusionIn(file, zone) })),
        conclusionOf(_nth, section, node) {
          const alike = files.filter((file) => file.section === section);
          const file = alike.find((each) => each.node === node) ?? alike[0];
          return file && conclusionIn(file, zone);
        },
      }
    );
  };
}

export const NOTHING_KNOWN: LogConclusion = {
  component: 'unknown',
  records: Number.POSITIVE_INFINITY,
  settle: undefined,
};

/** For showing a line of a file, which needs no more than its text. */
export const UNKNOWN_FILE: KnownFile = {
  logs: [{ section: undefined, conclusion: NOTHING_KNOWN }],
  conclusionOf: () => NOTHING_KNOWN,
};
