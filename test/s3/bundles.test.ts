import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DeleteObjectCommand, PutBucketVersioningCommand } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { TARGETS } from '../../infra/build/targets.ts';
import { sampleHistory } from '../../lib/local/sample/sample.ts';
import { zipOf } from '../engine/unpack/build.ts';
import { type Cloud, type Deployed, keyIn, scheduledAfter, startCloud } from './cloud.ts';
import { syntheticLog } from './logs.ts';

// One installation's life, in order: each test builds on what the ones before it left.
let cloud: Cloud;
let app: Deployed;
let failure: { id: string; day: string; event: unknown };

beforeAll(async () => {
  cloud = await startCloud();
  app = await cloud.deploy('prod', { WEBHOOK_URL: cloud.chat.url, EXPORT_RECORDS: 'true' });
  await TARGETS.cli(join(app.stack.folder, 'dist'));
});
afterAll(() => cloud?.stop());

const cli = () => join(app.stack.folder, 'dist/cli/inquest.mjs');

/** The built CLI, with an operator's own credentials. */
async function inquest(...args) {
  const env = { ...cloud.minio.env, UPLOAD_BUCKET: app.uploads.name, RESULTS_BUCKET: app.results.name };
  return (await promisify(execFile)(process.execPath, [cli(), ...args], { env })).stdout;
}

const statusOf = (key) => app.getJson(`/v1/uploads/status?key=${encodeURIComponent(key)}`);
const night = async (nights) => app.invoke('nightly', await scheduledAfter(Date.now(), nights));
const openRequests = async () => app.results.takeEvents(await app.results.keys('results/requests/'));

async function upload(key, bytes) {
  await app.uploads.put(key, bytes);
  const [event] = await app.uploads.takeEvents([key]);
  return event;
}

async function summaryAfter(event, options?) {
  await app.invoke('ingest', event, options);
  return app.getJson(`/v1/archives/${(await statusOf(keyIn(event))).id}`);
}

describe('from upload to report', () => {
  it("analyzes what is put to a presigned URL, on MinIO's own notification", async () => {
    const { bytes } = sampleHistory(new Date()).at(-1);
    const labels = { commit: 'abc123', cluster: 'zürich 1' };
    const grant = await app.request('POST', '/v1/uploads', { name: 'run 7+é.tar.gz', project: 'shop', labels });
    expect(grant.statusCode).toBe(201);
    const { url, key } = JSON.parse(grant.body);
    expect((await fetch(url, { method: 'PUT', body: bytes })).status).toBe(200);
    expect(await statusOf(key)).toMatchObject({ state: 'pending' });

    const [event] = await app.uploads.takeEvents([key]);
    const summary = await summaryAfter(event);
    expect(summary).toMatchObject({ status: 'complete', project: 'shop', labels, source: { key, size: bytes.length } });
    expect(await app.results.json(`results/archives/${summary.id}/summary.json`)).toEqual(summary);
    const { verdict } = await app.results.json(`results/archives/${summary.id}/incidents.json`);
    expect(verdict.health).toBe('failed');
    failure = { id: summary.id, day: summary.source.uploadedAt.slice(0, 10), event };
  });

  it('counts it once, and tells the chat once, however often the event arrives', async () => {
    await Promise.all([1, 2, 3].map(() => app.invoke('ingest', failure.event)));
    expect((await app.getJson('/v1/archives')).items).toMatchObject([{ id: failure.id }]);
    expect(cloud.chat.messages).toHaveLength(1);
  });

  it('reports it at night, and serves the report and the pages', async () => {
    await night(1);
    const report = await app.getJson(`/v1/reports/${failure.day}`);
    expect(report).toMatchObject({ archives: 1, health: { failed: 1 } });
    expect(cloud.chat.messages).toHaveLength(2);
    const history = `/fingerprints/${report.incidents[0].fingerprint}`;
    const range = `/v1/reports?from=${failure.day}&to=${failure.day}`;
    for (const path of ['/', `/archives/${failure.id}`, '/reports/latest', history, `/v1${history}`, range]) {
      expect([path, (await app.request('GET', path)).statusCode]).toEqual([path, 200]);
    }
    expect((await app.request('GET', '/v1/reports/2001-01-01')).statusCode).toBe(404);
  });

  it('reads its records from the upload, around evidence and page by page', async () => {
    const archive = `/v1/archives/${failure.id}`;
    const { incidents } = await app.getJson(`${archive}/incidents`);
    const [{ path, line }] = incidents.find(({ rule }) => rule === 'etcd-slow-disk').evidence;
    const around = new URLSearchParams({ path, line, context: '2' });
    const { items } = await app.getJson(`${archive}/records?${around}`);
    expect([items.length, items[2].line, items[2].component]).toEqual([5, line, 'etcd']);
    expect((await app.request('GET', `/archives/${failure.id}/logs?${around}`)).body).toContain('slow fdatasync');

    let errors = 0;
    for (let cursor = ''; cursor !== null; ) {
      const page = await app.getJson(`${archive}/records?level=error&q=.%2B&limit=40&cursor=${cursor}`);
      errors += page.items.length;
      cursor = page.nextCursor;
    }
    const { levels } = await app.getJson(archive);
    expect(errors).toBe(levels.error + levels.fatal);
  });

  it("shows it on an operator's laptop, log view included", async () => {
    const buckets = ['--results-bucket', app.results.name, '--upload-bucket', app.uploads.name];
    const server = spawn(process.execPath, [cli(), 'serve', '--port', '0', ...buckets], { env: cloud.minio.env });
    try {
      const [said] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
      const logs = new URL(`/archives/${failure.id}/logs?q=fdatasync`, /http:\S+/.exec(said)?.[0]);
      expect(await (await fetch(logs)).text()).toContain('slow <mark>fdatasync</mark>');
    } finally {
      server.kill();
    }
  });
});

