import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { alreadyRedacted } from '../../../lib/base/redact/unredacted.ts';
import { WaitingTexts } from '../../../lib/base/redact/waiting-texts.ts';
import { loadRules } from '../../../lib/engine/rules/user-rules.ts';
import { diagnosisOf, every, logOf, SAYS, timeAt } from './scene.ts';
import { backOff, linksOf, podLog, replicaOf } from './workloads.ts';

const loopOf = (...names) => every(15, 12, 120, 'error', backOff(...names));
const dying = (message) => [
  [0, 'info', SAYS.tick],
  [10, 'fatal', message],
];

describe('a fatal error', () => {
  const scene = (namespace, pod, container) =>
    diagnosisOf({
      [podLog(namespace, pod, container)]: dying('cannot open the ledger'),
      'worker-1/kubelet.log': loopOf('prod', 'db-0', 'db'),
    });

  it('explains the crash loop of its own container', async () => {
    const diagnosis = await scene('prod', 'db-0', 'db');
    expect(linksOf(diagnosis)).toEqual(['fatal-error > crash-loop']);
    expect(diagnosis.verdict.confidence).toBe('high');
    expect(diagnosis.root.object).toEqual({ kind: 'StatefulSet', namespace: 'prod', name: 'db' });
  });

  it.each([
    ['namespace', 'staging', 'db-0', 'db'],
    ['pod', 'prod', 'db-1', 'db'],
    ['workload', 'prod', 'archive-0', 'db'],
    ['container', 'prod', 'db-0', 'exporter'],
  ])('does not explain one in another %s', async (_, ...names) => {
    const diagnosis = await scene(...names);
    expect(diagnosis.incidents.map(({ rule }) => rule).sort()).toEqual(['crash-loop', 'fatal-error']);
    expect(linksOf(diagnosis)).toEqual([]);
  });

  it("of a user's own rule explains its crash loop, with no edge declared", async () => {
    const rules = await loadRules(
      `rules: [{id: licence-expired, title: The licence has expired, explanation: It exits., advice: Renew it.,
                match: [{phrase: licence has expired}], fatal: true, severity: critical}]`,
      'my.yaml',
    );
    const logs = {
      [podLog('prod', 'db-0', 'db')]: [[10, 'info', 'The licence has expired']],
      'worker-1/kubelet.log': loopOf('prod', 'db-0', 'db'),
    };
    const diagnosis = await diagnosisOf(logs, { rules });
    expect(linksOf(diagnosis)).toEqual(['licence-expired > crash-loop']);
    expect(diagnosis.root.rule).toBe('licence-expired');
  });
});

describe("the kernel's OOM kill of redis", () => {
  const scene = (kernelLog) =>
    diagnosisOf({
      [kernelLog]: [[10, 'error', 'Memory cgroup out of memory: Killed process 4121 (redis) total-vm:912340kB']],
      'worker-1/kubelet.log': loopOf('shop', 'cache-0', 'redis'),
    });

  it('explains its crash loop on the same node', async () => {
    const diagnosis = await scene('worker-1/kern.log');
    expect([linksOf(diagnosis), diagnosis.verdict.confidence]).toEqual([['oom-kill > crash-loop'], 'high']);
  });

  it('does not explain one on another node', async () => {
    const diagnosis = await scene('worker-2/kern.log');
    expect([diagnosis.incidents.length, linksOf(diagnosis)]).toEqual([2, []]);
  });

  it('on an unknown node may explain it, with less confidence', async () => {
    const diagnosis = await scene('logs/kern.log');
    expect(linksOf(diagnosis)).toEqual(['oom-kill > crash-loop']);
    expect(diagnosis.verdict).toMatchObject({
      confidence: 'medium',
      confidenceReason: expect.stringContaining('does not show that a cause and its effect are of the same'),
    });
  });
});

describe("CoreDNS's loop exit and its pod's crash loop", () => {
  const pod = replicaOf('coredns', 1);
  const LOOP = 'plugin/loop: Loop (127.0.0.1:41210 -> :53) detected for zone "."';
  const untimed = `.:53\nCoreDNS-1.11.3\n[FATAL] ${LOOP}\n`;
  const scene = (log) =>
    diagnosisOf({
      [`pod-logs/kube-system/${pod}/coredns.txt`]: log,
      'worker-1/kubelet.log': loopOf('kube-system', pod, 'coredns'),
    });

  it.each([
    ['with times', dying(LOOP)],
    ['with no times', untimed],
  ])('are one chain, %s', async (_, log) => {
    const diagnosis = await scene(log);
    expect([diagnosis.root.rule, linksOf(diagnosis)]).toEqual(['dns-loop', ['dns-loop > crash-loop']]);
    expect(diagnosis.verdict.headline).not.toMatch(/separately/i);
  });

  it('are not said to fit in time, where a log has no times', async () => {
    expect((await scene(untimed)).verdict).toMatchObject({
      confidence: 'medium',
      confidenceReason: expect.stringContaining('has no times'),
    });
  });
});

