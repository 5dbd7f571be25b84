import type { RE2JS } from 're2js';
import { messageOf, UsageError } from '../errors.ts';
import { seeingThroughEscapes } from './encoded.ts';
import { type Redactor, redactWith } from './mark.ts';
import { findOwn } from './own-patterns.ts';
import { findAsWritten, redactSecrets } from './secrets.ts';

export { redactFields } from './fields.ts';
export { type Redactor, redactSecrets };

function compile(engine: typeof RE2JS, pattern: string): RE2JS {
  const refusal = (cause: string): UsageError =>
    new UsageError(`The redaction pattern ${JSON.stringify(pattern)} cannot be used: ${cause}`);
  let regex: RE2JS;
  try {
    regex = engine.compile(pattern);
  } catch (error) {
    throw refusal(`${messageOf(error)}. Patterns are in RE2 syntax, which has no look-around or back-references.`);
  }
  if (regex.test('')) throw refusal('it matches empty text. Use + in place of * or ?.');
  return regex;
}

/** The built-in redactions, and every match of the user's patterns, which run in linear time. */
export async function createRedactor(userPatterns: readonly string[] = []): Promise<Redactor> {
  if (userPatterns.length === 0) return redactSecrets;
  const { RE2JS: engine } = await import('re2js');
  const regexes = userPatterns.map((pattern) => compile(engine, pattern));
  const find = seeingThroughEscapes((text, hide) => {
    findAsWritten(text, hide);
    findOwn(regexes, text, hide);
  });
  return (text) => redactWith(find, text);
}
