import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { projectRoot } from '../../infra/project-root.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { freePort } from '../support/free-port.ts';

const LOG = [
  'I0312 09:00:00.000000       1 server.go:100] "Starting controller"',
  'I0312 09:00:01.000000       1 server.go:110] "Caches are synced"',
  '',
].join('\n');

const CONSUMER = `
import { analyze } from 'inquest';
const result = await analyze(new TextEncoder().encode(${JSON.stringify(LOG)}));
const records: number = result.summary.records;
// @ts-expect-error If the types had decayed to any, this would compile.
result.summary.noSuchField;
console.log(records);
`;

const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;

let scratch: string;
let repository: string;

// A copy of the working tree, so that packing neither uses nor disturbs this checkout's dist/.
beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'inquest-install-'));
  repository = join(scratch, 'repository');
  const listed = await run(projectRoot, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of listed.split('\0').filter((path) => path && existsSync(join(projectRoot, path)))) {
    await cp(join(projectRoot, path), join(repository, path));
  }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  await run(repository, 'git', 'init', '--quiet');
  await run(repository, 'git', 'add', '.');
  await run(repository, 'git', ...identity, 'commit', '--quiet', '--message', 'Snapshot');
});
afterAll(() => rm(scratch, { recursive: true, force: true }));

async function packedTarball() {
  await symlink(join(projectRoot, 'node_modules'), join(repository, 'node_modules'));
  await run(repository, 'npm', 'pack', '--pack-destination', scratch);
  return join(scratch, `inquest-${packageJson.version}.tgz`);
}

describe.each([
  ['tarball', packedTarball],
  ['git URL', () => `git+${pathToFileURL(repository)}`],
])('installed from a %s', (name, source) => {
  let project: string;
  let inquest: string;

  beforeAll(async () => {
    project = join(scratch, name);
    inquest = join(project, 'node_modules/.bin/inquest');
    await mkdir(project);
    await writeFile(join(project, 'package.json'), '{"private":true,"type":"module"}');
    const nodeTypes = `@types/node@${packageJson.devDependencies['@types/node']}`;
    await run(project, 'npm', 'install', '--prefer-offline', await source(), nodeTypes);
  });

  it('analyzes a log', async () => {
    await writeFile(join(project, 'controller.log.gz'), gzipSync(LOG));
    const { summary } = JSON.parse(await run(project, inquest, 'analyze', 'controller.log.gz', '--format', 'json'));
    expect(summary).toMatchObject({ status: 'complete', records: 2, analyzer: { version: packageJson.version } });
  });

  it('serves, and analyzes what is uploaded', async () => {
    const port = await freePort();
    const at = (path) => new URL(path, `http://127.0.0.1:${port}`);
    const server = spawn(inquest, ['serve', '--data', 'data', '--port', `${port}`], { cwd: project, stdio: 'ignore' });
    const closed = once(server, 'close');
    try {
      await vi.waitFor(async () => expect((await fetch(at('/health'))).status).toBe(200), 30_000);
      const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"name":"a.log"}' };
      const { url } = await (await fetch(at('/v1/uploads'), request)).json();
      await fetch(at(url), { method: 'PUT', body: LOG });
      await vi.waitFor(async () => {
        expect((await (await fetch(at('/v1/archives'))).json()).items).toMatchObject([{ status: 'complete' }]);
      }, 30_000);
      expect(await (await fetch(at('/'))).text()).toContain('a.log');
    } finally {
      server.kill();
      await closed;
    }
  });

  it('exports analyze with its types', async () => {
    await writeFile(join(project, 'consumer.ts'), CONSUMER);
    const tsc = join(projectRoot, 'node_modules/.bin/tsc');
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
    const complaints = await run(project, tsc, ...flags, 'consumer.ts').catch((error) => error.stdout || error.message);
    expect(complaints).toBe('');
    expect(await run(project, process.execPath, 'consumer.js')).toBe('2\n');
  });
});
