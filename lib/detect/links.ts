import type { Cause } from '../model/rule.ts';
import { formatDuration } from '../render/format.ts';
import { type Candidate, consequencesOf, groupBy } from './candidate.ts';
import type { LogInfo } from './detector.ts';
import { millisOf, SECOND } from './duration.ts';
import { SKEW } from './outcome.ts';

const DEFAULT_WITHIN = 30 * SECOND;
const DEFAULT_LATE = 10 * SECOND;
const MOST_CAUSES = 4;
/** The kernel cuts a program's name to this length. */
const COMM_CHARS = 15;

interface Fit {
  cause: Candidate;
  effect: Candidate;
  edge: Cause;
  /** How the two stand in time, as a clause. */
  timing: string;
  /** How far the effect's start is from the cause's span. */
  distance: number;
}

/** Links each incident to its causes, by the rules' declared edges and by time. Candidates are by start. */
export function linkCauses(candidates: readonly Candidate[]): void {
  const possible = candidates.filter(({ routine }) => !routine);
  const real = possible.filter(({ excuse }) => !excuse);
  const realByRule = groupBy(real, ({ rule }) => rule.spec.id);
  const fits = real.flatMap((effect) => fitsOf(effect, realByRule));
  for (const fit of fits.filter((fit) => !isMutual(fit))) link(fit);
  // Where two rules can cause each other, the earlier is the cause, unless a third explains the later.
  const isLate = ({ cause, effect }: Fit): number => Number(cause.start > effect.start);
  for (const fit of fits.filter(isMutual).sort((a, b) => isLate(a) - isLate(b))) {
    if (fit.effect.causes.length === 0) link(fit);
  }

  // What is harmless in isolation is not, when the process that logged it then dies of nothing else.
  const excusedByRule = groupBy(
    possible.filter(({ excuse }) => excuse),
    ({ rule }) => rule.spec.id,
  );
  for (const effect of real.filter(({ outcome, causes }) => outcome === 'fatal' && causes.length === 0)) {
    const fit = fitsOf(effect, excusedByRule).find(
      ({ cause, distance }) => distance <= SKEW && share('reporter', cause, effect),
    );
    if (!fit) continue;
    fit.cause.excuse = undefined;
    link(fit);
  }
}

function isMutual({ cause, effect }: Fit): boolean {
  return cause.rule.spec.causes?.some(({ rule }) => rule === effect.rule.spec.id) ?? false;
}

/** For each of the effect's edges, the incident that fits it best. */
function fitsOf(effect: Candidate, byRule: ReadonlyMap<string, readonly Candidate[]>): Fit[] {
  return (effect.rule.spec.causes ?? []).flatMap((edge) => {
    const fits = (byRule.get(edge.rule) ?? []).flatMap((cause) => fitOf(cause, effect, edge) ?? []);
    return fits.sort((a, b) => a.distance - b.distance).slice(0, 1);
  });
}

function fitOf(cause: Candidate, effect: Candidate, edge: Cause): Fit | undefined {
  const lead = effect.start - cause.start;
  const sinceEnd = effect.start - cause.end;
  if (cause === effect || !(sinceEnd <= millisOf(edge.within, DEFAULT_WITHIN)) || cause.start > latest(effect, edge)) {
    return undefined;
  }
  if (edge.component && edge.component !== cause.component) return undefined;
  if (edge.same && !share(edge.same, cause, effect)) return undefined;

  const fit = { cause, effect, edge, distance: Math.max(0, sinceEnd, -lead) };
  if (lead >= 0)
    return { ...fit, timing: lead < SECOND ? 'they began together' : `it began ${formatDuration(lead)} earlier` };
  if (-lead <= millisOf(edge.late, DEFAULT_LATE)) {
    return { ...fit, timing: `it was first logged ${formatDuration(-lead)} later, which clocks and delays allow` };
  }
  // A log that was rotated while the effect went on cannot show when the cause began.
  const { log } = cause.reports[0];
  if (log.start > effect.start && cause.start - log.start <= DEFAULT_WITHIN) {
    return { ...fit, timing: `it was already under way when ${log.component}'s log begins` };
  }
  return undefined;
}

function latest(effect: Candidate, edge: Cause): number {
  return Math.max(effect.end, effect.start + millisOf(edge.late, DEFAULT_LATE));
}

function link({ cause, effect, edge, timing, distance }: Fit): void {
  const isKnown = effect.causes.some((known) => known.cause === cause);
  if (isKnown || effect.causes.length >= MOST_CAUSES || consequencesOf(effect).has(cause)) return;
  effect.causes.push({ cause, reason: `${edge.reason.replace(/\.$/, '')}; ${timing}.`, isClose: distance <= 2 * SKEW });
  cause.effects.push(effect);
  if (!edge.identifies) return;
  // With several sufferers, none is singled out.
  const isSole = cause.effects.filter(({ rule }) => rule === effect.rule).length === 1;
  cause.component = isSole ? effect.component : cause.reports[0].log.component;
  if (cause.namedSubject === undefined) cause.subject = isSole ? effect.subject : cause.component;
}

/** Two places are taken to be the same unless both are known and they differ. */
function agree(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

function share(what: NonNullable<Cause['same']>, cause: Candidate, effect: Candidate): boolean {
  const someLogs = (test: (a: LogInfo, b: LogInfo) => boolean): boolean =>
    cause.reports.some((a) => effect.reports.some((b) => test(a.log, b.log)));
  switch (what) {
    case 'subject':
      return cause.subject === effect.subject;
    case 'node':
      return someLogs((a, b) => agree(a.node, b.node));
    case 'reporter':
      return someLogs((a, b) => a === b || (a.pod !== undefined && a.pod === b.pod && a.namespace === b.namespace));
    case 'component':
      return isSameProgram(cause, effect);
  }
}

function isSameProgram(cause: Candidate, effect: Candidate): boolean {
  const { log, episode } = cause.reports[0];
  const [, pod, container] = effect.subject.split('/');
  // A container's own log against the kubelet's word on it: names such as `manager` are too common to go by.
  if (container && log.pod && !episode.component) return log.pod === pod && agree(log.container, container);
  return (
    cause.component !== 'unknown' && cause.component.slice(0, COMM_CHARS) === effect.component.slice(0, COMM_CHARS)
  );
}
