import { describe, expect, it } from 'vitest';
import { busy, diagnosisOf, every, SAYS, STALL, shifted } from './scene.ts';
import { logPath, pod, podName, state } from './state.ts';

const HOUR = 3600;
const calm = (until) => [...every(10, 130, 400, 'info', SAYS.tick), [until, 'info', SAYS.tick]];

/** etcd stalls at each of these hours, and the capture is at `until`. Everything starts again after each. */
function stalls(hours, until) {
  const restarted = { ...STALL, 'kube-scheduler': [...STALL['kube-scheduler'], [125, 'info', SAYS.started]] };
  const logs = Object.entries(restarted).map(([name, lines]) => [
    name,
    [
      ...hours.flatMap((hour, n) =>
        shifted(
          lines.filter(([, , text]) => n === 0 || text !== SAYS.apiserverBanner),
          hour * HOUR,
        ),
      ),
      ...calm(until),
    ],
  ]);
  return diagnosisOf(Object.fromEntries(logs));
}

describe('an outage that is over', () => {
  it('keeps its severity while it is recent, and the headline says that it recovered', async () => {
    const { verdict } = await stalls([0], 900);
    expect(verdict).toMatchObject({
      health: 'failed',
      now: 'recovered',
      headline: expect.stringContaining('recovered'),
    });
  });

  it('is low once it is over an hour old', async () => {
    const { verdict, of } = await stalls([0], 3 * HOUR);
    expect(verdict).toMatchObject({ health: 'healthy', now: 'fine' });
    expect(of('etcd-timeout')).toMatchObject([
      { severity: 'low', explanation: expect.stringContaining('before the capture') },
    ]);
  });

  it("keeps its severity if it keeps coming back, and has its date if that is not the capture's", async () => {
    const { verdict } = await stalls([0, 5], 20 * HOUR);
    expect(verdict).toMatchObject({
      health: 'failed',
      now: 'recovered',
      headline: expect.stringContaining('on 2026-01-05'),
    });
  });

  it("is low if it came with a node's boot", async () => {
    const kubelet = (start) => [
      [start, 'info', '"Kubelet version" kubeletVersion="v1.34.0"'],
      ...every(1, 100, 130, 'error', SAYS.refused),
      ...calm(600),
      ...busy(90),
    ];
    const apiserver = {
      'kube-apiserver': busy(600),
      operator: [...busy(600), ...every(1, 100, 130, 'error', SAYS.refused)],
    };
    expect((await diagnosisOf({ ...apiserver, kubelet: kubelet(60) })).verdict.health).toBe('healthy');
    expect((await diagnosisOf({ ...apiserver, kubelet: kubelet(-900) })).verdict.health).toBe('degraded');
  });

  const on = (nodeName, app) => ({ ...pod(app), spec: { ...pod(app).spec, nodeName } });
  const masters = ['node-a', 'node-b', 'node-c'];
  const kubeletOf = (node) => `nodes/${node}/kubelet.log`;

  it.each([
    ['is low if one of three replicas was missed on one node for 90 s', {}, 'healthy'],
    ['counts if two nodes missed it for that long', { paths: masters.slice(1).map(kubeletOf) }, 'degraded'],
    ['counts if a pod on another node missed it too', { paths: [kubeletOf('node-a'), logPath('web')] }, 'degraded'],
    ['counts if it took longer than a restart does', { seconds: 200 }, 'degraded'],
    ['counts if it came back every five minutes', { times: 12 }, 'degraded'],
    ['counts if all pods of its name are on one node', { nodes: ['node-a', 'node-a'] }, 'degraded'],
  ])('%s', async (_, { nodes = masters, paths = [kubeletOf('node-a')], seconds = 90, times = 1 }, health) => {
    const pods = [on('node-b', 'web'), ...nodes.map((node, n) => on(node, `kube-apiserver-${n}`))];
    const capture = 300 * times + 300;
    const outage = every(2, 100, 100 + seconds, 'error', SAYS.refused);
    const lines = [...busy(capture), ...Array.from({ length: times }, (_, n) => shifted(outage, 300 * n)).flat()];
    const logs = Object.fromEntries(paths.map((path, n) => [path, shifted(lines, n)]));
    const { verdict, of } = await diagnosisOf({ ...logs, ...state(pods, capture) });
    expect([verdict.health, of('apiserver-unreachable').length]).toEqual([health, times]);
  });

  it('comes after what is still broken, however much worse it was', async () => {
    const logs = {
      ...STALL,
      'kube-scheduler': [],
      'kube-apiserver': [
        ...STALL['kube-apiserver'],
        ...calm(600),
        ...every(5, 500, 600, 'warn', SAYS.webhook('closed')),
      ],
    };
    const { verdict, root } = await diagnosisOf(logs);
    expect([verdict.health, verdict.now, root.rule]).toEqual(['failed', 'broken', 'webhook-failed-closed']);
  });
});

