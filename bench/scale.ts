/**
 * The report path against MinIO, with 10,000 archives in one day. See docs/performance.md.
 * Usage: npm run bench:scale [-- ARCHIVES]
 */
import { execFile } from 'node:child_process';
import { parseArgs, promisify } from 'node:util';
import pMap from 'p-map';
import { addDays, DAY_MS, dayOf } from '../lib/model/day.ts';
import { bucketsOf } from '../lib/service/config/config.ts';
import { getRangeReport, getStoredReport, listArchives } from '../lib/service/queries/queries.ts';
import { maintainRollUp } from '../lib/service/reports/roll-ups.ts';
import { archiveIdOf } from '../lib/service/store/archive-id.ts';
import { entryNameOf } from '../lib/service/store/archive-index.ts';
import { markChanged } from '../lib/service/store/changes.ts';
import { CONCURRENCY, deleteAll, putDocument } from '../lib/service/store/documents.ts';
import { keys } from '../lib/service/store/keys.ts';
import type { ObjectStore } from '../lib/service/store/object-store.ts';
import { openS3Storage } from '../lib/service/store/s3-store.ts';
import { startMinio } from '../test/s3/minio.ts';
import { countingRounds } from '../test/service/store/rounds.ts';
import { syntheticDigest } from './scale-data.ts';

const PROJECTS = 20;
const archives = Number(parseArgs({ allowPositionals: true }).positionals[0] ?? 10_000);
const day = dayOf(Date.now());

/** Writes what the report path reads, as ingest would: index entries, digests, and now and then a roll-up. */
async function seed(results: ObjectStore, uploads: ObjectStore): Promise<void> {
  async function add(n: number): Promise<void> {
    const project = `project-${n % PROJECTS}`;
    const modifiedAt = Date.parse(day) + Math.floor((n * DAY_MS) / archives);
    const upload = { key: `uploads/${project}/run-${n}.tar.gz`, size: 0, etag: '', modifiedAt };
    const id = archiveIdOf(uploads.bucket, upload);
    const digest = syntheticDigest({ id, project, key: upload.key, uploadedAt: new Date(modifiedAt).toISOString() });
    for (const index of [keys.index(), keys.index(project)]) await results.put(index + entryNameOf(digest, 1), '');
    await putDocument(results, keys.digest(id), digest);
    await maintainRollUp(results, id);
    // Only for the sweep to list: MinIO dates it now, and the run below is told that this is too recent to ask for.
    await uploads.put(upload.key, '');
  }
  await pMap(Array(archives).keys(), add, { concurrency: CONCURRENCY / 4 });
  await markChanged(results, day);
}

function show(what: string, figure: string, target: string, isMet: boolean): void {
  console.log(`${what.padEnd(48)}${figure.padEnd(28)}${target.padEnd(18)}${isMet ? 'met' : 'MISSED'}`);
  if (!isMet) process.exitCode = 1;
}

async function timeRange(results: ObjectStore): Promise<void> {
  const seconds: number[] = [];
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    const report = await getRangeReport(results, { from: addDays(day, -91), to: day }, new Date());
    if (report.archives !== archives) throw new Error(`The range has ${report.archives} archives`);
    seconds.push((performance.now() - start) / 1000);
  }
  const figure = `${seconds.map((one) => one.toFixed(1)).join(', ')} s`;
  show('92-day range, before the nightly run', figure, '10 s', Math.max(...seconds) < 10);
}

/** The built bundle, in a process of its own, so that the peak memory is the function's. */
async function timeNightly(what: string, env: NodeJS.ProcessEnv): Promise<void> {
  const script = `
    const { handler } = await import('./dist/functions/nightly.mjs');
    const { archives } = await handler({ time: '${addDays(day, 1)}T00:30:00Z' });
    console.log(archives, performance.now() / 1000, process.resourceUsage().maxRSS / 1000);`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { env });
  const [reported, seconds = Infinity, megabytes = Infinity] =
    stdout.trim().split('\n').at(-1)?.split(' ').map(Number) ?? [];
  if (reported !== archives) throw new Error(`The nightly report has ${reported} archives`);
  show(what, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`, '60 s, 500 MB', seconds < 60 && megabytes < 500);
}

async function countRounds(results: ObjectStore): Promise<void> {
  const limit = 100;
  const cursor = (await listArchives(results, { limit })).nextCursor ?? undefined;
  const queries: Record<string, (store: ObjectStore) => Promise<unknown>> = {
    'first page of 100': (store) => listArchives(store, { limit }),
    'next page': (store) => listArchives(store, { limit, cursor }),
    'page of one project and day': (store) => listArchives(store, { limit, project: 'project-3', from: day, to: day }),
    'page of failed archives': (store) => listArchives(store, { limit, health: 'failed' }),
    'page by rule and severity': (store) => listArchives(store, { limit, rule: 'rule-39', severity: 'critical' }),
    'page of a rule that never fired': (store) => listArchives(store, { limit, rule: 'no-such-rule' }),
    'latest report': (store) => getStoredReport(store, 'latest'),
    'latest report of a quiet project': (store) => getStoredReport(store, 'latest', 'quiet'),
  };
  for (const [what, query] of Object.entries(queries)) {
    const { store, rounds } = countingRounds(results);
    const start = performance.now();
    await query(store);
    show(what, `${rounds()} rounds, ${(performance.now() - start).toFixed(0)} ms`, '5 rounds', rounds() <= 5);
  }
}

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
const minio = await startMinio();
try {
  const buckets = { UPLOAD_BUCKET: 'uploads', RESULTS_BUCKET: 'results' };
  const env = Object.assign(process.env, minio.env, buckets, { INGEST_TIMEOUT_SECONDS: '172800', WEBHOOK_URL: '' });
  await Promise.all(Object.values(buckets).map(minio.createBucket));
  const { uploads, results } = openS3Storage(bucketsOf({ ...env, S3_TIMEOUT_MS: '60000' }));
  console.log(`Storing ${archives} archives of ${PROJECTS} projects...`);
  await seed(results, uploads);
  await timeRange(results);
  await timeNightly('nightly run', env);
  for (const prefix of [keys.rollUps(day), 'reports/', 'baselines/', keys.ledger]) await deleteAll(results, prefix);
  await timeNightly('nightly run, with every roll-up deleted', env);
  await countRounds(results);
} finally {
  await minio.stop();
}
