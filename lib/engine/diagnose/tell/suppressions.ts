import { groupBy } from '../../../base/group-by.ts';
import { compareText } from '../../../model/common.ts';
import type { Suppression } from '../../../model/incidents.ts';
import { recordsOf } from '../../match/episode.ts';
import type { LoggedQuote, Matches } from '../../match/matches.ts';
import type { Candidate } from '../candidate/candidate.ts';
import { resolvedExcuseOf } from '../gather/excuses.ts';
import { evidenceOf } from './quote-evidence.ts';

type Entry = Omit<Suppression, 'example'> & { example?: LoggedQuote };

/** What matched and is no incident, by rule and reason, each with an example. */
export function suppressionsOf(matches: Matches, candidates: readonly Candidate[]): Suppression[] {
  const all: Entry[] = [
    ...[...matches.noise].map(([{ id, reason }, sum]) => ({ rule: id, reason, harmless: true, ...sum })),
    ...[...matches.resolvedInTime].map(([{ spec }, count]) => ({
      rule: spec.id,
      reason: resolvedExcuseOf(spec),
      count,
      harmless: true,
    })),
    ...candidates.flatMap(({ rule, excuse, isRare, episodes, faults }) => {
      if (!excuse) return [];
      const count = episodes.reduce((sum, { episode }) => sum + recordsOf(episode), faults.length);
      const example = episodes[0] && { quote: episodes[0].episode.first, log: episodes[0].log };
      return [{ rule: rule.spec.id, reason: excuse, count, harmless: !isRare, example }];
    }),
  ];
  return [...groupBy(all, ({ rule, reason }) => `${rule} ${reason}`).values()]
    .map((same): Suppression => {
      const { rule, reason, harmless } = same[0];
      const example = same.toSorted((a, b) => b.count - a.count).find((entry) => entry.example)?.example;
      return {
        rule,
        reason,
        count: same.reduce((sum, { count }) => sum + count, 0),
        harmless,
        ...(example && {
          example: evidenceOf(example.quote, example.log.path, 'first'),
        }),
      };
    })
    .sort((a, b) => b.count - a.count || compareText(a.rule, b.rule) || compareText(a.reason, b.reason));
}
