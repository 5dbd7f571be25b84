import { groupBy } from '../../../base/group-by.ts';
import { memoized } from '../../../base/memoized.ts';
import { alreadyRedacted } from '../../../base/redact/unredacted.ts';
import { kubectl } from '../../cluster/checks/check.ts';
import { lastExitOf } from '../../cluster/checks/exits.ts';
import type { LogInfo } from '../../match/log.ts';
import type { Ending } from '../../match/matches.ts';
import { API_REQUEST } from '../../rules/catalogue/authoring.ts';
import { type Candidate, hasDied } from '../candidate/candidate.ts';
import type { Places } from '../candidate/place.ts';
import { samePod } from '../candidate/relations.ts';
import { clauseOf, quoted } from '../candidate/wording.ts';
import { addressIn, complaintIn } from '../gather/complaints.ts';
import { type Gist, gistOf, JUST_BEFORE, reasonAmong } from './gist.ts';

interface Scene {
  places: Places;
  endings: readonly Ending[];
  redact(text: string): string;
}

/** A dying process's complaint about something that it calls. The dependencies' stage says what is wrong with that. */
export type Complaints = Map<Candidate, string>;

/** The rules that tell of an exit but not of its reason. */
const EXITS = ['crash-loop', 'job-failed', 'pod-failed'];
const LOST_API = new RegExp(`${API_REQUEST}.{0,600}(?:EOF|connection re|timeout|deadline exceeded|no route)`, 's');

const CONNECTING = /connect|I\/O error on/i;

const ADVICE: Readonly<Record<string, string>> = {
  'port-in-use': 'Another process of the pod, such as a sidecar, or of the node has the port. Move one of the two',
  'permission-denied': "Give the container's user access, with runAsUser, fsGroup or the owner of the volume's files",
  'program-error': 'Mend what the error names in its command, settings or image',
};

const endingsByOwner = memoized(({ places, endings }: Scene) =>
  groupBy(endings, ({ log }) => places.ofLog(log).owner?.name),
);

function lastWordsOf({ place }: Candidate, scene: Scene): (Gist & { log: LogInfo }) | undefined {
  const { places } = scene;
  const gists = (endingsByOwner(scene).get(place.owner?.name) ?? [])
    .filter(({ log }) => samePod(places.ofLog(log), place) === 'yes')
    .flatMap(({ log, lastWords }) => {
      const gist = reasonAmong(lastWords);
      return gist ? [{ ...gist, log }] : [];
    });
  // The current run may not have got as far as the error yet, and a sidecar's log may share the workload's name.
  const isOwn = ({ log }: { log: LogInfo }): number => Number(places.ofLog(log).container === place.container);
  const isKnown = ({ text }: Gist): number => Number(complaintIn(text) !== undefined);
  return gists.sort(
    (a, b) =>
      isOwn(b) - isOwn(a) ||
      Number(b.log.previous ?? 0) - Number(a.log.previous ?? 0) ||
      isKnown(b) - isKnown(a) ||
      b.log.end - a.log.end ||
      0,
  )[0];
}

function terminationMessageOf({ faults, place }: Candidate, redact: Scene['redact']): string | undefined {
  const statuses = faults
    .flatMap(({ pod }) => pod?.statuses ?? [])
    .filter(({ name }) => name === (place.container ?? name));
  const message = statuses.map((status) => lastExitOf(status)?.message).find(Boolean);
  // Often it is the end of the log.
  const lines = message ? redact(message).trim().split('\n') : [];
  const words = lines.toReversed().map((text, distance) => ({
    quote: { text: alreadyRedacted(text), line: 1, offset: 0, time: Number.NaN },
    level: 0 as const,
    distance,
  }));
  return reasonAmong(words)?.text;
}

