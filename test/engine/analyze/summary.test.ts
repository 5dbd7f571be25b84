import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { baselineOf } from '../../../lib/model/baseline.ts';
import { digestOf } from '../../../lib/model/digest.ts';
import { addToSketch, latencyOf, mergeLatencies, newSketch } from '../../../lib/model/latency.ts';
import { resultSchema } from '../../../lib/model/result.ts';
import { APISERVER_LOG, ETCD_LOG } from '../../support/logs.ts';
import { lines, read } from '../../support/reading.ts';
import { tarOf } from '../unpack/build.ts';

const klog = (clock: string, caller: string, message: string) =>
  `I0304 ${clock}.000000       1 ${caller}:1] ${message}`;

describe('the summary', () => {
  it('counts, dates and names each log, and fits its schema', async () => {
    const { summary, result } = await read(tarOf({ 'a.txt': APISERVER_LOG, 'b.txt': ETCD_LOG }));
    expect(resultSchema.parse(result)).toEqual(result);
    expect(summary).toMatchObject({
      status: 'complete',
      records: 14,
      levels: { info: 9, warn: 4, error: 1 },
      start: '2026-03-04T10:00:00.000Z',
      end: '2026-03-04T10:09:00.000Z',
      files: [
        { path: 'a.txt', component: 'kube-apiserver', version: 'v1.30.4', format: 'klog', timeBasis: 'content' },
        { path: 'b.txt', component: 'etcd', version: '3.5.15', format: 'zap-json', timeBasis: 'explicit' },
      ],
      latencies: [
        { component: 'etcd', metric: 'etcd-slow-request', count: 3, maxMs: 1200 },
        { component: 'kube-apiserver', metric: 'apiserver-slow-request', count: 1, maxMs: 800 },
      ],
    });
    expect(summary.patterns.reduce((sum, { count }) => sum + count, 0)).toBe(14);
    expect(summary.patterns).toContainEqual(
      expect.objectContaining({
        template: 'apply request took too long',
        level: 'warn',
        count: 3,
        last: '2026-03-04T10:00:07.000Z',
      }),
    );
    expect(summary.timeline.bucketMs).toBe(5000);
    expect(summary.timeline.series[0].points.map(({ time, levels }) => [time.slice(11, 19), levels.warn])).toEqual([
      ['10:00:00', 0],
      ['10:00:05', 3],
      ['10:05:00', 0],
    ]);
  });

  it('tells an operator of requests, groups, services and the database', async () => {
    const { operations } = (await read(tarOf({ a: APISERVER_LOG, b: ETCD_LOG }))).summary;
    expect(operations).toMatchObject({
      slowestRequests: [
        {
          durationMs: 800,
          verb: 'PUT',
          resource: 'leases',
          client: 'cart-operator',
          etcdShare: 0.75,
          path: 'a',
          line: 6,
          time: '2026-03-04T10:00:20.900Z',
        },
      ],
      etcdShare: 0.75,
      apiGroups: ['apps/v1', 'v1'],
      services: [
        { service: 'shop/café', clusterIPs: ['192.0.2.17', '2001:db8::17'], time: '2026-03-04T10:00:02.000Z' },
      ],
      etcd: { dbSizeBytes: 8_000_000, dbSizeInUseBytes: 3_000_000, compactions: 1, slowestCompactionMs: 31.5 },
    });
  });

  it('lists the slowest requests of all logs, whatever their order', async () => {
    const traceOf = (ms: number) =>
      klog('10:00:20', 'trace.go', `Trace[1]: "Get" verb:GET (04-Mar-2026 10:00:19.000) (total time: ${ms}ms):`);
    const logOf = (least: number, step: number) =>
      lines(...Array.from({ length: 12 }, (_, n) => traceOf(least + step * n)));
    const logs = Object.entries({ a: logOf(500, 10), b: logOf(520, 10), c: logOf(560, 0) });
    const slowestOf = async (entries) =>
      (await read(tarOf(Object.fromEntries(entries)))).summary.operations.slowestRequests.map(
        ({ path, durationMs }) => `${path}${durationMs}`,
      );
    const slowest = 'b630 b620 a610 b610 a600 b600 a590 b590 a580 b580'.split(' ');
    expect([await slowestOf(logs), await slowestOf(logs.toReversed())]).toEqual([slowest, slowest]);
  });

  it('times each certificate from request to Ready, in old and new wording', async () => {
    const request = (clock: string, key: string) =>
      klog(clock, 'trigger_controller.go', `"Certificate must be re-issued" key="${key}" reason="DoesNotExist"`);
    const { summary } = await read(
      lines(
        request('10:00:00', 'shop/web'),
        request('10:00:01', 'shop/api'),
        request('10:00:02', 'shop/stuck'),
        klog(
          '10:00:04',
          'conditions.go',
          'Found status change for Certificate "web" condition "Ready": "False" -> "True"; setting lastTransitionTime',
        ),
        klog(
          '10:00:09',
          'conditions.go',
          '"Found status change for Certificate condition; setting lastTransitionTime" certificate="shop/api" condition="Ready" oldStatus="False" status="True"',
        ),
      ),
    );
    expect(summary.operations.certificates.map(({ name, readyAfterMs }) => [name, readyAfterMs])).toEqual([
      ['api', 8000],
      ['stuck', null],
      ['web', 4000],
    ]);
  });

  it("reads etcd 3.4's wording, and takes no client's trace for a request", async () => {
    const old =
      '2026-03-04 10:00:00.000000 W | etcdserver: read-only range request "key:\\"/a\\" " with result "size:4" took too long (1.5s) to execute';
    const client = klog(
      '10:00:00',
      'trace.go',
      'Trace[1]: "Reflector ListAndWatch" name:x (04-Mar-2026 09:59:40.000) (total time: 20000ms):',
    );
    expect((await read(lines(old, client))).summary.latencies).toMatchObject([
      { metric: 'etcd-slow-request', maxMs: 1500 },
    ]);
  });

  it('stays under 2 MB, and says what it left out', async () => {
    const word = (n: number) =>
      [...n.toString(20)].map((digit) => 'bakedimulotysrepgnac'[Number.parseInt(digit, 20)]).join('o');
    const log = (file: number) =>
      lines(
        ...Array.from({ length: 20 }, (_, n) =>
          klog('10:00:00', 'a.go', `the ${word(400 + file)} met a ${word(400 + n)} today`),
        ),
      );
    const files = Object.fromEntries(
      Array.from({ length: 2000 }, (_, n) => [
        `pod-logs/namespace-${n}/some-long-workload-name-${n}/container.txt`,
        log(n),
      ]),
    );
    const { summary } = await read(tarOf(files));
    expect([summary.files.length, summary.records]).toEqual([2000, 40_000]);
    expect(JSON.stringify(summary).length).toBeLessThan(2e6);
    expect(summary.omitted.map(({ what }) => what)).toEqual(['patterns', "patterns' examples", "records' patterns"]);
  });
});

