import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BLOCK_HINT } from '../../../lib/base/redact/blocks.ts';
import { PROGRAM_HINT } from '../../../lib/base/redact/commands.ts';
import { COLOUR_HINT, QUOTED_HINT, URI_HINT } from '../../../lib/base/redact/encoded.ts';
import { hint } from '../../../lib/base/redact/hint.ts';
import { NAME_HINT } from '../../../lib/base/redact/names.ts';
import { SHAPE_HINT } from '../../../lib/base/redact/shapes.ts';

/** Each alternative by itself, so that none is too rare to be generated. */
function alternativesOf(source) {
  const alternatives = [''];
  let depth = 0;
  for (const token of source.match(/\\.|\[(?:\\.|[^\]\\])*\]|./gs)) {
    depth += Number(token === '(') - Number(token === ')');
    if (token === '|' && depth === 0) alternatives.push('');
    else alternatives[alternatives.length - 1] += token;
  }
  return alternatives;
}

/** Texts that the expression matches and the hint misses. */
function missedBy({ regex, test }) {
  // The generator knows no assertions.
  const plain = regex.source.replace(/\\b|\(\?!(?:[^()])*\)|\(\?=(?:[^()])*\)|\(\?:\^\|\\s\)|\$(?=\||$)(?<!\\\$)/g, '');
  return alternativesOf(plain).flatMap((source) => {
    const numRuns = 40 * source.split('|').length;
    const matches = fc.sample(fc.stringMatching(new RegExp(`^(?:${source})$`)), { seed: 3, numRuns });
    const texts = matches.flatMap((text) => [text, text.toUpperCase(), `${text}\n`, `x ${text} x`]);
    const matching = texts.filter((text) => regex.test(text));
    expect(matching.length, source).toBeGreaterThan(0);
    return matching.filter((text) => !test(text));
  });
}

it.each(Object.entries({ BLOCK_HINT, COLOUR_HINT, NAME_HINT, PROGRAM_HINT, QUOTED_HINT, SHAPE_HINT, URI_HINT }))(
  'every match of %s holds one of its cues',
  (_name, each) => expect(missedBy(each)).toEqual([]),
);

it('would notice a cue that is missing', () => {
  expect(missedBy(hint(/qqj|jjq/, ['qqj']))).toContain('jjq');
});
