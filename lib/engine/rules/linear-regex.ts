import { RE2JS } from 're2js';
import { capturesOf, NO_CAPTURES } from './captures.ts';
import type { RegexEngine } from './matcher.ts';

/** For users' expressions: RE2 takes time in proportion to the text, whatever the expression. Throws on a bad one. */
export const linearEngine: RegexEngine = (source) => {
  const regex = RE2JS.compile(source, RE2JS.CASE_INSENSITIVE | RE2JS.DOTALL);
  const names = Object.keys(regex.namedGroups());
  return (text) => {
    // Testing is many times quicker than capturing.
    if (!regex.test(text)) return undefined;
    if (names.length === 0) return NO_CAPTURES;
    const matcher = regex.matcher(text);
    matcher.find();
    return capturesOf((group) => (names.includes(group) ? (matcher.group(group) ?? undefined) : undefined));
  };
};
