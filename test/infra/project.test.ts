import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { jsonSchemas } from '../../infra/json-schemas.ts';
import { projectRoot } from '../../infra/project-root.ts';

const read = (path) => readFile(join(projectRoot, path), 'utf8');

it.each(jsonSchemas())('%s is current', async (path, text) => {
  expect(await read(path), 'run `npm run schemas`').toBe(text);
});

it('the lockfile names no registry, so that it installs from any', async () => {
  const { packages } = JSON.parse(await read('package-lock.json'));
  expect(Object.keys(packages).length).toBeGreaterThan(1);
  expect(Object.keys(packages).filter((name) => packages[name].resolved)).toEqual([]);
});
