import type { Incident, IncidentsDocument } from '../../model/incidents.ts';

/** An incident as the page shows it: the same number marks it in the chain, on the timeline and in the list. */
export interface Case extends Incident {
  number: number;
  anchor: string;
  isRootCause: boolean;
  /** The incidents that it caused. One with several causes stands under only one of them. */
  effects: Case[];
  causes: { cause: Case; reason: string }[];
}

export interface Cases {
  /** The root cause's chain from cause to effect, then the rest by severity. */
  all: Case[];
  /** The heads of the chains, the root cause first. */
  chains: Case[];
}

function startOf({ start }: Incident): number {
  return start ? Date.parse(start) : 0;
}

export function casesOf({ incidents, verdict }: IncidentsDocument): Cases {
  const cases = incidents.map(
    (incident): Case => ({
      ...incident,
      number: 0,
      anchor: '',
      isRootCause: incident.id === verdict.rootCause,
      effects: [],
      causes: [],
    }),
  );
  const byId = new Map(cases.map((item) => [item.id, item]));
  const effectsOf = new Map<Case, Case[]>(cases.map((item) => [item, []]));
  for (const item of cases) {
    for (const { id, reason } of item.causedBy) {
      const cause = byId.get(id);
      if (!cause) continue;
      item.causes.push({ cause, reason });
      effectsOf.get(cause)?.push(item);
    }
  }

  const placed = new Set<Case>();
  const heads: Case[] = [];
  const place = (item: Case): void => {
    placed.add(item);
    item.number = placed.size;
    item.anchor = `incident-${item.number}`;
    for (const effect of (effectsOf.get(item) ?? []).toSorted((a, b) => startOf(a) - startOf(b))) {
      if (placed.has(effect)) continue;
      item.effects.push(effect);
      place(effect);
    }
  };
  // The last group places whatever a circular link would otherwise hide.
  const root = cases.filter((item) => item.isRootCause);
  for (const item of [...root, ...cases.filter(({ causes }) => !causes.length), ...cases]) {
    if (placed.has(item)) continue;
    heads.push(item);
    place(item);
  }
  return { all: [...placed], chains: heads.filter((head) => head.effects.length > 0) };
}
