import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { expect, it } from 'vitest';
import { projectRoot } from '../infra/project-root.ts';

/** From the bottom up. A file may import from its own entry and from those before it. */
const ORDER = [
  'package.json',
  'lib/model',
  'lib/base',
  'lib/engine/unpack',
  'lib/engine/read/record-view.ts',
  'lib/engine/read/kernel',
  'lib/engine/read/time',
  'lib/engine/read/patterns',
  'lib/engine/read/formats',
  'lib/engine/read/framing',
  'lib/engine/classify',
  'lib/engine/cluster',
  'lib/engine/rules',
  'lib/engine/match',
  'lib/engine/diagnose/detector.ts',
  'lib/engine/diagnose/candidate',
  'lib/engine/diagnose/gather',
  'lib/engine/diagnose/explain',
  'lib/engine/diagnose/weigh',
  'lib/engine/diagnose/tell',
  'lib/engine/diagnose',
  'lib/engine/summary',
  'lib/engine/analyze',
  'lib/engine/search',
  'lib/present/common',
  'lib/present/text',
  'lib/present/rulebook',
  'lib/present/pages',
  'lib/service/telemetry',
  'lib/service/config',
  'lib/service/store',
  'lib/service/export',
  'lib/service/reports',
  'lib/service/queries',
  'lib/service/notify',
  'lib/service/upkeep',
  'lib/service/ingest',
  'lib/service/api',
  'lib/local',
  'lib/index.ts',
  'functions',
  'cli',
];

const rankOf = (path) => ORDER.findIndex((entry) => path === entry || path.startsWith(`${entry}/`));

/** Static, dynamic and type imports alike. */
function importsIn(path, source) {
  const specifiers = [...source.matchAll(/\b(?:from|import)\s*\(?'(\.[^']+)'/g)];
  return specifiers.map(([, specifier]) => normalize(join(dirname(path), specifier)));
}

function upwardImports(graph) {
  return [...graph].flatMap(([path, imports]) =>
    imports.filter((target) => rankOf(target) < 0 || rankOf(target) > rankOf(path)).map((to) => `${path} > ${to}`),
  );
}

function cyclesIn(graph) {
  const cycles = [];
  const done = new Set();
  function visit(path, trail) {
    if (trail.includes(path)) cycles.push([...trail.slice(trail.indexOf(path)), path].join(' > '));
    else if (!done.has(path)) {
      for (const target of graph.get(path) ?? []) visit(target, [...trail, path]);
      done.add(path);
    }
  }
  for (const path of graph.keys()) visit(path, []);
  return cycles;
}

const graphOf = (sources) => new Map(Object.entries(sources).map(([path, source]) => [path, importsIn(path, source)]));

const GRAPH = graphOf(
  Object.fromEntries(
    ['lib', 'functions', 'cli']
      .flatMap((top) => readdirSync(join(projectRoot, top), { recursive: true }).map((path) => `${top}/${path}`))
      .filter((path) => /\.tsx?$/.test(path))
      .map((path) => [path, readFileSync(join(projectRoot, path), 'utf8')]),
  ),
);

it('gives every file a layer', () => {
  expect(GRAPH.size).toBeGreaterThan(200);
  expect([...GRAPH.keys()].filter((path) => rankOf(path) < 0)).toEqual([]);
});

it('has no upward import', () => {
  expect(upwardImports(GRAPH)).toEqual([]);
});

it('has no circular import', () => {
  expect(cyclesIn(GRAPH)).toEqual([]);
});

it('keeps the engine from the clock, the environment and the network', () => {
  const impure = /\bDate\.now\(|new Date\(\)|process\.env|\bfetch\(|'node:(?:fs|http|https|net|os|child_process)\b/;
  const engine = [...GRAPH.keys()].filter((path) => path.startsWith('lib/engine/'));
  expect(engine.filter((path) => impure.test(readFileSync(join(projectRoot, path), 'utf8')))).toEqual([]);
});

it("shows a record's bytes only to the reader, and to the pipeline that looks for phrases in them", () => {
  const outside = [...GRAPH.keys()].filter((path) => !path.startsWith('lib/engine/read/'));
  const framed = outside.filter((path) => GRAPH.get(path).includes('lib/engine/read/framing/framed-record.ts'));
  expect(framed.filter((path) => !/^lib\/engine\/(?:analyze|search)\//.test(path))).toEqual([]);
  expect(framed.filter((path) => /\.bytes\b/.test(readFileSync(join(projectRoot, path), 'utf8'))).sort()).toEqual([
    'lib/engine/analyze/event-records.ts',
    'lib/engine/analyze/log-analysis.ts',
  ]);
});

it('would notice either fault in an import of a type', () => {
  const graph = graphOf({
    'lib/base/a.ts': "import type { B } from '../engine/match/b.ts';",
    'lib/engine/match/b.ts': "export const b = () => import('../../base/a.ts');",
  });
  expect(upwardImports(graph)).toEqual(['lib/base/a.ts > lib/engine/match/b.ts']);
  expect(cyclesIn(graph)).toEqual(['lib/base/a.ts > lib/engine/match/b.ts > lib/base/a.ts']);
});
