import { millisOf } from '../../base/duration.ts';
import { type Captures, GROUPS, NO_CAPTURES } from './captures.ts';
import { MATCHED_CHARS, type RegexEngine, type Search } from './matcher.ts';

/** An escape or a class, to pass over it, or the opening of a group that captures. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|(\((?:\?<(\w+)>|(?!\?)))/g;

function groupOf(match: RegExpExecArray, number: number | undefined): string | undefined {
  return number ? match[number] : undefined;
}

/** Groups are read by number, since naming them costs a dictionary for each match. */
function compile(source: string): Search {
  const names: (string | undefined)[] = [];
  const unnamed = source.replace(TOKEN, (token, opening?: string, name?: string) => {
    if (opening) names.push(name);
    return opening ? '(' : token;
  });
  const regex = new RegExp(unnamed, 'is');
  if (!names.some(Boolean)) return (text) => (regex.test(text) ? NO_CAPTURES : undefined);

  const [subject, namespace, name, container, component, took, node, id, host, port] = GROUPS.map(
    (group) => names.indexOf(group) + 1,
  );
  return (text): Captures | undefined => {
    const match = regex.exec(text);
    if (!match) return undefined;
    const tookText = groupOf(match, took);
    return {
      subject: groupOf(match, subject),
      namespace: groupOf(match, namespace),
      name: groupOf(match, name),
      container: groupOf(match, container),
      component: groupOf(match, component),
      tookMs: tookText === undefined ? undefined : millisOf(tookText),
      node: groupOf(match, node),
      id: groupOf(match, id),
      host: groupOf(match, host),
      port: groupOf(match, port),
    };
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
