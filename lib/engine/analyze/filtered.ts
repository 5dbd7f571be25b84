import type { Input } from '../../model/input.ts';
import type { Result } from '../../model/result.ts';
import { analyzeInput } from './analyze.ts';
import { type Filter, needsForesight, windowOf } from './filter.ts';
import type { Follower, LogConclusion } from './follower.ts';
import type { AnalyzeOptions } from './options.ts';
import { type Foresight, Sieve } from './sieve.ts';

async function foresee(input: Input, options: AnalyzeOptions, filter: Filter): Promise<Foresight | undefined> {
  if (!needsForesight(filter)) return undefined;
  const logs: (Pick<LogConclusion, 'settle'> | undefined)[] = [];
  const follower: Follower = {
    log() {
      const nth = logs.push(undefined) - 1;
      return {
        record() {},
        conclude(conclusion) {
          logs[nth] = conclusion && { settle: conclusion.settle };
        },
      };
    },
  };
  const sieve = new Sieve({ exclude: filter.exclude }, undefined);
  const survey = { follower, sieve, depth: 'components' } as const;
  const { summary, incidents } = await analyzeInput(input, { ...options, notices: [] }, survey);
  const { notices } = incidents;
  return { window: windowOf(filter, summary), logs, notices, capturedAt: Date.parse(summary.capturedAt ?? '') };
}

/**
 * Analyzes only what the filter lets through, and says in a notice what it left out. Unless it only
 * excludes files it reads the input twice, since the capture time and a log's year may show only in what is left out.
 */
export async function analyzeFiltered(input: Input, options: AnalyzeOptions, filter: Filter): Promise<Result> {
  const sieve = new Sieve(filter, await foresee(input, options, filter));
  const { summary, incidents } = await analyzeInput(input, options, { sieve });
  const notices = [sieve.notice(), ...(sieve.foresight?.notices ?? []), ...incidents.notices];
  if (summary.records > 0 || sieve.leftState || !sieve.leftOutAny)
    return { summary, incidents: { ...incidents, notices } };

  const message = 'The filters leave nothing to analyze.';
  const problems = summary.problems.filter(({ code }) => code !== 'no-logs' && code !== 'not-a-log');
  return {
    summary: { ...summary, status: 'rejected', problems: [{ code: 'all-filtered', message }, ...problems] },
    incidents: {
      ...incidents,
      notices,
      verdict: { health: 'unknown', headline: message, rootCause: null, confidence: 'low' },
    },
  };
}
