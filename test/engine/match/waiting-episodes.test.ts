import { afterEach, describe, expect, it, vi } from 'vitest';
import { Matches } from '../../../lib/engine/match/matches.ts';
import { diagnosisOf, every, timeAt } from '../diagnose/scene.ts';
import { range, reconcile, totalOf, wordOf } from './flood.ts';

vi.setConfig({ testTimeout: 60_000 });
afterEach(() => vi.restoreAllMocks());

describe('the synthetic logs of 300 controllers, which each fail on 100 objects and wait for their zone', () => {
  const [PODS, OBJECTS] = [300, 100];
  const floodOf = (pod) => range(OBJECTS).map((object) => [object, 'error', reconcile(wordOf(OBJECTS * pod + object))]);
  const flood = range(PODS).map((pod) => [wordOf(pod), floodOf(pod)]);

  it('hold few episodes between them, and account for every record', async () => {
    const added = vi.spyOn(Matches.prototype, 'addEpisode');
    const { incidents, suppressed, omitted } = await diagnosisOf(Object.fromEntries(flood));
    expect(totalOf([...incidents, ...suppressed, ...omitted])).toBe(PODS * OBJECTS);
    expect(added.mock.calls.length).toBeLessThan(3000);
  });

  it("take no room from one operator's 60 lasting failures of that rule", async () => {
    const stuck = range(60).flatMap((n) => every(60, n, 900 + n, 'error', reconcile(`stuck-${wordOf(n)}`)));
    const { incidents } = await diagnosisOf(Object.fromEntries([['operator', stuck], ...flood]));
    expect(incidents).toHaveLength(15);
    expect(totalOf(incidents)).toBeGreaterThanOrEqual(stuck.length);
  });

  it.each([
    ['a log of its own', 'ledger', []],
    ['one of those logs', wordOf(7), floodOf(7)],
  ])('do not hide a lasting failure of that rule in %s, whatever the order of the files', async (_, pod, others) => {
    const lasting = [pod, [...others, ...every(5, 100, 1000, 'error', reconcile('ledger'))]];
    const files = [lasting, ...flood.filter(([name]) => name !== pod)];
    const first = await diagnosisOf(Object.fromEntries(files));
    const last = await diagnosisOf(Object.fromEntries(files.toReversed()));
    expect(first.root).toMatchObject({ rule: 'reconcile-stuck', start: timeAt(100), end: timeAt(1000), count: 181 });
    expect([last.verdict, last.incidents, last.omitted]).toEqual([first.verdict, first.incidents, first.omitted]);
  });
});
