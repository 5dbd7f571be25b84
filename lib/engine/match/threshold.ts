import type { Episode } from './episode.ts';
import type { TimedRule } from './plan.ts';

/** In a log with no times, this many matches stand in for a threshold's `within` and `lasting`. */
const UNTIMED_COUNT = 20;

/** One episode, or several that tell of one fault. */
interface Trouble {
  rule: TimedRule;
  count: number;
  start: number;
  end: number;
}

export function reachesThreshold({ rule, count, start, end }: Trouble, episodes: readonly Episode[]): boolean {
  if (!rule.spec.threshold) return true;
  if (count < rule.spec.threshold.count) return false;
  if (rule.window === 0 && rule.lasting === 0) return true;
  if (Number.isNaN(start)) return count >= UNTIMED_COUNT;
  const isDense = rule.window === 0 || end - start <= rule.window || episodes.some(({ filledWindow }) => filledWindow);
  // Rounded, since three thirds of a duration may fall just short of it.
  return isDense && episodes.some(({ persistence }) => Math.round(persistence) >= rule.lasting);
}

/** Whether it would be an incident with no other log's help. */
export function isSeriousAlone(episode: Episode): boolean {
  const { rule, events, echoes, start, end, routine } = episode;
  return !routine && reachesThreshold({ rule, count: events || echoes, start, end }, [episode]);
}
