import { afterEach, describe, expect, it, vi } from 'vitest';
import { Crowd } from '../../../lib/engine/match/crowd.ts';
import { diagnosisOf, every, logOf, timeAt } from '../diagnose/scene.ts';
import { range, reconcile, totalOf, wordOf } from './flood.ts';

vi.setConfig({ testTimeout: 60_000 });
afterEach(() => vi.restoreAllMocks());

describe('a synthetic stream of 150 controllers that each fail on 150 objects', () => {
  const [PODS, OBJECTS] = [150, 150];
  const flood = range(OBJECTS).flatMap((object) =>
    range(PODS).map((pod) => [wordOf(pod), [object, 'error', reconcile(wordOf(OBJECTS * pod + object))]]),
  );
  const streamOf = (lines) =>
    lines
      .toSorted(([, [a]], [, [b]]) => a - b)
      .map(([pod, line]) => `[pod/${pod}/app] ${logOf([line]).trimEnd()}\n`)
      .join('');

  it('holds few episodes at once, and accounts for every record', async () => {
    const open = [];
    const { leave } = Crowd.prototype;
    vi.spyOn(Crowd.prototype, 'leave').mockImplementation(function (member) {
      if (open.length === 0) open.push(...[...this.members].map(({ size }) => size));
      leave.call(this, member);
    });
    const { incidents, suppressed, omitted } = await diagnosisOf({ 'logs/all.log': streamOf(flood) });
    expect(totalOf([...incidents, ...suppressed, ...omitted])).toBe(PODS * OBJECTS);
    expect(open.reduce((sum, size) => sum + size)).toBeLessThan(12_000);
  });

  it.each([
    ['a pod of its own', 'ledger'],
    ['one of those pods', wordOf(7)],
  ])('does not hide a lasting failure of that same rule in %s', async (_, pod) => {
    const lasting = every(5, 100, 1000, 'error', reconcile('ledger')).map((line) => [pod, line]);
    const { verdict, root } = await diagnosisOf({ 'logs/all.log': streamOf([...flood, ...lasting]) });
    expect(verdict.health).toBe('degraded');
    expect(root).toMatchObject({ rule: 'reconcile-stuck', start: timeAt(100), end: timeAt(1000) });
    expect(root.subject).toContain('ledger');
  });

  it("keeps a quiet pod's failure that goes on, beside larger ones that are over", async () => {
    const over = range(8).flatMap((n) => every(2, 2000 * (n + 1), 2000 * (n + 1) + 600, 'error', reconcile('ledger')));
    const lasting = every(20, 20_000, 21_000, 'error', reconcile('ledger'));
    const ledger = [...over, ...lasting].map((line) => ['ledger', line]);
    const { verdict, incidents } = await diagnosisOf({ 'logs/all.log': streamOf([...flood, ...ledger]) });
    expect(verdict.health).toBe('degraded');
    expect(incidents).toContainEqual(expect.objectContaining({ start: timeAt(20_000), end: timeAt(21_000) }));
  });
});

it('sees subjects that take turns, though blips hold every place and there is no room to count them all', async () => {
  vi.spyOn(Crowd.prototype, 'shareOf').mockImplementation((cap) => Math.max(3, Math.ceil(cap / 400)));
  const blips = range(4).map((n) => [0, 'error', reconcile(`blip-${wordOf(n)}`)]);
  const turns = range(60).flatMap((n) => every(60, 1 + n, 901 + n, 'error', reconcile(wordOf(n))));
  const { verdict, root } = await diagnosisOf({ 'logs/all.log': [...blips, ...turns] });
  expect([verdict.health, root?.rule]).toEqual(['degraded', 'reconcile-stuck']);
});

it("keeps one replica's failure that goes on, beside 400 larger ones after which their logs are calm", async () => {
  const failed = 'dial tcp: lookup db.example.com on 192.0.2.10:53: no such host';
  const calm = every(600, 0, 7200, 'info', 'Finished syncing');
  const pathOf = (n) => `pod-logs/shop/web-${n}/web.txt`;
  const logs = Object.fromEntries(range(400).map((n) => [pathOf(n), [...calm, ...every(2, 0, 180, 'error', failed)]]));
  const lasting = every(20, 6000, 7200, 'error', failed);
  const { verdict, root } = await diagnosisOf({ ...logs, [pathOf(400)]: [...calm, ...lasting] });
  expect([verdict.health, root?.start, root?.end]).toEqual(['degraded', timeAt(6000), timeAt(7200)]);
});

it('gives the next file its full room again', () => {
  const crowd = new Crowd();
  const members = range(100).map(() => ({ load: () => 200 }));
  for (const member of members) crowd.join(member);
  for (const _ of range(1000)) crowd.noteArrival();
  const crowded = crowd.shareOf(200);
  for (const member of members) crowd.leave(member);
  expect([crowded, crowd.shareOf(200)]).toEqual([20, 200]);
});
