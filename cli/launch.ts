#!/usr/bin/env node
// Runs the CLI's bundle from V8's code cache, since compiling is a large part of a short run. Node 20 has no such cache
// of its own. It is kept beside the bundle, one for each V8, and the CLI works the same where it cannot be written.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';

/** From the build. Its name holds a hash of its text, for V8 matches a cache to a script by length alone. */
declare const BUNDLE: string;

const bundle = fileURLToPath(new URL(BUNDLE, import.meta.url));
const tag = cachedDataVersionTag();
const cache = `${bundle}.${tag}.cache`;

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cache);
  } catch {
    return undefined;
  }
}

function writeCache(script: Script): void {
  const draft = `${cache}.${process.pid}`;
  try {
    writeFileSync(draft, '');
    try {
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, cache);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // Such as a read-only installation.
  }
}

const cachedData = readCache();
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
// The cache holds only the functions that have run, and an analysis runs the most.
if ((!cachedData || script.cachedDataRejected) && process.argv[2] === 'analyze') {
  // A large input changes V8's flags, and with them the tag. The next start could not use that cache.
  process.once('exit', (code) => code === 0 && cachedDataVersionTag() === tag && writeCache(script));
}
script.runInThisContext()(createRequire(bundle));