/** The innermost cause in `record` says what went wrong, but often only an outer one says with whom. */
function giveReason(candidate: Candidate, gist: string, record: string, complaints: Complaints): void {
  const complaint = LOST_API.test(gist) ? 'apiserver-unreachable' : complaintIn(gist);
  const isOwn = complaint === undefined || Object.hasOwn(ADVICE, complaint);
  if (!isOwn) {
    complaints.set(candidate, complaint);
    candidate.address =
      addressIn(gist) ??
      addressIn(
        record
          .split('\n')
          .filter((line) => CONNECTING.test(line))
          .join('\n'),
      );
  }
  if (!candidate.object || candidate.reason || !isOwn) return;
  candidate.reason = complaint ?? 'program-error';
  const canUndo = /^(?:Deployment|StatefulSet|DaemonSet)$/.test(candidate.object.kind);
  if (canUndo)
    candidate.advice = `${ADVICE[candidate.reason]}, or go back to the last good revision with ${kubectl('rollout undo', candidate.object)}.`;
}

function explainExit(candidate: Candidate, scene: Scene, complaints: Complaints): void {
  const last = lastWordsOf(candidate, scene);
  const gist = last?.text ?? terminationMessageOf(candidate, scene.redact);
  if (!gist) return;
  if (last) candidate.quotes.unshift({ quote: last.word.quote, log: last.log, role: 'exit' });
  candidate.finding = `${candidate.finding ?? clauseOf([candidate])}: ${quoted(gist)}`;
  giveReason(candidate, gist, last?.word.quote.text.redacted() ?? '', complaints);
}

/** A death of any program, which only its own words explain. */
function isOwnExit({ rule: { spec } }: Candidate): boolean {
  return Boolean(spec.fatal) && !spec.component && !spec.symptom && !spec.reason;
}

function explainDeath(candidate: Candidate, { endings }: Scene, complaints: Complaints): void {
  const last = candidate.episodes.at(-1);
  if (!last) return;
  const own = last.episode.last ?? last.episode.first;
  const words = endings.find(({ log }) => log === last.log)?.lastWords ?? [];
  const distance = words.find(({ quote }) => quote.offset === own.offset)?.distance ?? Number.NaN;
  const around = words.filter(
    (word) => Math.abs(word.distance - distance) <= 3 && !(own.time - word.quote.time > JUST_BEFORE),
  );
  const before = around.find((word) => word.distance > distance);
  if (before) candidate.quotes.push({ quote: before.quote, log: last.log, role: 'supporting' });

  const { symptom, component } = candidate.rule.spec;
  // A rule that knows the failure has said it already, and one that knows only a symptom has not.
  if (!isOwnExit(candidate) && !(symptom && component)) return;
  const gist = reasonAmong(around)?.text ?? gistOf(own.text.redacted());
  candidate.finding = `${clauseOf([candidate])}: ${quoted(gist)}`;
  if (!symptom) giveReason(candidate, gist, own.text.redacted(), complaints);
}

/** Says why each process died, from its last words or its termination message. */
export function explainDeaths(candidates: readonly Candidate[], scene: Scene): Complaints {
  const complaints: Complaints = new Map();
  const byOwner = groupBy(candidates, ({ place }) => place.owner?.name);
  for (const candidate of candidates.filter(({ excuse }) => !excuse)) {
    if (hasDied(candidate) && candidate.rule.spec.fatal) explainDeath(candidate, scene, complaints);
    if (!EXITS.includes(candidate.rule.spec.id)) continue;
    // Where the cause of death is known, what the container last complained of is not it.
    const isKnownDeath = byOwner
      .get(candidate.place.owner?.name)
      ?.some(
        (other) =>
          !other.excuse &&
          (other.rule.spec.killed ||
            (hasDied(other) && !isOwnExit(other)) ||
            other.faults.some(({ rule }) => rule === 'probe-failing' || rule === 'container-start-failed')) &&
          samePod(other.place, candidate.place) === 'yes',
      );
    if (!isKnownDeath) explainExit(candidate, scene, complaints);
  }
  return complaints;
}
