import { describe, expect, it, vi } from 'vitest';
import { diagnosisOf, every, SAYS, shifted, timeAt } from '../diagnose/scene.ts';
import { backOff, linksOf, podLog, replicaOf, suffixOf } from '../diagnose/workloads.ts';
import { range, reconcile, totalOf, wordOf } from './flood.ts';

vi.setConfig({ testTimeout: 60_000 });

const ROUNDS = 21;
/** Each subject fails once a minute. */
const storm = (subjects, say, rounds = ROUNDS) =>
  range(rounds).flatMap((minute) => range(subjects).map((n) => [60 * minute + (60 * n) / subjects, 'error', say(n)]));

const probe = (pod) => `"Probe failed" probeType="Liveness" pod="shop/${pod}" containerName="app"`;
const unschedulable = (pod) => `"Unable to schedule pod; no fit; waiting" pod="shop/${pod}" err="3 Insufficient cpu."`;

describe.each([
  ['probe-failing', probe, [200, 201, 5000]],
  ['pod-unschedulable', unschedulable],
  ['crash-loop', (pod) => backOff('shop', pod, 'app')],
])('a storm of %s', (rule, say, sizes = [200, 201]) => {
  const owners = ['cart', 'web'];
  const sceneOf = (pods) => diagnosisOf({ 'logs/node.log': storm(pods, (n) => say(replicaOf(owners[n % 2], n))) });

  it.each(sizes)('in %i pods is one incident for each owner, judged as with two', async (pods) => {
    const [few, many] = [await sceneOf(2), await sceneOf(pods)];
    expect(many.verdict.health).not.toBe('healthy');
    expect([many.verdict.health, many.brief]).toEqual([few.verdict.health, few.brief]);
    expect(Object.fromEntries(many.of(rule).map(({ object, start, count }) => [object.name, [start, count]]))).toEqual({
      cart: [timeAt(0), Math.ceil(pods / 2) * ROUNDS],
      web: [timeAt(60 / pods), Math.floor(pods / 2) * ROUNDS],
    });
    expect(many.omitted).toEqual([]);
  });
});

describe.each([
  ['unrelated objects', 5000, (n) => reconcile(wordOf(n))],
  ['unrelated pods', 1200, (n) => probe(wordOf(n))],
  ['workloads of two pods', 1200, (n) => probe(replicaOf(wordOf(n >> 1), n))],
])('a storm of %s', (_, most, say) => {
  it.each([15, 16, 101, 200, 201, most])('adds up, with %i subjects', async (subjects) => {
    const { verdict, incidents, root, omitted } = await diagnosisOf({ 'logs/node.log': storm(subjects, say) });
    expect([verdict.health, root.start, totalOf(incidents), omitted]).toEqual([
      'degraded',
      timeAt(0),
      subjects * ROUNDS,
      [],
    ]);
  });
});

describe('one log for each of 1,000 pods', () => {
  const logsOf = (podOf, lines) =>
    Object.fromEntries(range(1000).map((n) => [podLog('shop', podOf(n), 'app'), shifted(lines, n / 100)]));
  const PODS = { replicas: (n) => replicaOf('web', n), strangers: wordOf };
  const LINES = {
    'fatal-error': [[0, 'fatal', 'cannot open the ledger']],
    'unexplained-error': every(6, 0, 360, 'error', '"Ledger is out of balance"'),
    'disk-full': every(10, 0, 120, 'error', 'write /data/ledger: no space left on device'),
    'apiserver-unreachable': every(5, 0, 120, 'error', SAYS.refused),
  };
  const cases = Object.keys(PODS).flatMap((pods) => Object.keys(LINES).map((rule) => [rule, pods]));

  it.each(cases)('adds up to %s in %s, whatever the order of the files', async (rule, pods) => {
    const logs = logsOf(PODS[pods], LINES[rule]);
    const diagnosis = await diagnosisOf(logs);
    const { root, incidents, omitted, verdict } = diagnosis;
    expect(root).toMatchObject({ rule, start: timeAt(0) });
    expect([totalOf(incidents), omitted]).toEqual([1000 * LINES[rule].length, []]);
    if (pods === 'replicas') expect(incidents).toHaveLength(1);

    const reversed = await diagnosisOf(Object.fromEntries(Object.entries(logs).reverse()));
    expect([reversed.verdict, reversed.incidents]).toEqual([verdict, incidents]);
  });
});