describe('a single exit', () => {
  const died = { [logPath('ledger', true)]: [...busy(200), [200, 'fatal', 'the tariff file was half written']] };

  it('is a failure where nothing shows what came after', async () => {
    expect((await diagnosisOf(died)).verdict).toMatchObject({ health: 'failed', now: 'broken' });
  });

  it("is over, by the object's state or by a later run's log", async () => {
    for (const sequel of [state([pod('ledger', { restarts: 1 })]), { [logPath('ledger')]: shifted(busy(300), 205) }]) {
      const { verdict, brief } = await diagnosisOf({ ...died, ...sequel });
      expect([verdict.health, verdict.now, brief]).toEqual(['healthy', 'fine', ['fatal-error low fatal']]);
    }
  });

  it('is history where its file goes on for days', async () => {
    const syslog =
      'Jan  5 10:00:00 node-a modprobe[7]: FATAL: Module nf_example not found\nJan 10 10:00:00 node-a cron[9]: done\n';
    expect((await diagnosisOf({ 'var/log/syslog': syslog })).verdict.health).toBe('healthy');
  });
});

describe('honesty', () => {
  const erring = {
    [logPath('ledger')]: [...busy(600), ...every(2, 200, 600, 'error', 'The ledger is out of balance')],
  };

  it('keeps an unexplained error low while everything is ready', async () => {
    expect((await diagnosisOf(erring)).verdict).toMatchObject({ health: 'degraded', confidence: 'low' });
    expect((await diagnosisOf({ ...erring, ...state([pod('ledger')]) })).brief).toEqual([
      'unexplained-error low ongoing',
    ]);
  });

  it('is sure of health only with the state to show it, and says what it lacked', async () => {
    const quiet = { [logPath('ledger')]: busy(600) };
    expect((await diagnosisOf(quiet)).verdict).toMatchObject({
      health: 'healthy',
      confidence: 'medium',
      notExamined: ['no cluster state', 'no kubelet log', 'no control-plane logs'],
    });
    const { verdict } = await diagnosisOf({ ...quiet, ...state([pod('ledger')]) });
    expect(verdict).toMatchObject({ health: 'healthy', confidence: 'high' });
    expect(verdict.notExamined).not.toContain('no cluster state');
  });

  it('does not suppress trouble that is still going at the capture', async () => {
    const cni = (to) => ({
      'nodes/node-a/kubelet.log': [...busy(600), ...every(1, to - 60, to, 'error', 'cni plugin not initialized')],
    });
    expect((await diagnosisOf(cni(600))).root).toMatchObject({
      reason: 'cni-not-ready',
      object: { kind: 'Node', name: 'node-a' },
    });
    expect((await diagnosisOf(cni(300))).suppressed).toMatchObject([{ rule: 'cni-not-ready', harmless: false }]);
  });

  it("puts a network plugin's death before the clients that then lost the API", async () => {
    const lost = 'Get "https://10.96.0.1:443/api/v1/namespaces": dial tcp 10.96.0.1:443: i/o timeout';
    const { root, incidents } = await diagnosisOf({
      'pod-logs/kube-system/cilium-x7k2p/cilium-agent.txt': [
        ...busy(100),
        [500, 'fatal', 'the tunnel mode is not known'],
      ],
      [`pod-logs/shop/${podName('operator')}/operator.txt`]: [...busy(600), ...every(5, 510, 600, 'error', lost)],
    });
    expect(root.object).toMatchObject({ name: 'cilium' });
    expect(incidents.filter(({ causedBy }) => causedBy.length === 0)).toEqual([root]);
  });
});
