import fc from 'fast-check';
import { expect, it } from 'vitest';
import { literalsOf } from '../../lib/analyze/phrase-literals.ts';
import { PhraseMatcher } from '../../lib/analyze/phrase-matcher.ts';

it('looks for the part of a phrase that no format escapes', () => {
  expect(literalsOf('Secret "a" was Not Found')).toEqual([' was not found']);
  expect(literalsOf('"OOMKilled"')).toEqual(['"oomkilled"', '"oomkilled\\']);
});

it('still finds a phrase everywhere after near misses have moved its windows', () => {
  const phrase = 'failed to renew the lease of the controller';
  const matcher = new PhraseMatcher([phrase]);
  for (let round = 0; round < 2000; round++) {
    const [padding, wrong] = ['.'.repeat(round % 5), (round >> 6) % phrase.length];
    const miss = `${phrase.slice(0, wrong)}#${phrase.slice(wrong + 1)}`;
    const found = [miss, `${miss}${padding}${phrase}`].map((text) => matcher.find(Buffer.from(text), 0, text.length));
    expect(found).toEqual([0, 1]);
  }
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
