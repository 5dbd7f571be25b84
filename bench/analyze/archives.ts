// The benchmark's inputs. Each is made once, and kept in the temporary folder.
import { createWriteStream, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import * as z from 'zod';
import { tarEntryOf } from '../../lib/local/sample/tarball.ts';
import { replay, seededRandom, sourceLogs } from './corpus.ts';

export const FOLDER = join(tmpdir(), 'inquest-bench');

const sizeSchema = z.object({ bytes: z.number(), records: z.number() });
export type Size = z.infer<typeof sizeSchema>;
export type Archive = Size & { path: string };

export interface Shape {
  megabytes: number;
  files: number;
  style: 'plain' | 'cri' | 'flattened';
}

export async function cached(
  name: string,
  content: (size: Size) => AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<Archive> {
  mkdirSync(FOLDER, { recursive: true });
  const path = join(FOLDER, name);
  if (!existsSync(`${path}.json`)) {
    console.error(`Making ${path}`);
    const size = { bytes: 0, records: 0 };
    await pipeline(Readable.from(content(size)), createGzip(), createWriteStream(path));
    writeFileSync(`${path}.json`, JSON.stringify(size));
  }
  return { path, ...sizeSchema.parse(JSON.parse(readFileSync(`${path}.json`, 'utf8'))) };
}

export function clusterArchive({ megabytes, files, style }: Shape): Promise<Archive> {
  return cached(`${style}-${megabytes}-${files}.tar.gz`, async function* (size) {
    const logs = await sourceLogs();
    const random = seededRandom(1);
    for (let file = 0; file < files; file++) {
      const { name, records } = logs[file % logs.length] ?? { name: '', records: [] };
      const parts: string[] = [];
      let clock = Date.UTC(2026, 4, 12);
      for (let length = 0, next = random(records.length); length < (megabytes * 1e6) / files; next++) {
        clock += 1 + random(400);
        const time = new Date(clock).toISOString();
        const record = replay(records[next % records.length] ?? '', time, random);
        const written = style === 'cri' ? record.replace(/^/gm, `${time.slice(0, 23)}000000Z stderr F `) : record;
        length += written.length + 1;
        parts.push(written);
      }
      const text = `${parts.join('\n')}\n`;
      const body = Buffer.from(style === 'flattened' ? text.replaceAll('\n', ' ') : text);
      size.bytes += body.length;
      size.records += parts.length;
      yield Buffer.concat(tarEntryOf(`pod-logs/kube-system/${name}-node${file}/${name}.log`, body, new Date(clock)));
    }
    yield Buffer.alloc(1024);
  });
}

/** A million errors, no two with the same words. */
export function distinctMessages(): Promise<Archive> {
  return cached('distinct.log.gz', function* (size) {
    const random = seededRandom(2);
    const word = (): string =>
      Array.from({ length: 3 }, () => `${'bdfgklmnprst'[random(12)]}${'aeiou'[random(5)]}`).join('');
    for (; size.records < 1e6; size.records += 1000) {
      const line = (): string =>
        `E0512 10:00:00.000000       1 main.go:9] the ${word()} could not ${word()} any ${word()}\n`;
      const chunk = Buffer.from(Array.from({ length: 1000 }, line).join(''));
      size.bytes += chunk.length;
      yield chunk;
    }
  });
}

/** 2,000 logs under headings in one file, as `kubectl cluster-info dump` writes it. Each ends with an error. */
export function manySections(): Promise<Archive> {
  return cached('sections.log.gz', function* (size) {
    const said = (letter: string, message: string): string =>
      `${letter}0512 10:00:00.000000       1 main.go:9] ${message}\n`;
    const calm = said('I', `"Handled a request" agent="${'client-go '.repeat(12)}"`).repeat(999);
    const failed = said('E', 'dial tcp: lookup db.example.com on 192.0.2.10:53: no such host');
    for (let pod = 0; pod < 2000; pod++) {
      const heading = (edge: string): string => `==== ${edge} logs for container app of pod shop/web-${pod} ====\n`;
      const chunk = Buffer.from(heading('START') + calm + failed + heading('END'));
      size.bytes += chunk.length;
      size.records += 1000;
      yield chunk;
    }
  });
}

/** One gigabyte with no newline and no header. */
export function endlessLine(): Promise<Archive> {
  return cached('endless.log.gz', function* (size) {
    const chunk = Buffer.alloc(1e6, 'and on it goes ');
    size.records = 1;
    for (; size.bytes < 1e9; size.bytes += chunk.length) yield chunk;
  });
}

/** A rule file whose phrases are made of the logs' own words, so that they nearly match. */
export async function manyRules(count: number): Promise<string> {
  const words = [
    ...new Set((await sourceLogs()).flatMap(({ records }) => records.join(' ').match(/\b[a-z]{4,}\b/g) ?? [])),
  ];
  const random = seededRandom(3);
  const rules = Array.from({ length: count }, (_, n) => ({
    id: `bench-${n}`,
    title: `Benchmark rule ${n}`,
    severity: 'low',
    explanation: 'It is there to be looked for.',
    advice: 'None.',
    match: [
      {
        phrase: Array.from({ length: 3 }, () => words[random(words.length)]).join(' '),
        capture: `${words[random(words.length)]}="(?<subject>[^"]+)"`,
      },
    ],
  }));
  const path = join(FOLDER, `rules-${count}.yaml`);
  writeFileSync(path, (await import('js-yaml')).dump({ rules }));
  return path;
}
