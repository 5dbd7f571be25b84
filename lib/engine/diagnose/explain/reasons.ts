import { pullErrorIn } from '../../cluster/checks/images.ts';
import { refTo } from '../../cluster/names.ts';
import type { Topology } from '../../cluster/topology.ts';
import type { Candidate } from '../candidate/candidate.ts';

// What the checks would say of an incident, from the words of the logs, for archives that hold no objects.

const REASONS: Readonly<Record<string, (said: string) => string | undefined>> = {
  'image-pull-failed': (said) => pullErrorIn(said)?.reason,
  'oom-kill': (said) =>
    /TaskOOM|MEMCG|Memory cgroup|OOMKilled/.test(said) && !/CONSTRAINT_NONE/.test(said) ? 'memory-limit' : undefined,
  'container-config-failed': missingSettingIn,
  'volume-mount-failed': missingSettingIn,
  'volume-setup-failed': missingSettingIn,
  'quota-exceeded': (said) =>
    /requested: [\w.-]*?(cpu|memory|storage|pods|services)/.exec(said)?.[1]?.replace(/^/, 'quota-'),
  'node-pressure': (said) =>
    /ephemeral-storage|DiskPressure/.test(said)
      ? 'disk-pressure'
      : /"memory\\*"/.test(said)
        ? 'memory-pressure'
        : undefined,
};

/** kube-controller-manager's words for a ReplicaSet whose pods are refused. */
const REFUSED_SET = /sync \\*"([\w-]{1,63})\/([\w.-]{1,253})\\*" failed with/;

function missingSettingIn(said: string): string | undefined {
  return /(secret|configmap) \\*"[^"]{1,260}" not found/i.exec(said)?.[1]?.toLowerCase().concat('-missing');
}

/** A DaemonSet's pods are named like a Job's, but it has only one on each node. */
function isJob({ object, place, rule }: Candidate, topology: Topology): boolean {
  const isGuessed = object?.kind === 'DaemonSet' && topology.podsOf(object).length === 0 && !topology.workload(object);
  return isGuessed && Boolean(rule.spec.fatal) && place.pods.length > Math.max(1, place.nodes.length);
}

export function readReasons(candidates: readonly Candidate[], topology: Topology): void {
  for (const candidate of candidates.filter(({ excuse, faults }) => !excuse && faults.length === 0)) {
    const { rule, episodes, subject, object } = candidate;
    const reasonIn = REASONS[rule.spec.id];
    const said = episodes
      .flatMap(({ episode: { first, last } }) => (last ? [first.text, last.text] : first.text))
      .filter((text) => reasonIn || text.ask((logged) => logged.includes(' failed with')))
      .map((text) => text.redacted())
      .join('\n');
    // An image's own name may hold any word.
    candidate.reason ??= reasonIn?.(rule.spec.subject ? said.replaceAll(subject, '') : said);
    const [, namespace, name] = REFUSED_SET.exec(said) ?? [];
    if (name && !rule.spec.fallback) candidate.affects = [topology.topOf({ kind: 'ReplicaSet', namespace, name })];
    if (object && isJob(candidate, topology)) {
      candidate.object = refTo({ ...object, kind: 'Job' });
      candidate.reason = 'job-failed';
    }
  }
}
