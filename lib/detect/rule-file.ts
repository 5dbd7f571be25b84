import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { messageOf, UsageError } from '../model/errors.ts';
import { type RuleFile, ruleFileSchema } from '../model/rule.ts';
import { NOISE, RULES } from '../rules/catalogue.ts';
import { type Fault, faultsOf, type Path } from './rule-faults.ts';

const MOST_CHARS = 2_000_000;
const MOST_FAULTS_SHOWN = 10;

export function parseRuleFile(yamlText: string, fileName: string): RuleFile {
  if (yamlText.length > MOST_CHARS) throw new UsageError(`${fileName} is too large for a rule file: over 2 MB.`);
  const lineCounter = new LineCounter();
  const document = parseDocument(yamlText, { lineCounter, prettyErrors: false });
  const refusal = (faults: { offset: number; message: string }[]): UsageError => {
    const lines = faults.map(({ offset, message }) => `${fileName}:${lineCounter.linePos(offset).line}: ${message}`);
    const more = lines.length - MOST_FAULTS_SHOWN;
    return new UsageError([...lines.slice(0, MOST_FAULTS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join('\n'));
  };

  const [syntaxError] = document.errors;
  if (syntaxError) throw refusal([{ offset: syntaxError.pos[0], message: `not valid YAML: ${syntaxError.message}` }]);
  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw refusal([{ offset: 0, message: `not valid YAML: ${messageOf(error)}` }]);
  }

  const parsed = ruleFileSchema.safeParse(data ?? {}, { reportInput: true });
  const faults = parsed.success
    ? faultsOf(parsed.data, { rules: RULES, noise: NOISE })
    : parsed.error.issues.flatMap(faultsOfIssue);
  if (parsed.success && faults.length === 0) return parsed.data;
  throw refusal(
    faults.map(({ path, message }) => ({ offset: offsetOf(document, path), message: `${pathText(path)} ${message}` })),
  );
}

function faultsOfIssue(issue: z.core.$ZodIssue): Fault[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], message: 'is not a known key' }));
  }
  if (issue.code === 'invalid_union') {
    // The alternative of the right type is the one that was meant.
    const meant = issue.errors.find((issues) => !issues.some((i) => i.code === 'invalid_type' && i.path.length === 0));
    if (meant) return meant.flatMap(faultsOfIssue).map((fault) => ({ ...fault, path: [...path, ...fault.path] }));
  }
  if (issue.input === undefined) return [{ path, message: 'is missing' }];
  return [{ path, message: /^(must|needs) /.test(issue.message) ? issue.message : `is wrong. ${issue.message}` }];
}

function pathText(path: Path): string {
  const text = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  return text.slice(1) || 'the file';
}

/** Where the value's key stands, or else the nearest thing around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
