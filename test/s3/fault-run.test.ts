import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Cloud, type Deployed, keyIn, sampleEvent, scheduledAfter, startCloud } from './cloud.ts';
import { syntheticUpload } from './logs.ts';
import type { Fault } from './proxy.ts';
import { randomFor } from './random.ts';

const SEED = process.env.FAULT_SEED ?? '1';
const UPLOADS = 200;
const CONCURRENCY = 6;
/** Lambda tries an event three times, and then sends it to the dead-letter queue. */
const TRIES = [1, 2, 3];

/** The chance of each fault, per S3 request. */
const PASSING_FAULTS = { 'slow-down': 0.04, cut: 0.06, stall: 0.01, 'lost-reply': 0.02 };
const ALL_FAULTS = { ...PASSING_FAULTS, 'kill-before': 0.004, 'kill-after': 0.004 };

function faultsByChance(chances, ...names) {
  const random = randomFor(SEED, ...names);
  return () => Object.keys(chances).find((fault) => random() < chances[fault]) as Fault | undefined;
}

/** Kills the caller just after one of its first three writes under `folder` of the results. */
function killAfterAWrite(folder, ...names) {
  let left = Math.floor(randomFor(SEED, ...names)() * 3);
  return ({ method, url }) =>
    method === 'PUT' && url.includes(`/results/${folder}`) && left-- === 0 ? 'kill-after' : undefined;
}

async function inParallel(items, work) {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, worker));
}

const seen = { dropped: 0, duplicated: 0, deadLetters: 0, sweptUp: 0 };
let cloud: Cloud;
let clean: Deployed;
let faulty: Deployed;

async function deliver({ event, name, doomed }) {
  for (const attempt of TRIES) {
    const faultFor = doomed ? killAfterAWrite('', name, attempt) : faultsByChance(ALL_FAULTS, name, attempt);
    if (!(await faulty.tryInvoke('ingest', event, { faultFor })).error) return;
  }
  seen.deadLetters++;
}

/** Out of order. Some events never arrive, some arrive again at once or much later, and some die on every try. */
async function deliverBadly(events, round) {
  const deliveries = events.flatMap((event, index) => {
    const random = randomFor(SEED, round, index);
    const [fate, order] = [random(), random()];
    const first = { event, name: `${round} ${index}`, order, doomed: fate > 0.96 };
    if (fate < 0.1) {
      seen.dropped++;
      return [];
    }
    if (fate > 0.4) return [first];
    seen.duplicated++;
    return [first, { event, name: `${first.name} again`, order: fate < 0.25 ? order : random() }];
  });
  await inParallel(
    deliveries.sort((a, b) => a.order - b.order),
    deliver,
  );
}

async function nightlyKilledAfterWriting(folder, event) {
  expect(await faulty.tryInvoke('nightly', event, { faultFor: killAfterAWrite(folder, folder) })).toMatchObject({
    died: true,
  });
}

/** Should the faults outlast the store's own retries, Lambda's next try meets none. */
async function nightlyUnderPassingFaults(event) {
  const { error } = await faulty.tryInvoke('nightly', event, { faultFor: faultsByChance(PASSING_FAULTS, 'nightly') });
  if (error) await faulty.invoke('nightly', event);
}

async function requestsOfTheSweep() {
  return faulty.results.takeEvents(await faulty.results.keys('results/requests/'));
}

