import { readFile } from 'node:fs/promises';
import type { RuleSet } from '../lib/detect/rule-set.ts';
import { loadRules } from '../lib/detect/user-rules.ts';
import { messageOf, UsageError } from '../lib/model/errors.ts';

export async function readRules(path: string): Promise<RuleSet> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    throw new UsageError(`Cannot read the rule file ${path}: ${messageOf(error)}`);
  });
  return loadRules(text, path);
}