describe("containerd's OOM events", () => {
  const idOf = (digit) => `${digit}d1c`.repeat(16);
  const WORDINGS = {
    '1.x': {
      sandbox: (pod) => `&PodSandboxMetadata{Name:${pod},Uid:5d1c0e77,Namespace:shop,Attempt:0,}`,
      container: (n) => `&ContainerMetadata{Name:app,Attempt:${n},}`,
      oom: (id) => `&TaskOOM{ContainerID:${id},XXX_unrecognized:[],}`,
    },
    '2.x': {
      sandbox: (pod) => `name:"${pod}" uid:"5d1c0e77" namespace:"shop"`,
      container: (n) => `name:"app" attempt:${n}`,
      oom: (id) => `container_id:"${id}"`,
    },
  };
  const write = (messages) =>
    messages
      .map(({ time, message }) => `time="${new Date(time).toISOString()}" level=info msg=${JSON.stringify(message)}\n`)
      .join('');

  /** Each run of the container has an id of its own. A kill is told for that, and may be for the sandbox too. */
  function killsOf({ sandbox, container, oom }, replica, kills, toldOf) {
    const sandboxId = idOf(`a${replica}`).slice(0, 64);
    const runs = Array.from({ length: kills }, (_, n) => {
      const ids = { sandbox: sandboxId, container: idOf(`${replica}${n}`).slice(0, 64) };
      const created = `CreateContainer within sandbox "${sandboxId}" for ${container(n)} returns container id "${ids.container}"`;
      const time = 10 + 20 * n + replica;
      return [[time - 5, 'info', created], ...toldOf.map((what) => [time, 'info', `TaskOOM event ${oom(ids[what])}`])];
    });
    const started = `RunPodSandbox for ${sandbox(replicaOf('web', replica))} returns sandbox id "${sandboxId}"`;
    return [[0, 'info', started], ...runs.flat()];
  }

  describe.each(Object.entries(WORDINGS))('in the words of %s', (_, wording) => {
    it.each([
      [['container'], [4]],
      [['sandbox'], [4]],
      [['sandbox', 'container'], [4]],
      [
        ['sandbox', 'container'],
        [4, 3, 2],
      ],
      [
        ['container', 'sandbox'],
        [2, 3, 4],
      ],
    ])('are one incident of the workload, told by the ids of %j, with %j kills', async (toldOf, kills) => {
      const lines = kills.flatMap((count, replica) => killsOf(wording, replica, count, toldOf));
      const { incidents } = await diagnosisOf({ 'worker-1/containerd.log': lines }, { write });
      expect(incidents).toMatchObject([
        {
          rule: 'oom-kill',
          object: { kind: 'Deployment', namespace: 'shop', name: 'web' },
          subject: expect.stringMatching(/^shop\/web/),
          start: timeAt(10),
          count: kills.reduce((sum, count) => sum + count),
        },
      ]);
    });
  });
});

describe('copies of one log', () => {
  const log = logOf(every(1, 0, 60, 'error', SAYS.refused));

  it.each([
    ['in unknown places', 'a/app.log', 'b/saved.log'],
    ['of which one is placed', 'pod-logs/shop/web-0/app.txt', 'b/saved.log'],
  ])('are one witness, %s', async (_, path, copy) => {
    const [once, twice] = [await diagnosisOf({ [path]: log }), await diagnosisOf({ [path]: log, [copy]: log })];
    expect(twice.root).toMatchObject({ rule: 'apiserver-unreachable', count: 61 });
    expect(twice.verdict).toEqual(once.verdict);
  });

  it('are one witness, though one copy is abridged at once and the other only when it is read', async () => {
    vi.spyOn(WaitingTexts.prototype, 'keep').mockImplementation((text) => alreadyRedacted(text.redacted()));
    onTestFinished(() => vi.restoreAllMocks());
    const long = every(20, 10, 190, 'error', `write /data/db: no space left on device ${'and so on '.repeat(600)}`);
    const tooLongToPack = [0, 'info', 'blob '.repeat(13_000)];
    const { root } = await diagnosisOf({ 'a/saved.log': long, 'b/saved.log': [tooLongToPack, ...long] });
    expect(root).toMatchObject({ rule: 'disk-full', count: 10 });
  });

  it('are not what two pods with the same words are', async () => {
    const { root, verdict } = await diagnosisOf({ 'kube-scheduler': log, 'kube-proxy': log });
    expect([root.count, verdict.confidenceReason]).toEqual([122, '2 logs agree, and their times fit.']);
  });
});

it('two logs with no times are not said to fit in time', async () => {
  const log = (name) => `[ERROR] ${name}: ${SAYS.refused}\n`.repeat(30);
  const { root, verdict } = await diagnosisOf({ 'kube-scheduler': log('a'), 'kube-proxy': log('b') });
  expect([root.count, root.start, verdict.confidence]).toEqual([60, null, 'medium']);
});