beforeAll(async () => {
  cloud = await startCloud();
  faulty = await cloud.deploy('faulty', { EXPORT_RECORDS: 'true', S3_TIMEOUT_MS: '1500' });
  // Both stacks read the same objects, so that ids and upload times agree.
  clean = await cloud.deploy('clean', { EXPORT_RECORDS: 'true', EXISTING_UPLOAD_BUCKET: faulty.uploads.name });

  const uploads = Array.from({ length: UPLOADS }, (_, index) => syntheticUpload(index));
  await inParallel(uploads, ({ key, bytes }) => faulty.uploads.put(key, bytes));
  const events = await faulty.uploads.takeEvents(uploads.map(({ key }) => key));
  await deliverBadly(events, 'uploads');

  // The first run is as early as can sweep every upload, so that its own retries do not count as further tries.
  const sweepAt = Date.now() + faulty.stack.lambda('ingest').Timeout * 1000;
  const runs = [
    { ...(await sampleEvent('schedule')), time: new Date(sweepAt).toISOString() },
    await scheduledAfter(sweepAt, 1),
    await scheduledAfter(sweepAt, 2),
  ];
  await inParallel(events, (event) => clean.invoke('ingest', event));
  for (const run of runs) await clean.invoke('nightly', run);

  // It is killed in mid-sweep, and its requests fare no better than the uploads' events did.
  await nightlyKilledAfterWriting('requests/', runs[0]);
  await nightlyUnderPassingFaults(runs[0]);
  const requests = await requestsOfTheSweep();
  seen.sweptUp = new Set(requests.map(keyIn)).size;
  await deliverBadly(requests, 'requests');

  // The second is killed between two reports, which lack the uploads that its own requests then bring in.
  await nightlyKilledAfterWriting('reports/', runs[1]);
  await inParallel(await requestsOfTheSweep(), (event) => faulty.invoke('ingest', event));
  await nightlyUnderPassingFaults(runs[1]);
  await faulty.invoke('nightly', runs[2]);
  console.log(`Seed ${SEED}:`, { ...seen, ...faulty.faults });
});
afterAll(() => cloud?.stop());

async function documentsUnder(deployed, prefix, withoutFields) {
  const documents = {};
  await inParallel(await deployed.results.keys(prefix), async (key) => {
    if (!key.endsWith('.json')) return;
    const text = JSON.stringify(await deployed.results.json(key));
    documents[key] = JSON.parse(text, (field, value) => (withoutFields.includes(field) ? undefined : value));
  });
  return documents;
}

async function listedArchives(deployed) {
  const items = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await deployed.getJson(`/v1/archives?limit=100${cursor && `&cursor=${encodeURIComponent(cursor)}`}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

describe(`${UPLOADS} uploads under faults, after retries and sweeps`, () => {
  it('met every kind of fault', () => {
    expect(Object.keys(faulty.faults).sort()).toEqual(Object.keys(ALL_FAULTS).sort());
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(0);
    expect(clean.faults).toEqual({});
  });

  it('give the reports of a clean run', async () => {
    const expected = await documentsUnder(clean, 'results/reports/', ['generatedAt']);
    const overAll = Object.entries(expected).flatMap(([key, report]) => (key.includes('/all/') ? [report] : []));
    expect(overAll.reduce((sum, report) => sum + report.archives, 0)).toBe(UPLOADS);
    expect(overAll.flatMap((report) => report.incidents).length).toBeGreaterThan(1);
    expect(await documentsUnder(faulty, 'results/reports/', ['generatedAt'])).toEqual(expected);
  });

  it('are each listed once, with the status that their bytes deserve', async () => {
    const items = await listedArchives(faulty);
    const count = (status) => items.filter((item) => item.status === status).length;
    expect(['complete', 'partial', 'rejected', 'failed'].map(count)).toEqual([188, 4, 8, 0]);
    expect(items).toEqual(await listedArchives(clean));
  });

  it('have the summaries and incidents of a clean run', async () => {
    // An archive that was swept up is analyzed after the first night, when its project has a baseline.
    const documents = (deployed) => documentsUnder(deployed, 'results/archives/', ['baseline', 'comparison']);
    expect(await documents(faulty)).toEqual(await documents(clean));
  });

  it('export their records once, and leave no request behind', async () => {
    const exported = await clean.results.keys('results/records/');
    expect(exported.length).toBeGreaterThanOrEqual(188);
    expect(await faulty.results.keys('results/records/')).toEqual(exported);
    expect(await faulty.results.keys('results/requests/')).toEqual([]);
  });

  it("needed nothing that a function's role does not allow", () => {
    expect([...faulty.requests, ...clean.requests].filter((request) => !request.allowed)).toEqual([]);
  });
});
