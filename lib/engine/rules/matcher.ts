import { LEVELS } from '../../model/level.ts';
import type { Matcher } from '../../model/rule.ts';
import type { RecordView } from '../read/record-view.ts';
import { type Captures, combine, NO_CAPTURES } from './captures.ts';

/** A compiled expression: its named groups where it matches. */
export type Search = (text: string) => Captures | undefined;
export type RegexEngine = (source: string) => Search;
/** What it captures is redacted. */
export type RecordTest = (record: RecordView) => Captures | undefined;

/** Expressions see this much of a record, which bounds the time that any one of them can take. */
export const MATCHED_CHARS = 8192;

export function listOf(value: string | readonly string[] | undefined): readonly string[] {
  return typeof value === 'string' ? [value] : (value ?? []);
}

/** The reader finds a phrase with these characters by a part of it, so a hit has to be confirmed. */
const MAY_BE_ESCAPED = /["'\\<>&]|[^ -~]/;

/** What is left to check once the reader has found one of the matcher's phrases, or its level. */
export function compileMatcher(matcher: Matcher, engine: RegexEngine): RecordTest {
  const least = matcher.level ? LEVELS.indexOf(matcher.level) : 0;
  const formats = matcher.format && listOf(matcher.format);
  const testText = compileTextTest(matcher, engine);
  return (record) => {
    if (record.level < least) return undefined;
    // An audit event quotes requests and responses, which can say anything.
    if (formats ? !formats.includes(record.format) : record.format === 'audit') return undefined;
    return testText ? record.extract(MATCHED_CHARS, testText) : NO_CAPTURES;
  };
}

function compileTextTest(matcher: Matcher, engine: RegexEngine): Search | undefined {
  const phrases = listOf(matcher.phrase).map((phrase) => phrase.toLowerCase());
  const confirm = phrases.some((phrase) => MAY_BE_ESCAPED.test(phrase));
  const required = listOf(matcher.regex).map(engine);
  const optional = listOf(matcher.capture).map(engine);
  const unless = matcher.unless === undefined ? undefined : engine(matcher.unless);
  if (!confirm && !unless && required.length + optional.length === 0) return undefined;

  return (text) => {
    if (confirm && !holdsAny(text.toLowerCase(), phrases)) return undefined;
    if (unless?.(text)) return undefined;
    let captures = NO_CAPTURES;
    for (const search of required) {
      const found = search(text);
      if (!found) return undefined;
      captures = combine(captures, found);
    }
    for (const search of optional) captures = combine(captures, search(text) ?? NO_CAPTURES);
    return captures;
  };
}

function holdsAny(text: string, phrases: readonly string[]): boolean {
  return phrases.some((phrase) => text.includes(phrase));
}
