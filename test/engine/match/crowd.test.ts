import { afterEach, describe, expect, it, vi } from 'vitest';
import { WaitingLogs } from '../../../lib/engine/analyze/waiting-logs.ts';
import { Crowd } from '../../../lib/engine/match/crowd.ts';
import { diagnosisOf, every, logOf, timeAt } from '../diagnose/scene.ts';

vi.setConfig({ testTimeout: 60_000 });
afterEach(() => vi.restoreAllMocks());

const range = (length) => Array.from({ length }, (_, n) => n);
const totalOf = (entries) => entries.reduce((sum, { count }) => sum + count, 0);
const wordOf = (n) => [...String(n)].map((digit) => 'bo du fi go hu ky lo mi no pu'.split(' ')[digit]).join('');
const reconcile = (name) => `"Reconciler error" err="secret not found" namespace="team-${name}" name="${name}"`;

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
    expect(open.reduce((sum, size) => sum + size)).toBeLessThan(10_000);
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
});

it('gives the next file its full room again', () => {
  const crowd = new Crowd();
  const members = range(100).map(() => ({ load: () => 100 }));
  for (const member of members) crowd.join(member);
  for (const _ of range(1000)) crowd.noteArrival();
  const crowded = crowd.shareOf(200);
  for (const member of members) crowd.leave(member);
  expect([crowded, crowd.shareOf(200)]).toEqual([20, 200]);
});

it('lets fewer logs wait for their zone if they hold many quotes', () => {
  const waitingOf = (quotedBytes) => {
    const settled = vi.fn();
    const waiting = new WaitingLogs(0, false, { settled, copied() {} });
    const tally = { end: 0, patterns: { counts: new Map() }, volume: { size: 0 } };
    let logs = 0;
    for (; settled.mock.calls.length === 0; logs++)
      waiting.add({ analysis: { tally, origin: { placement: {} } }, clock: { lacksZone: true }, quotedBytes });
    return logs;
  };
  expect(waitingOf(5000)).toBe(waitingOf(0));
  expect(waitingOf(0)).toBeGreaterThan(3000);
  expect(waitingOf(1_000_000)).toBeLessThan(40);
});
