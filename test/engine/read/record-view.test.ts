import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { abridged } from '../../../lib/base/abridge.ts';
import { redactSecrets } from '../../../lib/base/redact/secrets.ts';
import { Unredacted } from '../../../lib/base/redact/unredacted.ts';
import { WaitingTexts } from '../../../lib/base/redact/waiting-texts.ts';
import { FileReader } from '../../../lib/engine/read/framing/file-reader.ts';
import { withoutKernel } from './kernel/without-kernel.ts';

/** Reads a synthetic log in chunks, and gives each record's view to `take`. */
function read(log, take, chunkBytes = 100_000, redact = redactSecrets) {
  const sink = { openLog: () => ({ record: take, retime() {}, end() {} }), end() {} };
  const settings = { maxRecordBytes: 65_536, redact, longTexts: new WaitingTexts() };
  const reader = new FileReader(sink, settings, () => ({ beginsAsLog: true, state: undefined }));
  const bytes = Buffer.from(log);
  for (let at = 0; at < bytes.length; at += chunkBytes) reader.write(bytes.subarray(at, at + chunkBytes));
  reader.end();
}

const klog = (message) => `E0304 10:00:00.000000       1 login.go:7] ${message}`;

describe('the door', () => {
  const RECORDS = [
    klog('"Login failed" user="ann" password="swordfish"'),
    '{"level":"error","ts":"2026-03-04T10:00:00Z","msg":"Login failed","user":"ann","password":"swordfish"}',
    'time="2026-03-04T10:00:00Z" level=error msg="Login failed" user=ann password=swordfish',
    `2026-03-04 10:00:00 ERROR Login failed ${'again and '.repeat(600)}user=ann password=swordfish`,
  ];
  const word = (key, text) => new RegExp(`${key}="?(\\w+)`).exec(text)[1];

  it.each(RECORDS)('lets no secret out, however it is asked (%#)', (line) => {
    const taken = [];
    read(`${line}\n`.repeat(4), (record) => {
      const kept = record.keep();
      taken.push(
        record.extract(9000, (text) => text),
        record.extract(9000, (text) => word('password', text)),
        record.extract(9000, (text) => ({ subject: word('password', text) })),
        record.extract(9000, (text) => `${word('user', text)}/${word('password', text)}`),
        record.extract(9000, (text) => word('password', text).toUpperCase()),
        record.text(),
        record.logged(),
        record.opening(),
        record.template(),
        record.quote(),
        kept,
        kept.decoded(),
      );
    });
    const outputs = [taken.join(), JSON.stringify(taken), inspect(taken, { depth: 9, showHidden: true })];
    expect(outputs[1]).toContain('Login failed');
    expect(outputs[1]).toContain('ann/[REDACTED]');
    for (const output of outputs) expect(output).not.toMatch(/swordfish/i);
  });

  it('hides a name in one log that another log of the file has shown in the open', () => {
    const log = [`[pod/web-0/a] ${klog('dish=swordfish')}`, `[pod/web-0/b] ${klog('password=swordfish')}`];
    const taken = [];
    read(`${log.join('\n')}\n`, (record) => taken.push(record.extract(9000, (text) => text.split('=')[1])));
    expect(taken).toEqual(['swordfish', '[REDACTED]']);
  });

  it('redacts before it cuts', () => {
    const text = new Unredacted('postgres://ann:swordfish@db.example.com', redactSecrets);
    expect(text.shortened((redacted) => redacted.slice(0, 20)).redacted()).toBe('postgres://ann:[REDA');
  });

  it('puts off redacting long texts only while there is room', () => {
    const redact = vi.fn((text) => text);
    const waiting = new WaitingTexts();
    const long = () => new Unredacted('x'.repeat(2_500_000), redact).shortened((text) => text.slice(0, 5));
    const kept = [long(), long(), long()].map((text) => waiting.keep(text));
    expect([redact.mock.calls.length, kept.map(({ length }) => length)]).toEqual([1, [2_500_000, 2_500_000, 5]]);
    waiting.release(kept[0]);
    expect(waiting.keep(long()).length).toBe(2_500_000);
    expect(kept.map(String)).toEqual(['xxxxx', 'xxxxx', 'xxxxx']);
  });
});

describe('a record that says what an earlier one said', () => {
  const userIn = (text) => ({ user: /user="?([\w-]+)/.exec(text)?.[1], chars: text.length });
  const usersOf = (log, { find = userIn, redact = redactSecrets, mostChars = 9000 } = {}) => {
    const users = [];
    read(log, (record) => users.push(record.extract(mostChars, find)), 100_000, redact);
    return users;
  };
  const repeated = `${klog('"Login failed" user="ann"')}\n`.repeat(50);

  it('is searched only the first few times', () => {
    const find = vi.fn(userIn);
    expect(usersOf(repeated, { find })).toEqual(Array(50).fill({ user: 'ann', chars: 25 }));
    expect(find.mock.calls.length).toBeLessThan(5);
  });

  it("is redacted by its own analysis's patterns, and cut to what its reader asks", () => {
    const distinct = (options) => [...new Set(usersOf(repeated, options).map(({ user }) => user))];
    const redact = (text) => text.replaceAll('ann', '[REDACTED]');
    expect([distinct(), distinct({ redact }), distinct(), distinct({ mostChars: 9 })]).toEqual([
      ['ann'],
      ['[REDACTED]'],
      ['ann'],
      [undefined],
    ]);
  });

  it('gives what the plain code gives', () => {
    const body = fc
      .tuple(fc.constantFrom('ann', 'bo', 'swordfish'), fc.constantFrom('', ' password="swordfish"', ' note="a\\"b"'))
      .map(([user, rest]) => `"Login failed" user="${user}"${rest}`);
    const write = fc.constantFrom(
      klog,
      (text) => klog(text).replace('login', 'token'),
      (text) => `2026-03-04 10:00:00 ERROR ${text}`,
      (text) => JSON.stringify({ level: 'error', ts: 1772618400, msg: text }),
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(write, body), { minLength: 20, size: 'medium' }), (records) => {
        const log = records.map(([lineOf, text]) => `${lineOf(text)}\n`).join('');
        expect(usersOf(log)).toEqual(withoutKernel(() => usersOf(log)));
      }),
      { seed: 32, numRuns: 100 },
    );
  });
});

