import type { LevelRank } from '../../model/level.ts';
import type { Plan, Step, StepTree } from './plan.ts';

const MOST_BRANCHES = 10_000;

/** The steps that a record calls for, in the plan's order. Few sets of phrases occur, so each is joined only once. */
export function stepsFor(plan: Plan, level: LevelRank, hits: Int32Array, hitCount: number): readonly Step[] {
  let tree = plan.byLevel[level] as StepTree;
  for (let i = 0; i < hitCount; i++) {
    const phrase = hits[i] as number;
    tree = tree.withPhrase.get(phrase) ?? branch(plan, tree, phrase);
  }
  return tree.steps;
}

function branch(plan: Plan, tree: StepTree, phrase: number): StepTree {
  const grown = { steps: union(tree.steps, plan.byPhrase[phrase] ?? []), withPhrase: new Map<number, StepTree>() };
  if (plan.branches++ < MOST_BRANCHES) tree.withPhrase.set(phrase, grown);
  return grown;
}

function union(a: readonly Step[], b: readonly Step[]): readonly Step[] {
  const all: Step[] = [];
  let next = 0;
  for (const step of a) {
    for (; next < b.length && (b[next] as Step).order <= step.order; next++) {
      if (b[next] !== step) all.push(b[next] as Step);
    }
    all.push(step);
  }
  for (; next < b.length; next++) all.push(b[next] as Step);
  return all;
}
