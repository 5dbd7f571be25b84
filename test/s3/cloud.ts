import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { GetObjectCommand, PutObjectCommand, paginateListObjectsV2 } from '@aws-sdk/client-s3';
import { vi } from 'vitest';
import { packagedStack } from '../infra/packaged-stack.ts';
import { hostFunctions } from './functions.ts';
import { startMinio } from './minio.ts';

const DAY_MS = 86_400_000;

export const sampleEvent = async (name) =>
  JSON.parse(await readFile(new URL(`../../events/${name}.json`, import.meta.url), 'utf8'));

export const keyIn = (event) => decodeURIComponent(event.Records[0].s3.object.key.replaceAll('+', ' '));

/** The schedule's event for the night that ends the day of `time`, or for a night after that. */
export async function scheduledAfter(time: number, nights = 1) {
  const midnight = (Math.floor(time / DAY_MS) + nights) * DAY_MS;
  return { ...(await sampleEvent('schedule')), time: new Date(midnight + 30 * 60_000).toISOString() };
}

/** What the gateway sends once it has checked a caller's signature. */
function gatewayEvent(method, url, body) {
  const { pathname, search, searchParams } = new URL(url, 'https://api.example.com');
  return {
    version: '2.0',
    routeKey: 'ANY /{proxy+}',
    rawPath: decodeURIComponent(pathname),
    rawQueryString: search.slice(1),
    ...(search && { queryStringParameters: Object.fromEntries(searchParams) }),
    headers: { host: 'api.example.com', ...(body && { 'content-type': 'application/json' }) },
    requestContext: {
      domainName: 'api.example.com',
      stage: '$default',
      requestId: 'request',
      http: { method, path: pathname },
      authorizer: { iam: { userArn: 'arn:aws:iam::123456789012:user/ci' } },
    },
    body: body && JSON.stringify(body),
    isBase64Encoded: false,
  };
}

/** MinIO, a listener for its notifications and for chat messages, and a way to set a packaged stack up on them. */
export async function startCloud() {
  const inbox = [];
  const listener = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === '/chat') chat.messages.push(JSON.parse(body).text);
    // MinIO also probes the listener with empty requests.
    else if (body.includes('"Records"')) inbox.push(JSON.parse(body));
    response.end();
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${listener.address().port}`;
  const chat = { url: `${address}/chat`, messages: [] };
  const cleanUps = [() => listener.close()];
  const stop = async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  };
  const minio = await startMinio({ webhookUrl: `${address}/minio` }).catch(async (error) => {
    await stop();
    throw error;
  });
  cleanUps.push(minio.stop);

  function bucket(Bucket) {
    const eventsSoFar = () => inbox.filter((event) => event.Records[0].s3.bucket.name === Bucket);
    return {
      name: Bucket,
      put: (Key, Body, Metadata?) => minio.client.send(new PutObjectCommand({ Bucket, Key, Body, Metadata })),
      async json(Key) {
        const { Body } = await minio.client.send(new GetObjectCommand({ Bucket, Key }));
        return JSON.parse(await Body.transformToString());
      },
      async keys(Prefix = '') {
        const keys = [];
        for await (const page of paginateListObjectsV2({ client: minio.client }, { Bucket, Prefix })) {
          keys.push(...(page.Contents ?? []).map((object) => object.Key));
        }
        return keys;
      },
      /** Waits for MinIO's notification of each key, and takes all that it has sent about this bucket, in key order. */
      async takeEvents(keys) {
        await vi.waitUntil(() => {
          const announced = new Set(eventsSoFar().map(keyIn));
          return keys.every((key) => announced.has(key));
        }, 60_000);
        const events = eventsSoFar();
        for (const event of events) inbox.splice(inbox.indexOf(event), 1);
        return events.sort((a, b) => (keyIn(a) < keyIn(b) ? -1 : 1));
      },
    };
  }

  /** Creates the template's buckets, with its notifications, and hosts its functions. */
  async function deploy(stage, settings) {
    const stack = await packagedStack(settings, stage);
    const functions = hostFunctions(stack, minio);
    cleanUps.push(stack.remove, functions.stop);
    for (const { BucketName, NotificationConfiguration } of stack.allOfType('AWS::S3::Bucket')) {
      if (!NotificationConfiguration) continue;
      await minio.createBucket(BucketName);
      await minio.notifyOnCreate(
        BucketName,
        NotificationConfiguration.LambdaConfigurations[0].Filter.S3Key.Rules[0].Value,
      );
    }
    const { UPLOAD_BUCKET, RESULTS_BUCKET } = stack.environmentOf('ingest');
    const request = (method, url, body?) => functions.invoke('api', gatewayEvent(method, url, body));
    return {
      ...functions,
      stack,
      uploads: bucket(UPLOAD_BUCKET),
      results: bucket(RESULTS_BUCKET),
      request,
      async getJson(url) {
        const { statusCode, body } = await request('GET', url);
        if (statusCode !== 200) throw new Error(`GET ${url} gave ${statusCode}: ${body}`);
        return JSON.parse(body);
      },
    };
  }

  return { minio, chat, deploy, stop };
}
export type Cloud = Awaited<ReturnType<typeof startCloud>>;
export type Deployed = Awaited<ReturnType<Cloud['deploy']>>;