describe('the component', () => {
  const componentOf = async (path: string, ...log: string[]) =>
    (await read(tarOf({ [path]: lines(...log) }))).summary.files[0].component;
  const logfmt = (message: string, pairs = '') => `time="2026-03-04T10:00:00Z" level=info msg="${message}" ${pairs}`;

  it.each([
    ['kubelet', klog('10:00:00', 'pod_workers.go', '"Syncing"')],
    ['kube-proxy', klog('10:00:00', 'proxier.go', '"Syncing rules"')],
    ['kube-scheduler', klog('10:00:00', 'schedule_one.go', '"Bound"')],
    [
      'kube-controller-manager',
      '{"ts":1772618400000.1,"caller":"replicaset/replica_set.go:676","msg":"Finished syncing","v":0}',
    ],
    ['cert-manager', klog('10:00:00', 'controller.go', '"synced" logger="cert-manager.issuers"')],
    ['containerd', logfmt('shim disconnected')],
    ['cri-o', logfmt('Created container', 'name=/runtime.v1.RuntimeService/CreateContainer')],
    ['cilium', logfmt('Endpoint is ready', 'subsys=endpoint')],
    ['coredns', '[ERROR] plugin/errors: 2 example.com. A: no healthy proxies'],
    ['kernel', '[   12.000001] eth0: up'],
    ['unknown', klog('10:00:00', 'main.go', 'hello')],
  ])('is %s by content alone, with no start-up line', async (component, line) => {
    expect(await componentOf('a.txt', line)).toBe(component);
  });

  it('is unknown for the logs of several, joined', async () => {
    const callers = 'alloc aggregator repairip crd_finalizer replica_set job_controller disruption horizontal'.split(
      ' ',
    );
    const log = callers.map((caller) => klog('10:00:00', `${caller}.go`, `the ${caller.replace('_', ' ')} runs`));
    expect([await componentOf('a', ...log), await componentOf('a', ...log.slice(0, 5))]).toEqual([
      'unknown',
      'kube-apiserver',
    ]);
  });

  it("is the container's for a program that only shares the API server's library", async () => {
    const log = [
      klog('10:00:00', 'genericapiserver.go', 'a'),
      klog('10:00:00', 'cacher.go', 'b'),
      klog('10:00:00', 'status.go', 'c'),
    ];
    expect(await componentOf('pod-logs/kube-system/metrics-server-0/metrics-server.txt', ...log)).toBe(
      'metrics-server',
    );
  });

  it("is the workload's where the container's name says nothing", async () => {
    expect(
      await componentOf('pod-logs/shop/cart-operator-7d9f8b6c5d-x2x4z/manager.txt', klog('10:00:00', 'a.go', 'a')),
    ).toBe('cart-operator');
  });
});

