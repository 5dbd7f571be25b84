import fc from 'fast-check';
import { expect, it } from 'vitest';
import { literalOf, PhraseMatcher } from '../../lib/analyze/phrase-matcher.ts';

it('looks for the part of a phrase that no format escapes', () => {
  expect(literalOf('Secret "a" was Not Found')).toBe(' was not found');
});

it('finds exactly what a search for each phrase finds', () => {
  // Few letters, so that phrases overlap and nearly match. The marks are those that its case folding confuses.
  const text = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'abAB [{@`'), minLength, maxLength, size: 'max' });
  fc.assert(
    fc.property(
      fc.array(text(1, 20), { minLength: 1, maxLength: 12 }),
      fc.array(fc.oneof(text(0, 9), fc.nat()), { maxLength: 12 }),
      fc.nat(5),
      fc.nat(5),
      (phrases, parts, lead, tail) => {
        const whole = parts
          .map((part) => (typeof part === 'number' ? phrases[part % phrases.length].toUpperCase() : part))
          .join('');
        const end = Math.max(lead, whole.length - tail);
        const searched = whole.slice(lead, end).toLowerCase();
        const matcher = new PhraseMatcher(phrases);
        const count = matcher.find(Buffer.from(whole), lead, end);
        expect([...matcher.hits.subarray(0, count)]).toEqual(
          phrases.flatMap((phrase, n) => (searched.includes(phrase.toLowerCase()) ? [n] : [])),
        );
      },
    ),
    { seed: 3, numRuns: 1500 },
  );
});