it('a rollout that fails pod after pod, for more episodes than are kept, has its true start and count', async () => {
  const lines = range(1000).flatMap((n) =>
    every(20, 10 * n, 10 * n + 100, 'error', backOff('shop', replicaOf('web', n), 'app')),
  );
  const { incidents, omitted } = await diagnosisOf({ 'worker-1/kubelet.log': lines });
  expect([incidents, omitted]).toMatchObject([[{ start: timeAt(0), end: timeAt(10_090), count: 6000 }], []]);
});

it.each([
  ['errors of as many kinds', (n) => `"The ${wordOf(n)} broke"`],
  ['failed probes of as many pods', (n) => probe(wordOf(n))],
  ['failed probes of as many replicas', (n) => probe(replicaOf('web', n))],
  ['retries of as many objects', (n) => reconcile(wordOf(n))],
])('5,000 one-off %s are no incident, and are all accounted for', async (_, say) => {
  const { verdict, incidents, suppressed, omitted } = await diagnosisOf({ 'logs/node.log': storm(5000, say, 1) });
  expect([verdict.health, incidents, totalOf([...suppressed, ...omitted])]).toEqual(['healthy', [], 5000]);
});

describe.each([
  ['before', -300],
  ['after', 300],
])('a root cause that begins %s a flood of its own rule', (_, lead) => {
  const start = 600 + lead;
  const flood = (say, rounds) => shifted(storm(2000, say, rounds), 600);
  const etcdAway = every(
    2,
    start + 2,
    start + 120,
    'warn',
    'grpc: addrConn.createTransport failed: dial tcp 192.0.2.5:2379: connect: connection refused',
  );

  it('is found among one-off errors', async () => {
    const oneOffs = range(5000).map((n) => [600 + n / 10, 'error', `"The ${wordOf(n)} broke"`]);
    const { incidents } = await diagnosisOf({
      app: [...oneOffs, ...every(5, start, 1300, 'error', '"Ledger is out of balance"')],
    });
    expect(incidents).toMatchObject([{ severity: 'medium', start: timeAt(start), count: (1300 - start) / 5 + 1 }]);
  });

  it("is found among one workload's crash loops", async () => {
    const { of } = await diagnosisOf({
      'worker-1/kubelet.log': [
        ...flood((n) => backOff('shop', replicaOf('web', n), 'app'), 10),
        ...every(60, start, start + 120, 'error', backOff('shop', 'db-0', 'db')),
      ],
    });
    expect(of('crash-loop').find(({ object }) => object.name === 'db')).toMatchObject({
      start: timeAt(start),
      count: 3,
    });
  });

  it("is found among many workloads' crash loops, each of which is logged more often", async () => {
    const diagnosis = await diagnosisOf({
      'worker-1/kubelet.log': [
        ...flood((n) => backOff('shop', wordOf(n), 'app'), 10),
        ...every(60, start, start + 120, 'error', backOff('kube-system', 'etcd-a', 'etcd')),
      ],
      'kube-apiserver': etcdAway,
    });
    expect(linksOf(diagnosis)).toEqual(['crash-loop > etcd-unreachable']);
    expect(diagnosis.root).toMatchObject({ component: 'etcd', start: timeAt(start), count: 3 });
  });

  it.each([
    ['replicas', (n) => replicaOf('web', n)],
    ['strangers', (n) => `app${suffixOf(n)}`],
  ])('is found among the logs of dying %s', async (_, podOf) => {
    const deaths = range(1000).map((n) => [
      podLog('shop', podOf(n), 'app'),
      every(10, 600, 630, 'fatal', 'cannot go on'),
    ]);
    const diagnosis = await diagnosisOf({
      ...Object.fromEntries(deaths),
      etcd: [[start, 'fatal', 'cannot go on']],
      'kube-apiserver': etcdAway,
    });
    expect(diagnosis.root).toMatchObject({ rule: 'fatal-error', component: 'etcd', start: timeAt(start), count: 1 });
  });
});

