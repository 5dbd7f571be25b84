import { compareText } from '../../model/common.ts';
import { ownerByName } from '../cluster/names.ts';
import type { Retime } from '../read/record-view.ts';
import type { Captures } from '../rules/captures.ts';
import type { LogInfo } from './log.ts';
import type { TimedRule } from './plan.ts';

// A family is the episodes that would make one incident. Room is shared out by family, and the rest added up by it.

/** What is still known of matches that there was no room to keep as episodes. */
export interface Surplus {
  records: number;
  start: number;
  end: number;
}

export function retimeSum(sum: Surplus, settle: Retime): void {
  sum.start = settle(sum.start);
  sum.end = settle(sum.end);
}

/** The family of whatever there is no room to tell apart. */
const ANY_FAMILY = '\0any';
export const MOST_FAMILIES = 500;

/** The replicas of one workload are one family. Any other subject is its own. */
export function familyOf(isPod: boolean, { namespace, name, container }: Captures, subject = ''): string {
  return isPod && name ? `${namespace}/${ownerByName(namespace, name).name}/${container}` : subject;
}

/** Across logs, trouble that is the reporter's own is of one family only in the replicas of one workload. */
export function familyAcrossLogs(family: string, { spec }: TimedRule, log: LogInfo): string {
  const { namespace, pod, component, node } = log;
  if (spec.groupBy === 'node') return `${family} ${node}`;
  const isOwn = spec.groupBy === 'pattern' || spec.fallback || !(family || spec.subject || spec.component);
  if (!isOwn || family === ANY_FAMILY) return family;
  return pod ? `${family} ${namespace}/${ownerByName(namespace, pod).name}/${log.container}` : `${family} ${component}`;
}

export function addSurplus(
  byFamily: Map<string, Surplus>,
  family: string,
  { records, start, end }: Surplus,
  mostFamilies = MOST_FAMILIES,
): void {
  const sum = byFamily.get(family);
  if (!sum) {
    byFamily.set(family, { records, start, end });
    if (byFamily.size > 2 * mostFamilies) poolSmallest(byFamily, mostFamilies);
    return;
  }
  sum.records += records;
  if (start < sum.start || Number.isNaN(sum.start)) sum.start = start;
  if (end > sum.end || Number.isNaN(sum.end)) sum.end = end;
}

export function poolSmallest(byFamily: Map<string, Surplus>, mostFamilies: number): void {
  const smallest = [...byFamily]
    .filter(([family]) => family !== ANY_FAMILY)
    .sort(([a, one], [b, other]) => other.records - one.records || compareText(a, b))
    .slice(mostFamilies);
  for (const [family] of smallest) byFamily.delete(family);
  for (const [, sum] of smallest) addSurplus(byFamily, ANY_FAMILY, sum);
}