it('merges sketches into percentiles within 1% of the exact ones', () => {
  const latency = (values: number[]) => {
    const sketch = newSketch();
    for (const value of values) addToSketch(sketch, value);
    return latencyOf('etcd', 'metric', sketch);
  };
  const values = fc.array(fc.integer({ min: 1, max: 1e6 }), { minLength: 1, maxLength: 200 });
  fc.assert(
    fc.property(values, values, (a, b) => {
      const all = [...a, ...b].sort((x, y) => x - y);
      const [merged] = mergeLatencies([latency(a), latency(b)]);
      expect(merged).toEqual(latency(all));
      expect(Math.abs(merged.p90Ms / all[Math.ceil(all.length * 0.9) - 1] - 1)).toBeLessThan(0.011);
    }),
    { seed: 4 },
  );
});

it('patterns an unhandled error by the error, as before Kubernetes 1.31', async () => {
  const { records } = await read(
    lines(
      klog('10:00:00', 'a.go', 'watch of "pods" ended'),
      klog('10:00:01', 'a.go', '"Unhandled Error" err="watch of \\"nodes\\" ended" logger="UnhandledError"'),
      '{"ts":1772618402000.1,"caller":"x/a.go:1","msg":"Unhandled Error","err":"watch of \\"jobs\\" ended"}',
      klog('10:00:03', 'a.go', '"Unhandled Error" err="the handler timed out" logger="UnhandledError"'),
    ),
  );
  expect(records.map(({ patternId }) => patternId === records[0].patternId)).toEqual([true, true, true, false]);
});

it('begins a bucket at or before its records, also where a zone puts them before 1970', async () => {
  const zap = (clock: string) => `{"level":"info","ts":"1970-01-01T${clock}+0800","msg":"no clock yet"}`;
  const { summary } = await read(lines(zap('00:00:01.500'), zap('00:10:02.500')));
  expect(summary.timeline.series[0].points.map(({ time }) => time)).toEqual([
    '1969-12-31T16:00:00.000Z',
    '1969-12-31T16:10:00.000Z',
  ]);
});

it("counts a pattern's levels apart, ranks it by the gravest, and quotes a record at that level", async () => {
  const record = (level, msg) => JSON.stringify({ level, ts: '2026-03-04T10:00:00Z', msg, token: 'madeup' });
  const calls = [...Array(50).fill('info'), 'error', 'error'].map((level) => record(level, 'finished call'));
  const { summary, result } = await read(lines(...calls, ...Array(3).fill(record('error', 'sync failed'))));
  expect(summary.patterns).toMatchObject([
    { template: 'sync failed', count: 3 },
    {
      template: 'finished call',
      level: 'error',
      count: 52,
      levels: { info: 50, error: 2 },
      example: { path: 'input', line: 51, text: calls[50].replace('madeup', '[REDACTED]') },
    },
  ]);
  expect(digestOf(result).errorPatterns.map(({ count }) => count)).toEqual([3, 2]);
  expect(Object.values(baselineOf([{ incidents: [], patterns: summary.patterns }]).patterns)).toEqual([3, 2]);
});

it.each(['', 'a'])("never cuts a pattern's example in the middle of an emoji, after %j", async (shift) => {
  const { summary } = await read(lines(klog('10:00:00', 'a.go', `${shift}${'🔥'.repeat(200)}`)));
  expect(summary.patterns[0].example.text).toMatch(/🔥…$/u);
});
