import { execFile } from 'node:child_process';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import type { BuildOptions } from 'esbuild';
import { FUNCTION_NAMES, type FunctionName } from '../function-names.ts';
import { projectRoot } from '../project-root.ts';
import { bundle, replaceFile } from './bundle.ts';

/** A command that started before this build may still load the previous build's chunks. */
const OLD_CHUNK_GRACE_MS = 30 * 60_000;

export async function buildFunction(name: FunctionName, dist: string): Promise<void> {
  const files = await bundle({ entryPoints: [`./functions/${name}.ts`], outdir: join(dist, 'functions') });
  for (const file of files) await replaceFile(file.path, file.text);
}

/** Dynamic imports become chunks of their own, so a run parses only the code that it uses. */
async function buildInChunks(options: BuildOptions & { outdir: string }): Promise<void> {
  const files = await bundle({ ...options, splitting: true, chunkNames: 'chunks/[name]-[hash]' });
  const chunkFolder = join(options.outdir, 'chunks');
  const chunks = files.filter((file) => file.path.startsWith(chunkFolder));
  for (const chunk of chunks) await replaceFile(chunk.path, chunk.text);
  for (const entry of files.filter((file) => !chunks.includes(file))) {
    await replaceFile(entry.path, entry.text, entry.text.startsWith('#!') ? 0o755 : 0o644);
  }
  if (chunks.length > 0) await removeOldChunks(chunkFolder, new Set(chunks.map((chunk) => basename(chunk.path))));
}

async function removeOldChunks(folder: string, current: ReadonlySet<string>): Promise<void> {
  for (const name of await readdir(folder)) {
    if (current.has(name)) continue;
    const path = join(folder, name);
    const file = await stat(path).catch(() => undefined);
    if (file && Date.now() - file.mtimeMs > OLD_CHUNK_GRACE_MS) await rm(path, { force: true });
  }
}

async function buildTypes(dist: string): Promise<void> {
  const tsc = join(projectRoot, 'node_modules/typescript/bin/tsc');
  const project = join(projectRoot, 'infra/build/tsconfig.types.json');
  await promisify(execFile)(process.execPath, [tsc, '--project', project, '--outDir', join(dist, 'types')]).catch(
    (error: Error & { stdout?: string }) => {
      throw new Error(error.stdout?.trim() || error.message);
    },
  );
}

/** Each target writes under the `dist` folder that it is given, and depends on no other. */
export const TARGETS: Readonly<Record<string, (dist: string) => Promise<void>>> = {
  ...Object.fromEntries(FUNCTION_NAMES.map((name) => [name, (dist: string) => buildFunction(name, dist)])),
  cli: (dist) => buildInChunks({ entryPoints: { inquest: './cli/main.ts' }, outdir: join(dist, 'cli') }),
  library: (dist) => buildInChunks({ entryPoints: ['./lib/index.ts'], outdir: dist, packages: 'external' }),
  types: buildTypes,
};
