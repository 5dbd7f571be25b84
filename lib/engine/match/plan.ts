import { MINUTE, millisOf } from '../../base/duration.ts';
import { LEVELS } from '../../model/level.ts';
import type { EventMatcher, Matcher, Noise, Rule } from '../../model/rule.ts';
import { NAMING_SIGNS, START_SIGNS, STOP_SIGNS } from '../rules/catalogue/lifecycle.ts';
import { compileMatcher, listOf, type RecordTest, type RegexEngine } from '../rules/matcher.ts';
import { nativeEngine } from '../rules/native-regex.ts';
import type { RuleSet } from '../rules/rule-set.ts';

/** A rule with the durations that are needed for each match, in milliseconds. Zero stands for "not set". */
export interface TimedRule {
  readonly spec: Rule;
  /** It takes a program's death, whatever the program says. */
  readonly isCatchAll: boolean;
  readonly gap: number;
  readonly window: number;
  readonly lasting: number;
  /** The most that one silence adds to `lasting`, so that two bursts far apart do not pass for persistence. */
  readonly silenceCredit: number;
  readonly routineBelow: number;
  readonly unresolvedAfter: number;
}

export type Role = NonNullable<EventMatcher['role']>;

/** One thing to try on a record. Every step has every property, so that the hot loop sees one shape. */
export type Step = { readonly order: number; test: RecordTest } & Action;
type Action =
  | { kind: 'start' | 'stop' | 'naming'; rule: undefined; noise: undefined }
  | { kind: 'noise'; rule: undefined; noise: Noise }
  | { kind: Role | 'recovery' | 'warm-up'; rule: TimedRule; noise: undefined };

/** The steps of a level and some phrases, and those of one more phrase. */
export interface StepTree {
  readonly steps: readonly Step[];
  readonly withPhrase: Map<number, StepTree>;
}

/** The steps that each phrase and each level calls for, so that a record costs the same however many rules exist. */
export interface Plan {
  readonly phrases: readonly string[];
  readonly byPhrase: readonly (readonly Step[])[];
  readonly byLevel: readonly StepTree[];
  /** How many those trees have grown, as records needed them. */
  branches: number;
  readonly rules: ReadonlyMap<string, TimedRule>;
}

const DEFAULT_GAP = MINUTE;
const plans = new WeakMap<RuleSet, Plan>();

export function planOf(ruleSet: RuleSet): Plan {
  const plan = plans.get(ruleSet) ?? buildPlan(ruleSet);
  plans.set(ruleSet, plan);
  return plan;
}

function timed(spec: Rule): TimedRule {
  const window = millisOf(spec.threshold?.within);
  const lasting = millisOf(spec.threshold?.lasting);
  const silences = Math.max(1, Math.min(3, (spec.threshold?.count ?? 1) - 1));
  return {
    spec,
    isCatchAll:
      Boolean(spec.fatal) && !spec.fallback && spec.groupBy === 'pattern' && spec.match.some(({ phrase }) => !phrase),
    gap: millisOf(spec.gap, Math.max(DEFAULT_GAP, window)),
    window,
    lasting,
    silenceCredit: lasting / silences,
    routineBelow: millisOf(spec.routineBelow),
    unresolvedAfter: millisOf(spec.unresolvedAfter),
  };
}

function buildPlan(ruleSet: RuleSet): Plan {
  const byPhrase = new Map<string, Step[]>();
  const byLevel = LEVELS.map((): Step[] => []);
  const rules = ruleSet.rules.map(timed);
  let order = 0;

  function add(matcher: Matcher, action: Action, engine: RegexEngine): void {
    const step: Step = {
      order: order++,
      // Most steps never run on a given archive, so each is compiled by its first record.
      test: (record) => {
        step.test = compileMatcher(matcher, engine);
        return step.test(record);
      },
      ...action,
    };
    for (const phrase of listOf(matcher.phrase)) {
      const key = phrase.toLowerCase();
      byPhrase.set(key, [...(byPhrase.get(key) ?? []), step]);
    }
    if (matcher.phrase || !matcher.level) return;
    for (const steps of byLevel.slice(LEVELS.indexOf(matcher.level))) steps.push(step);
  }
  const engineOf = (entry: Rule | Noise): RegexEngine =>
    ruleSet.custom.has(entry) ? ruleSet.customEngine : nativeEngine;

  function addRule(rule: TimedRule): void {
    const { match, recovery = [], warmUp } = rule.spec;
    const engine = engineOf(rule.spec);
    for (const matcher of match) add(matcher, { kind: matcher.role ?? 'event', rule, noise: undefined }, engine);
    for (const matcher of recovery) add(matcher, { kind: 'recovery', rule, noise: undefined }, engine);
    if (warmUp) add(warmUp.after, { kind: 'warm-up', rule, noise: undefined }, engine);
  }

  const addNoise = (noise: Noise): void => {
    for (const matcher of noise.match) add(matcher, { kind: 'noise', rule: undefined, noise }, engineOf(noise));
  };
  // Rules that take any fatal record know nothing of its kind, so a user's noise goes before them too.
  for (const rule of rules) if (!rule.spec.fallback && !rule.isCatchAll) addRule(rule);
  for (const noise of ruleSet.noise) if (ruleSet.custom.has(noise)) addNoise(noise);
  for (const rule of rules) if (rule.isCatchAll) addRule(rule);
  for (const noise of ruleSet.noise) if (!ruleSet.custom.has(noise)) addNoise(noise);
  for (const rule of rules) if (rule.spec.fallback) addRule(rule);
  for (const sign of START_SIGNS) add(sign, { kind: 'start', rule: undefined, noise: undefined }, nativeEngine);
  for (const sign of STOP_SIGNS) add(sign, { kind: 'stop', rule: undefined, noise: undefined }, nativeEngine);
  for (const sign of NAMING_SIGNS) add(sign, { kind: 'naming', rule: undefined, noise: undefined }, nativeEngine);

  return {
    phrases: [...byPhrase.keys()],
    byPhrase: [...byPhrase.values()],
    byLevel: byLevel.map((steps) => ({ steps, withPhrase: new Map() })),
    branches: 0,
    rules: new Map(rules.map((rule) => [rule.spec.id, rule])),
  };
}
