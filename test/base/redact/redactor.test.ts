import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../../lib/base/errors.ts';
import { redactPart, redactRange } from '../../../lib/base/redact/parts.ts';
import { createRedactor, redactFields, redactSecrets } from '../../../lib/base/redact/redactor.ts';
import { HARMLESS, SECRETS } from './cases.ts';

const MARK = '[REDACTED]';
const withSecrets = (marked: string) => marked.replace(/[«»]/g, '');

describe('built-in redaction', () => {
  it.each(SECRETS)('removes the secret and nothing else: %s', (marked) => {
    const expected = marked.replace(/«[^»]*»/g, MARK);
    expect(redactSecrets(withSecrets(marked))).toBe(expected);
    expect(redactSecrets(expected)).toBe(expected);
  });

  it.each(HARMLESS)('leaves alone: %s', (text) => {
    expect(redactSecrets(text)).toBe(text);
  });

  it('keeps the number of lines and changes nothing the second time, on any mix of lines', () => {
    const lines = fc.array(fc.constantFrom(...SECRETS.map(withSecrets), ...HARMLESS), { maxLength: 5 });
    const property = fc.property(lines, fc.constantFrom('\n', ' '), (parts, separator) => {
      const once = redactSecrets(parts.join(separator));
      expect(redactSecrets(once)).toBe(once);
      expect(once.split('\n')).toHaveLength(parts.join(separator).split('\n').length);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('removes any password, however often its JSON was quoted', () => {
    const property = fc.property(fc.string(), fc.integer({ min: 0, max: 3 }), (middle, depth) => {
      let text = JSON.stringify({ password: `HEAD${middle}TAIL`, host: 'db.example.com' });
      for (let level = 0; level < depth; level++) text = JSON.stringify({ body: text });
      const redacted = redactSecrets(text);
      expect(redacted).not.toMatch(/HEAD|TAIL/);
      expect(redacted).toContain('db.example.com');
    });
    fc.assert(property, { seed: 2, numRuns: 500 });
  });

  // Quadratic work on a record of this size would take minutes, so finishing is the check.
  const baits = [
    'a',
    '\\',
    ' ',
    ')',
    '@',
    '://',
    '://a:',
    'a:',
    ',a:@b',
    'eyJ',
    'token=/etc/',
    'token: a ',
    'token=\\"',
    'token=[',
    'secret:{name:',
    'value:"',
    '- value: a\n',
    'data:\n',
    'command=a&',
    '"\\n',
  ];
  it.each([...baits, '--token ', 'curl ', 'mysql ', 'bearer ', '"data":{', '-----BEGIN PRIVATE KEY-----"'])(
    'gets through 256 KiB of %j',
    (bait) => {
      const text = `password=madeup "kind":"Secret" x://${bait.repeat(2 ** 18 / bait.length)}`;
      expect(redactSecrets(text).slice(0, 20)).toBe(`password=${MARK} `);
    },
    30_000,
  );
});

describe("users' patterns", () => {
  it('are applied as well as the built-in ones', async () => {
    const redact = await createRedactor([String.raw`CUST-\d+`, '(?i)[a-z]+@example\\.com']);
    expect(redact('CUST-1 and CUST-22, Ann@example.com, password=madeup')).toBe(
      `${MARK} and ${MARK}, ${MARK}, password=${MARK}`,
    );
  });

  it('keep the number of lines, and see text as it was written', async () => {
    const redact = await createRedactor(['(?s)BEGIN.*END', 'token=\\w+ pin \\d+']);
    expect(redact('a BEGIN\r\n  b\nEND token=madeup pin 1234')).toBe(`a ${MARK}\r\n  ${MARK}\n${MARK} ${MARK}`);
  });

  it.each([
    '{"msg":"refused","customer":"«ann lee»","shop":"north"}',
    '{"order": {"customer": «4711», "count": 2}}',
    '{"customer":["«ann»", "«bob»"],"shop":["north"]}',
    '{"name":"customer","value":"«ann»"}',
    '"Refused" customer="«ann»" shop="north"',
    String.raw`err="cannot send {\"customer\":\"«ann»\"}"`,
    "order {'customer': '«ann»'}",
    'order:\n  customer: «ann»\n  shop: north',
    'a «customer=ann».lee and a customer',
  ])('cover a field however it is written: %s', async (marked) => {
    const redact = await createRedactor([String.raw`customer=\w+`]);
    const shown = marked.replace(/«[^»]*»/g, MARK);
    expect(redact(marked.replace(/[«»]/g, ''))).toBe(shown);
    expect(redact(shown)).toBe(shown);
  });

  it('do not match the mark', async () => {
    const redact = await createRedactor(['[A-Z]{8}']);
    expect(redact(redact('ABCDEFGH token=madeup'))).toBe(`${MARK} token=${MARK}`);
  });

  it('cannot be made to backtrack', async () => {
    const text = `${'a'.repeat(5000)}!`;
    expect((await createRedactor(['(a+)+$']))(text)).toBe(text);
  });

  it.each([
    ['(unclosed', /missing closing \)/],
    ['a(?=b)', /RE2 syntax/],
    ['x*', /matches empty text/],
  ])('are refused with the cause: %s', async (pattern, cause) => {
    await expect(createRedactor([pattern])).rejects.toThrow(UsageError);
    await expect(createRedactor([pattern])).rejects.toThrow(cause);
  });
});

describe('a part of a text', () => {
  const text = 'login as shop/ann with password=MadeUp failed';

  it.each([
    ['shop/ann', 'shop/ann'],
    ['MadeUp', MARK],
    ['deUp failed', `${MARK} failed`],
    ['ann/MadeUp', `ann/${MARK}`],
  ])('is redacted as it is within the whole: %s', (part, shown) => {
    expect(redactPart(text, part, redactSecrets)).toBe(shown);
  });

  it('never shows what the whole does not, wherever it is cut', () => {
    const cut = fc.nat(text.length);
    const property = fc.property(cut, cut, (a, b) => {
      const part = redactRange(text, Math.min(a, b), Math.max(a, b), redactSecrets);
      expect(redactSecrets(text)).toContain(part);
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });
});

describe('redactFields', () => {
  it('redacts by key and by value at any depth, and keeps the rest as it is', () => {
    const fields = {
      password: 'made up',
      pin: { adminPassword: 123456, port: 5432, tls: true, token: null },
      url: 'https://ann:madeup@a.example.com/',
      headers: { 'X-Api-Key': ['madeup'] },
      args: ['run', '--token', 'madeup', '--password', '--verbose'],
      env: [{ name: 'DB_PASSWORD', value: 'madeup' }],
      secret: 'shop/db',
      object: { kind: 'Secret', data: { url: 'bWFkZQ==' } },
    };
    const original = structuredClone(fields);
    expect(redactFields(fields, redactSecrets)).toEqual({
      password: MARK,
      pin: { adminPassword: MARK, port: 5432, tls: true, token: null },
      url: `https://ann:${MARK}@a.example.com/`,
      headers: { 'X-Api-Key': [MARK] },
      args: ['run', '--token', MARK, '--password', '--verbose'],
      env: [{ name: 'DB_PASSWORD', value: MARK }],
      secret: 'shop/db',
      object: { kind: 'Secret', data: MARK },
    });
    expect(fields).toEqual(original);
  });

  it.each(['made up', ' madeup', '"madeup', 'the word'])('removes all of the password %j', (password) => {
    expect(redactFields({ password }, redactSecrets)).toEqual({ password: MARK });
  });

  it("applies a user's pattern to key=value", async () => {
    const redact = await createRedactor([String.raw`customer=\w+`]);
    expect(redactFields({ customer: 'ann', order: 'ann' }, redact)).toEqual({ customer: MARK, order: 'ann' });
  });

  it('changes nothing when redaction is off', () => {
    const fields = { password: 'madeup', object: { kind: 'Secret', data: { url: 'bWFkZQ==' } } };
    expect(redactFields(fields, (text) => text)).toEqual(fields);
  });

  it('survives any nesting', () => {
    const deep = JSON.parse(`{"a":${'['.repeat(20_000)}"password=madeup"${']'.repeat(20_000)}}`);
    expect(JSON.stringify(redactFields(deep, redactSecrets))).not.toContain('madeup');
  });
});
