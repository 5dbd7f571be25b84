import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadRules } from '../../lib/index.ts';
import { SAVED_AS } from '../support/logs.ts';
import { lines } from '../support/reading.ts';
import { outputsOf } from './outputs.ts';
import { FORMATS, FORMS, klog, leaksIn, PLANTED, WRAPPED, WRAPPERS } from './planting.ts';

it.each(Object.keys(FORMATS))('lets no form of secret out of %s', async (format) => {
  // A component for each form, so that each has an example of its own.
  const files = FORMS.map(({ text }, n) => [`pod-logs/shop/app${n}/app${n}.txt`, lines(FORMATS[format](text))]);
  expect(leaksIn(await outputsOf(Object.fromEntries(files)), FORMS)).toEqual([]);
});

it('lets none out as evidence or context, in any format and wrapper', async () => {
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...FORMS), { minLength: 3, maxLength: 3 }),
    fc.constantFrom(...Object.keys(FORMATS).filter((name) => !WRAPPED.includes(name))),
    fc.constantFrom(...WRAPPERS),
    async (forms, format, wrapper) => {
      const log = lines(
        klog('I', 'Starting'),
        ...forms.map(({ text }) => FORMATS[format](text)),
        klog('F', 'giving up'),
      );
      const outputs = await outputsOf({ 'app.log': SAVED_AS[wrapper](log) });
      expect(outputs.json).toContain('giving up');
      expect(leaksIn(outputs, forms)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 100 });
}, 60_000);

it('lets none out where a record is cut', async () => {
  const url = `postgres://app:${PLANTED}${'x'.repeat(40)}@db.example.com`;
  const files = [230, 550, 720, 4020].map((length) => [
    `${length}.log`,
    lines(klog('F', `${'-'.repeat(length)} ${url}`)),
  ]);
  expect(leaksIn(await outputsOf(Object.fromEntries(files)), FORMS)).toEqual([]);
});

it('lets none out of a Secret whose kind comes long after its data', async () => {
  const secret = { data: { dsn: PLANTED, more: 'x '.repeat(5000) }, kind: 'Secret' };
  const log = lines(klog('F', `cannot apply ${JSON.stringify(secret)}`));
  expect(leaksIn(await outputsOf({ 'app.log': log }), FORMS)).toEqual([]);
});

it("lets none out as a rule's subject, which is cut from what gave it away", async () => {
  const rules = await loadRules(
    `rules:
  - id: login-refused
    title: A login was refused
    explanation: It was.
    advice: Look at {subject}.
    severity: high
    match: [{ phrase: login refused, regex: '(?<subject>Qz[A-Za-z]+)' }]`,
    'rules.yaml',
  );
  const log = lines(klog('E', `login refused for ann with password=${PLANTED}`));
  const outputs = await outputsOf({ 'app.log': log }, { rules });
  expect(outputs.json).toContain('"subject":"[REDACTED]"');
  expect(leaksIn(outputs, FORMS)).toEqual([]);
});