describe('quotes', () => {
  it('have their own text and three records on each side, wherever batches and chunks end', () => {
    const shape = fc.record({
      records: fc.integer({ min: 1, max: 5000 }),
      padding: fc.constantFrom(0, 900),
      prefix: fc.constantFrom('', '2026-03-04T10:00:00.000000001Z '),
      every: fc.integer({ min: 1, max: 7 }),
      replaced: fc.integer({ min: 1, max: 9 }),
      chunkBytes: fc.integer({ min: 1000, max: 300_000 }),
    });
    fc.assert(
      fc.property(shape, ({ records, padding, prefix, every, replaced, chunkBytes }) => {
        const texts = Array.from({ length: records }, (_, n) => klog(`step ${n}${'.'.repeat(padding)}`)).map(
          (line, n) => (n % 5 === 0 ? `${line}\n\tframe ${n}` : line),
        );
        const quotes = [];
        let n = 0;
        read(
          `${texts.join('\n').replace(/^/gm, prefix)}\n`,
          (record) => {
            if (n % every === 0) quotes.push([n, record.quote(n % replaced > 0 ? quotes.pop()?.[1] : undefined)]);
            n++;
          },
          chunkBytes,
        );
        const shown = quotes.map(([, { text, near }]) =>
          [...near.before, { text }, ...near.after].map((each) => each.text).join(),
        );
        expect(shown).toEqual(quotes.map(([nth]) => texts.slice(Math.max(0, nth - 3), nth + 4).join()));
      }),
      { seed: 5, numRuns: 25 },
    );
  });

  const noise = (seed) => createHash('shake256', { outputLength: 24 }).update(seed).digest('base64');

  it.each([
    ['deflated', 5000, () => 'and then some'],
    ['too random to be deflated', 8000, noise],
    ['too long to be packed', 30_000, () => 'and then some'],
    ['too many to wait at full length', 30_000, () => 'and then some', 220],
  ])('are redacted and abridged alike when their records are %s', (_, bytes, wordOf, records = 30) => {
    const texts = Array.from({ length: records }, (_, n) => {
      let text = klog(`step ${n} é password=swordfish`);
      while (text.length < bytes) text += ` ${wordOf(`${n} ${text.length}`)}`;
      return text;
    });
    const quotes = [];
    read(`${texts.join('\n')}\n`, (record) => quotes.push(record.quote()));
    const shown = (from, to, most) => texts.slice(from, to).map((text) => abridged(redactSecrets(text), most));
    expect(quotes.map(({ text }) => String(text))).toEqual(shown(0, records, 4096));
    expect(quotes.filter(({ text }, n) => !text.ask((plain) => plain.includes(`step ${n} é`)))).toEqual([]);
    expect(quotes.map(({ near }) => near.after.map(({ text }) => String(text)))).toEqual(
      texts.map((_, n) => shown(n + 1, n + 4, 600)),
    );
    expect(JSON.stringify(quotes.map(({ text, near }) => [text, near]))).not.toContain('swordfish');
  });

  it.each([2, 5000])("keep their place when %d of another log's records come before their end", (between) => {
    const [first, second] = ['first', 'second'].map((name) => (line) => `[pod/web-0/${name}] ${line}`);
    const others = Array.from({ length: between }, (_, n) => second(klog(`other ${n}`)));
    const log = [
      first(klog('one')),
      first(klog('two')),
      first('  password: swordfish'),
      ...others,
      first(klog('three')),
    ];
    const quotes = new Map();
    read(`${log.join('\n')}\n`, (record) => quotes.set(record.line, record.quote()));
    const linesNear = ({ near }) => [near.before, near.after].map((side) => side.slice(0, 2).map(({ line }) => line));
    expect(linesNear(quotes.get(2))).toEqual([[1], [4, 5]]);
    expect(linesNear(quotes.get(4))[0]).toEqual([1, 2]);
    const whole = `${klog('two')}\n  password: [REDACTED]`;
    expect([quotes.get(2).text, quotes.get(4).near.before[1].text].map(String)).toEqual([whole, whole]);
  });

  it('refuse to be read before their file has ended', () => {
    expect(() => read(klog('early'), (record) => record.quote().text.redacted())).toThrow('before its file had ended');
  });
});
