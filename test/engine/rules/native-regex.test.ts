import { expect, it } from 'vitest';
import { nativeEngine } from '../../../lib/engine/rules/native-regex.ts';

it.each([
  [String.raw`(a|b) \((?<subject>\w+)\) (?:x|y)(z)? (?<took>\d+s)`, 'b (web) x 3s'],
  [String.raw`[(](?<name>\w+)[)\]] (?<=\) )(?!no)(?<namespace>\w+)`, '(web) shop'],
  [String.raw`\\(?<container>(\w)\w*)|(?<component>none)`, String.raw`\etcd`],
])('reads the groups of %s by number as a name would', (source, text) => {
  const { took, ...names } = new RegExp(source, 'is').exec(text).groups;
  const expected = { ...names, tookMs: took && 1000 * Number.parseInt(took, 10) };
  const search = nativeEngine(source);
  expect([search(text), search(text), search('-'), search(text)]).toEqual([expected, expected, undefined, expected]);
});
