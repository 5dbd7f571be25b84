import { RE2JS } from 're2js';
import { NO_CAPTURES, type RegexEngine } from './matcher.ts';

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
    return Object.fromEntries(names.map((name) => [name, matcher.group(name) ?? undefined]));
  };
};