describe('a failure that goes on, after larger ones of its rule on other objects', () => {
  const failing = (names) => names.flatMap((n) => every(10, 0, 1000, 'error', reconcile(wordOf(n))));
  const lasting = every(20, 20_000, 21_000, 'error', reconcile('ledger'));
  const calm = [21_000, 'info', SAYS.tick];
  const logsOf = (count, linesOf, file = 'app.txt') =>
    Object.fromEntries(range(count).map((n) => [`pod-logs/shop/${wordOf(n)}/${file}`, linesOf(n)]));

  it.each([
    ['in its own log', { ledger: [...failing(range(150)), ...lasting] }],
    ['in logs that go on calmly', { ...logsOf(400, (n) => [...failing([n]), calm]), ledger: lasting }],
    ['with which earlier runs ended', { ...logsOf(400, (n) => failing([n]), 'app.previous.log'), ledger: lasting }],
  ])('%s, is the root cause', async (_, logs) => {
    const { verdict, root } = await diagnosisOf(logs);
    expect([verdict.health, root?.start, root?.end]).toEqual(['degraded', timeAt(20_000), timeAt(21_000)]);
  });

  it('is kept among the one-off errors that follow it', async () => {
    const oneOffs = range(200).map((n) => [21_001 + n / 100, 'error', reconcile(`new-${wordOf(n)}`)]);
    const logs = logsOf(400, (n) => [...failing([n]), oneOffs[n] ?? calm]);
    const { verdict, root } = await diagnosisOf({ ...logs, ledger: lasting });
    expect([verdict.health, root?.start]).toEqual(['degraded', timeAt(20_000)]);
  });
});

describe('a failure that goes on, among harmless bursts of its rule that each have more records', () => {
  const burstOf = (n) => every(3, 100 + n / 10, 139 + n / 10, 'error', reconcile(wordOf(n)));
  const lasting = every(60, 300, 900, 'error', reconcile('ledger'));
  const calm = [900, 'info', SAYS.tick];

  it.each([
    ['120 in its own log', { ledger: [...range(120).flatMap(burstOf), ...lasting] }],
    ['more in its own log than can be open at once', { ledger: [...range(300).flatMap(burstOf), ...lasting] }],
    [
      '400 in other logs',
      { ...Object.fromEntries(range(400).map((n) => [wordOf(n), [...burstOf(n), calm]])), ledger: lasting },
    ],
  ])('%s, is the root cause', async (_, logs) => {
    const { verdict, root } = await diagnosisOf(logs);
    expect([verdict.health, root?.start, root?.count]).toEqual(['degraded', timeAt(300), 11]);
  });
});

it.each([
  ['replicas', 40, (n) => probe(replicaOf('web', n))],
  ['objects', 300, (n) => reconcile(wordOf(n))],
])('more %s than can be open at once add up, when each fails in bursts with long pauses', async (_, subjects, say) => {
  const lines = storm(subjects, say).flatMap((line) => [line, line]);
  const { verdict, incidents, omitted } = await diagnosisOf({ 'worker-1/kubelet.log': lines });
  expect([verdict.health, totalOf(incidents), omitted]).toEqual(['degraded', lines.length, []]);
});

describe("replicas' crash loops that follow each other", () => {
  const loopOf = (n, from, to) => every(20, from, to, 'error', backOff('shop', replicaOf('web', n), 'app'));
  const verdictOf = async (loops) => {
    const { verdict, incidents } = await diagnosisOf({ 'worker-1/kubelet.log': [...loops, [3000, 'info', SAYS.tick]] });
    return [verdict.now, incidents.map(({ outcome }) => outcome)];
  };

  it('go on if the last one does', async () => {
    const loops = range(10).flatMap((n) => loopOf(n, 300 * n, 300 * n + 300));
    expect(await verdictOf(loops)).toEqual(['broken', ['ongoing']]);
  });

  it('are over if the one that lasted is in a log that ended before the last one recovered', async () => {
    const { verdict } = await diagnosisOf({
      'worker-1/kubelet.log': [...loopOf(1, 0, 400), [3000, 'info', SAYS.tick]],
      'worker-2/kubelet.log': loopOf(2, 100, 200),
    });
    expect(verdict.now).toBe('recovered');
  });

  it('are over if all are', async () => {
    const loops = range(5).flatMap((n) => loopOf(n, 300 * n, 300 * n + 300));
    expect(await verdictOf(loops)).toEqual(['recovered', ['recovered']]);
  });
});
