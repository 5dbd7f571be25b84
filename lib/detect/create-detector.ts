import type { Detector } from './detector.ts';
import { diagnose } from './diagnose.ts';
import { Findings } from './findings.ts';
import { planOf } from './plan.ts';
import type { RuleSet } from './rule-set.ts';
import { Watcher } from './watcher.ts';

export function createDetector(ruleSet: RuleSet): Detector {
  const plan = planOf(ruleSet);
  const findings = new Findings(new Set(ruleSet.rules.filter((rule) => rule.outage).map((rule) => rule.component)));
  return {
    phrases: plan.phrases,
    watch: () => new Watcher(plan, findings),
    diagnose: (context) => diagnose(findings, ruleSet.overrides, context),
  };
}
