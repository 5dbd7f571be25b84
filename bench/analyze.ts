/**
 * The analysis's speed and memory against its targets. See docs/performance.md.
 * Usage: npm run bench -- [--runs N] [--archive FILE] [bundle|small|plain|rivals|shapes|rules|search|large|large-bundle|memory|storms|ingest|cold-start ...]
 */
import { mkdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { formatCount } from '../lib/base/format.ts';
import { startMinio } from '../test/s3/minio.ts';
import {
  type Archive,
  clusterArchive,
  distinctMessages,
  endlessLine,
  FOLDER,
  manyRules,
  manySections,
} from './analyze/archives.ts';
import { manyPods, mixedBundle, smallBundle } from './analyze/bundle.ts';
import { gzip, inquest, rivals, search } from './analyze/contenders.ts';
import { ingest } from './analyze/ingest.ts';
import { type Contender, type Measurement, measure } from './analyze/measure.ts';
import { interleavedStorm, stormOfLogs, stormOfObjects } from './analyze/storms.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, archive: { type: 'string' } },
});
const PLAIN = { megabytes: 200, files: 30, style: 'plain' } as const;

function race(contenders: Contender[], runs = Number(values.runs)): Measurement[] {
  const results = measure(contenders, runs);
  for (const { name, median, seconds, megabytes, records } of results) {
    const spread = `(${seconds[0]?.toFixed(2)} to ${seconds.at(-1)?.toFixed(2)})`;
    const cells = [
      `${median.toFixed(2)} s`,
      spread,
      `${(median / (results[0]?.median ?? 1)).toFixed(2)} x`,
      `${Math.round(megabytes)} MB`,
    ];
    const counted = records === undefined ? '' : `${formatCount(records)} records`;
    console.log(`  ${name.padEnd(22)}${cells.map((cell) => cell.padStart(17)).join('')}  ${counted}`);
  }
  return results;
}

function target(what: string, figure: number, most: number): void {
  console.log(`  ${what}: ${figure.toFixed(2)}, at most ${most}: ${figure <= most ? 'met' : 'MISSED'}`);
  if (!(figure <= most)) process.exitCode = 1;
}

/** Races Inquest on one input against Inquest on another, and checks that both counted every record. */
function versus(a: [Contender, Archive], b: [Contender, Archive], runs?: number): [Measurement, Measurement] {
  const results = race([a[0], b[0]], runs) as [Measurement, Measurement];
  for (const [index, [{ name }, { records }]] of [a, b].entries()) {
    if (results[index]?.records !== records) throw new Error(`${name} should have counted ${records} records`);
  }
  return results;
}

async function plain(): Promise<[Contender, Archive]> {
  const archive = await clusterArchive(PLAIN);
  return [inquest('inquest', archive.path), archive];
}

