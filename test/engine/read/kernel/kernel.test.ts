import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { compileWasm, WASM_MODULE } from '../../../../infra/compile-wasm.ts';
import { projectRoot } from '../../../../infra/project-root.ts';
import { Assembler } from '../../../../lib/engine/read/framing/assembler.ts';
import { FileReader } from '../../../../lib/engine/read/framing/file-reader.ts';
import type { FramedRecord } from '../../../../lib/engine/read/framing/framed-record.ts';
import { load } from '../../../../lib/engine/read/kernel/kernel.ts';
import { patternKeyOf } from '../../../../lib/engine/read/patterns/pattern.ts';
import { log, message } from './random-lines.ts';
import { withoutKernel } from './without-kernel.ts';

/** With these first, the file is taken for a log, and its JSON is no longer searched for an envelope. */
const OPENING = Buffer.from(`I0304 10:00:00.000000       1 a.go:1] first\n${'{"msg":"no time"}\n'.repeat(4)}`);

/** All that the reader tells of a file. */
function framed(content: Buffer) {
  const seen: unknown[] = [];
  const logSink = {
    record(record: FramedRecord) {
      const { line, offset, time, level, format, patternKey } = record;
      const texts = [record.text(), record.caller(), record.template(), record.logged()].map(String);
      seen.push({ line, offset, time, level, format, patternKey, texts });
    },
    retime: () => seen.push('learnt the year'),
    end: (clock, wrapper) => seen.push([clock.basis, wrapper]),
  };
  const settings = { year: undefined, zone: undefined, maxRecordBytes: 4096, redact: (text: string) => text };
  const reader = new FileReader(
    { openLog: () => logSink, end: (passedOver) => seen.push(passedOver) },
    settings,
    () => ({ beginsAsLog: true, state: undefined }),
  );
  reader.write(Buffer.concat([OPENING, content]));
  reader.end();
  return seen;
}

it('the committed binary is what its source compiles to', { timeout: 180_000 }, async () => {
  expect(await readFile(join(projectRoot, WASM_MODULE), 'utf8'), 'run `npm run wasm`').toBe(await compileWasm());
});

it('frames, dates and keys records as the plain code does', () => {
  const surveyed = vi.spyOn(Assembler.prototype, 'addSurveyed');
  fc.assert(
    fc.property(log, (content) => {
      expect(framed(content)).toEqual(withoutKernel(() => framed(content)));
    }),
    { seed: 11, numRuns: 600 },
  );
  expect(surveyed.mock.calls.length).toBeGreaterThan(1000);
  surveyed.mockRestore();
});

it('remembers a pattern key only for messages that have it', () => {
  const id = fc.constantFrom(
    '7',
    'v1',
    '0x1f',
    'web-0',
    'n1',
    'a_1',
    '-3',
    '2026',
    'started2',
    'x'.repeat(40).concat('1'),
  );
  fc.assert(
    fc.property(fc.array(message, { minLength: 2, maxLength: 3 }), id, id, (parts, first, second) => {
      // The second message differs from the first in its ids alone, so its key mostly comes from memory.
      for (const bytes of [first, second].map((between) => Buffer.from(parts.join(between)))) {
        load(bytes);
        expect(patternKeyOf(bytes, 0, bytes.length)).toBe(patternKeyOf(Buffer.from(bytes), 0, bytes.length));
      }
    }),
    { seed: 12, numRuns: 5000 },
  );
});
