import type { Incident, IncidentsDocument } from '../model/incidents.ts';

export interface ChainStep {
  incident: Incident;
  /** 0 for the root cause. */
  depth: number;
  /** Why the step above it is its cause. */
  reason: string | undefined;
}

/** The root cause and all that follows from it, depth first, each incident once. */
export function chainOf({ incidents, verdict }: IncidentsDocument): ChainStep[] {
  const byStart = incidents.toSorted((a, b) => Date.parse(a.start ?? '') - Date.parse(b.start ?? '') || 0);
  const steps = new Map<string, ChainStep>();
  const follow = (incident: Incident, depth: number, reason: string | undefined): void => {
    steps.set(incident.id, { incident, depth, reason });
    for (const effect of byStart) {
      const link = effect.causedBy.find(({ id }) => id === incident.id);
      if (link && !steps.has(effect.id)) follow(effect, depth + 1, link.reason);
    }
  };
  const root = incidents.find(({ id }) => id === verdict.rootCause);
  if (root) follow(root, 0, undefined);
  return [...steps.values()];
}