const GROUPS: Record<string, () => Promise<void>> = {
  async bundle() {
    const path = values.archive ?? (await mixedBundle(1)).path;
    const [baseline, ours] = race([gzip(path), inquest('inquest', path)]) as [Measurement, Measurement];
    target('times gzip -dc', ours.median / baseline.median, 4);
    target('MB', ours.megabytes, 250);
  },
  async small() {
    const contenders = [{ name: 'a bare node', command: [process.execPath, '--eval', ''] }];
    const [bare, ours] = race([...contenders, inquest('inquest', values.archive ?? smallBundle())]) as [
      Measurement,
      Measurement,
    ];
    target('seconds more', ours.median - bare.median, 0.3);
  },
  async plain() {
    const path = values.archive ?? (await clusterArchive(PLAIN)).path;
    const [baseline, ours] = race([gzip(path), inquest('inquest', path)]) as [Measurement, Measurement];
    target('times gzip -dc', ours.median / baseline.median, 2);
    target('MB', ours.megabytes, 200);
  },
  async rivals() {
    const path = values.archive ?? (await clusterArchive(PLAIN)).path;
    race([gzip(path), inquest('inquest', path), ...rivals(path)], 3);
  },
  async shapes() {
    const shapes = {
      CRI: { style: 'cri' },
      flattened: { style: 'flattened' },
      '20,000 files': { files: 20_000 },
    } as const;
    for (const [name, shape] of Object.entries(shapes)) {
      const [reference, archive] = [await plain(), await clusterArchive({ ...PLAIN, ...shape })];
      const [before, after] = versus(reference, [inquest(name, archive.path), archive]);
      target('times the plain time per byte', after.median / archive.bytes / (before.median / reference[1].bytes), 2);
    }
  },
  async rules() {
    const reference = await plain();
    const [before, after] = versus(reference, [
      inquest('500 more rules', reference[1].path, '--rules', await manyRules(500)),
      reference[1],
    ]);
    target('percent more time', 100 * (after.median / before.median - 1), 10);
  },
  async search() {
    const path = values.archive ?? (await clusterArchive(PLAIN)).path;
    const [analysis, ...searches] = race([
      inquest('analyze', path),
      search('grep words', path, 'grep', '-i', 'failed'),
      search('grep an expression', path, 'grep', '-C', '3', String.raw`(?:took|total time)\W+\d+(?:\.\d+)?m?s`),
      search('errors, merged', path, 'records', '--level', 'error', '--merge'),
    ]) as [Measurement, ...Measurement[]];
    target('times analyze', Math.max(...searches.map(({ median }) => median)) / analysis.median, 1.5);
    target('MB', Math.max(...searches.map(({ megabytes }) => megabytes)), 300);
  },
  async large() {
    const archive = await clusterArchive({ ...PLAIN, megabytes: 10 * PLAIN.megabytes });
    const [small, large] = versus(await plain(), [inquest('ten times the size', archive.path), archive], 3);
    target('times the time', large.median / small.median, 11);
    target('MB', large.megabytes, 300);
  },
  async 'large-bundle'() {
    const [one, ten] = [await mixedBundle(1), await mixedBundle(10)];
    const [small, large] = race([inquest('inquest', one.path), inquest('ten times the size', ten.path)], 1) as [
      Measurement,
      Measurement,
    ];
    target('times the time', large.median / small.median, 11);
    target('MB', large.megabytes, 300);
  },
  async memory() {
    const [distinct, endless] = [await distinctMessages(), await endlessLine()];
    const results = versus(
      [inquest('a million patterns', distinct.path), distinct],
      [inquest('1 GB, no newline', endless.path), endless],
      1,
    );
    const [pods, sections] = [await manyPods(50_000), await manySections()];
    results.push(...race([inquest('50,000 pods', pods.path), inquest('2,000 sections', sections.path)], 1));
    target('MB', Math.max(...results.map(({ megabytes }) => megabytes)), 300);
  },
  async storms() {
    const storms: [string, Archive][] = [
      ['20,000 logs', await stormOfLogs(20_000, 0)],
      ['records of 700 bytes', await stormOfLogs(5000, 600)],
      ['records of 4 KB', await stormOfLogs(5000, 3900)],
      ['records of 16 KB', await stormOfObjects(3000, 1, 16_000)],
      ['100 objects in each log', await stormOfObjects(1000, 100, 0)],
      ['500 logs in a stream', await interleavedStorm()],
    ];
    const results = race(
      storms.map(([name, { path }]) => inquest(name, path)),
      1,
    );
    for (const [index, [name, { records }]] of storms.entries()) {
      if (results[index]?.records !== records) throw new Error(`${name} should have counted ${records} records`);
    }
    target('MB', Math.max(...results.map(({ megabytes }) => megabytes)), 300);
  },
  async ingest() {
    const reference = await plain();
    const minio = await startMinio();
    try {
      const [cli, lambda] = versus(reference, [await ingest(minio, reference[1].path), reference[1]]);
      target('times the CLI', lambda.median / cli.median, 1.3);
    } finally {
      await minio.stop();
    }
  },
  async 'cold-start'() {
    await import('./cold-start.ts');
  },
};

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
mkdirSync(FOLDER, { recursive: true });
console.log(
  `Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model}. Median, spread, ratio to the first row, peak memory.`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
  const group = GROUPS[name];
  if (!group) throw new Error(`No group is called ${name}. There are: ${Object.keys(GROUPS).join(', ')}`);
  console.log(name);
  await group();
}
