import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sampleHistory } from '../../lib/local/sample/sample.ts';
import { bundle, replaceFile } from './bundle.ts';
import { removeOldChunks } from './chunks.ts';

/** The first analysis writes the code cache that `cli/launch.ts` starts from. */
async function warmUp(launcher: string): Promise<void> {
  const run = promisify(execFile)(process.execPath, [launcher, 'analyze', '-']);
  run.child.stdin?.end(sampleHistory(new Date()).at(-1)?.bytes);
  await run;
}

/** esbuild leaves regular expressions as they are, and one wide character doubles the memory that a script takes. */
function inAscii(script: string): string {
  return script.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** One script, in which a dynamic import only puts off running a module, and the launcher for it. */
export async function buildCli(folder: string): Promise<void> {
  const [script] = await bundle({
    entryPoints: ['./cli/main.ts'],
    format: 'cjs',
    supported: { 'dynamic-import': false },
    banner: { js: '(function (require) { "use strict";' },
    footer: { js: '})' },
  });
  const text = inAscii(script?.text ?? '');
  const name = `main-${createHash('sha256').update(text).digest('hex').slice(0, 12)}.js`;
  const [launcher] = await bundle({
    entryPoints: ['./cli/launch.ts'],
    banner: {},
    define: { BUNDLE: JSON.stringify(`chunks/${name}`) },
  });
  const path = join(folder, 'inquest.mjs');
  await replaceFile(join(folder, 'chunks', name), text);
  await replaceFile(path, launcher?.text ?? '', 0o755);
  await removeOldChunks(join(folder, 'chunks'), (file) => file.startsWith(name));
  await warmUp(path);
}