describe('objects as S3 has them', () => {
  it('reads a multipart upload, and a zip by ranges', async () => {
    const log = syntheticLog('large', 50_000);
    const params = { Bucket: app.uploads.name, Key: 'uploads/large.log', Body: log };
    expect((await new Upload({ client: cloud.minio.client, params }).done()).ETag).toMatch(/-2"$/);
    const [multipart] = await app.uploads.takeEvents([params.Key]);
    expect(await summaryAfter(multipart)).toMatchObject({ status: 'complete', records: 50_000 });

    const zip = await upload('uploads/logs.zip', zipOf({ 'a.log': syntheticLog(1, 30), 'b.log': syntheticLog(2, 40) }));
    expect(await summaryAfter(zip)).toMatchObject({ status: 'complete', records: 70 });
  });

  it('stores a partial result when time runs out, and the whole on the next delivery', async () => {
    const event = await upload('uploads/slow.log', syntheticLog('slow', 2000));
    const faultFor = ({ method, url }) => (method === 'GET' && url.includes('slow.log') ? 'stall' : undefined);
    const { status, problems } = await summaryAfter(event, { faultFor, timeoutMs: 6000 });
    expect(status).toBe('partial');
    expect(new Set(problems.map((problem) => problem.code))).toEqual(new Set(['deadline']));
    expect(await summaryAfter(event)).toMatchObject({ status: 'complete', records: 2000 });
  });

  it('says that an upload was replaced or is gone, with no right to list the bucket', async () => {
    const Key = 'uploads/brief.log';
    const { id } = await summaryAfter(await upload(Key, syntheticLog('brief', 10)));
    const problem = async () => JSON.parse((await app.request('GET', `/v1/archives/${id}/records`)).body);
    await upload(Key, syntheticLog('other', 11));
    expect(await problem()).toMatchObject({ status: 410, detail: expect.stringContaining('replaced') });
    await cloud.minio.client.send(new DeleteObjectCommand({ Bucket: app.uploads.name, Key }));
    expect(await problem()).toMatchObject({ status: 410, detail: expect.stringContaining('expired') });
    // S3 hides a missing key from this role, so that one refusal is meant.
    const refused = app.requests.findIndex(({ allowed }) => !allowed);
    expect(app.requests.splice(refused, 1)).toMatchObject([{ name: 'api', action: 's3:ListBucket', allowed: false }]);
  });

  it('reads the version that an event names, after it was replaced', async () => {
    const versioning = { Bucket: app.uploads.name, VersioningConfiguration: { Status: 'Enabled' as const } };
    await cloud.minio.client.send(new PutBucketVersioningCommand(versioning));
    const first = await upload('uploads/twice/run.log', syntheticLog('first', 10));
    const second = await upload('uploads/twice/run.log', syntheticLog('second', 20));
    for (const event of [second, first]) await app.invoke('ingest', event);
    const { items } = await app.getJson('/v1/archives?project=twice');
    expect(items.map((item) => item.records).sort()).toEqual([10, 20]);
    for (const { id, records } of items)
      expect((await app.getJson(`/v1/archives/${id}/records`)).items).toHaveLength(records);
  });
});

describe('an operator', () => {
  it('applies new rules to an old archive through a request', async () => {
    const before = await app.getJson(`/v1/archives/${failure.id}/incidents`);
    const { rule } = before.incidents.at(-1);
    await app.results.put('results/rules.yaml', `overrides:\n  - { rule: ${rule}, mute: true, reason: Known }\n`);
    await inquest('reanalyze', failure.id);
    for (const event of await openRequests()) await app.invoke('ingest', event);

    const after = await app.getJson(`/v1/archives/${failure.id}/incidents`);
    expect(after.incidents.map((incident) => incident.rule)).not.toContain(rule);
    expect(await app.results.keys('results/requests/')).toEqual([]);
  });

  it('keeps the result of an archive when no request to analyze it again gets through', async () => {
    const [archive] = (await app.getJson('/v1/archives?project=twice')).items;
    await inquest('reanalyze', archive.id);
    for (const nights of [1, 2]) expect(await night(nights)).toMatchObject({ requested: 1 });
    await openRequests();
    expect(await night(3)).toMatchObject({ requested: 0, failed: 0 });
    expect((await app.getJson('/v1/archives?project=twice')).items).toContainEqual(archive);
  });

  it('forgets an archive, which neither its event nor the sweep brings back', async () => {
    await inquest('forget', failure.id);
    await app.invoke('ingest', failure.event);
    expect(await night(1)).toMatchObject({ requested: 0 });
    expect((await app.results.keys()).filter((key) => key.includes(failure.id) && !key.includes('/sources/'))).toEqual([
      `results/forgotten/${failure.id}`,
    ]);
    expect((await app.getJson(`/v1/reports/${failure.day}`)).health.failed).toBe(0);
    expect((await app.request('GET', `/v1/archives/${failure.id}/records`)).body).toContain('forgotten');
  });

  it('sees an upload that S3 never serves as failed, with the reason, after three more tries', async () => {
    const key = 'uploads/unreadable.log';
    const faultFor = ({ method, url }) => (method === 'GET' && url.includes(key) ? 'lost-reply' : undefined);
    const fails = async (event) =>
      expect((await app.tryInvoke('ingest', event, { faultFor })).error).toMatch(/socket hang up/);
    await fails(await upload(key, syntheticLog('unreadable', 10)));
    for (const nights of [1, 2, 3]) {
      expect(await night(nights)).toMatchObject({ requested: 1, failed: 0 });
      for (const event of await openRequests()) await fails(event);
    }
    expect(await night(4)).toMatchObject({ requested: 0, failed: 1 });
    expect(await app.getJson(`/v1/archives/${(await statusOf(key)).id}`)).toMatchObject({
      status: 'failed',
      problems: [{ message: expect.stringContaining('socket hang up') }],
    });
  });
});

describe('through all of that', () => {
  const logLines = (name) => app.logs[name].split('\n').filter(Boolean);

  it("each S3 request was one that the function's role allows", () => {
    expect(app.requests.filter((request) => !request.allowed)).toEqual([]);
  });

  it.each([
    // Only a multipart export that fails is aborted.
    ['ingest', ['s3:AbortMultipartUpload']],
    ['nightly', []],
    ['api', []],
  ])('%s used every S3 action that its role has', (name, excused) => {
    const used = new Set(app.requests.filter((request) => request.name === name).map((request) => request.action));
    const granted = app.stack.statementsOf(name).flatMap((statement) => statement.Action);
    expect(granted.filter((action) => action.startsWith('s3:') && !used.has(action))).toEqual(excused);
  });

  it('no result set off a notification', async () => {
    const announced = (await app.results.takeEvents([])).map(keyIn);
    expect(announced.filter((key) => !key.startsWith('results/requests/'))).toEqual([]);
  });

  it('the functions logged JSON lines, with nothing from inside an archive', () => {
    const lines = ['ingest', 'nightly', 'api'].flatMap(logLines);
    expect(lines.length).toBeGreaterThan(20);
    expect(lines.filter((line) => !/^\{.*\}$/.test(line))).toEqual([]);
    expect(lines.filter((line) => /clusterIPs|example\.com|etcdserver/.test(line))).toEqual([]);
  });

  it("the nightly run published the metrics that the stack's alarms watch", () => {
    const entries = logLines('nightly').map((line) => JSON.parse(line));
    const alarms = app.stack.allOfType('AWS::CloudWatch::Alarm').filter((alarm) => !alarm.Namespace.startsWith('AWS/'));
    expect(alarms).toHaveLength(2);
    for (const { Namespace, MetricName, Dimensions } of alarms) {
      expect(entries.find((entry) => entry[MetricName] === 1)).toMatchObject({
        _aws: { CloudWatchMetrics: [{ Namespace, Dimensions: [Dimensions.map(({ Name }) => Name)] }] },
        ...Object.fromEntries(Dimensions.map(({ Name, Value }) => [Name, Value])),
      });
    }
  });
});
