import { type Captures, capturesOf, NO_CAPTURES } from './captures.ts';
import { MATCHED_CHARS, type RegexEngine, type Search } from './matcher.ts';

/** An escape or a class, to pass over it, or the opening of a group that captures. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|(\((?:\?<(\w+)>|(?!\?)))/g;

/** Groups are read by number, since naming them costs a dictionary for each match. */
function compile(source: string): Search {
  const names: (string | undefined)[] = [];
  const unnamed = source.replace(TOKEN, (token, opening?: string, name?: string) => {
    if (opening) names.push(name);
    return opening ? '(' : token;
  });
  const regex = new RegExp(unnamed, 'is');
  if (!names.some(Boolean)) return (text) => (regex.test(text) ? NO_CAPTURES : undefined);

  const numbers = new Map(names.map((name, index) => [name, index + 1]));
  return (text): Captures | undefined => {
    const match = regex.exec(text);
    if (!match) return undefined;
    return capturesOf((group) => {
      const number = numbers.get(group);
      return number === undefined ? undefined : match[number];
    });
  };
}

/** Rules that share an expression try it on the same record, one after the other. */
function withLastAnswer(search: Search): Search {
  let lastText: string | undefined;
  let answer: Captures | undefined;
  return (text) => {
    if (text !== lastText) answer = search(text);
    // A text that was cut to the limit would keep its whole record in memory.
    lastText = text.length < MATCHED_CHARS ? text : undefined;
    return answer;
  };
}

const searches = new Map<string, Search>();

/** For the built-in rules, whose expressions are written not to backtrack far. */
export const nativeEngine: RegexEngine = (source) => {
  const search = searches.get(source) ?? withLastAnswer(compile(source));
  searches.set(source, search);
  return search;
};
