import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateBucketCommand, PutBucketNotificationConfigurationCommand, S3Client } from '@aws-sdk/client-s3';
import { freePort } from '../support/free-port.ts';

const CREDENTIALS = { accessKeyId: 'testkey', secretAccessKey: 'testsecret123' };
const REGION = 'us-east-1';
const START_TIMEOUT_MS = 60_000;

export interface Minio {
  endpoint: string;
  client: S3Client;
  /** The variables that point the AWS SDK, in this process or a child, at this server and nowhere else. */
  env: Record<string, string>;
  createBucket(name: string): Promise<void>;
  /** Has MinIO post an event to the webhook for each object created under `prefix`. */
  notifyOnCreate(bucket: string, prefix: string): Promise<void>;
  stop(): Promise<void>;
}

/** Starts a MinIO server on loopback over a temporary folder. `webhookUrl` must already be listening. */
export async function startMinio(options: { webhookUrl?: string } = {}): Promise<Minio> {
  const folder = await mkdtemp(join(tmpdir(), 'inquest-minio-'));
  const address = `127.0.0.1:${await freePort()}`;
  const endpoint = `http://${address}`;
  const binary = process.env.MINIO_BIN || 'minio';
  const server = spawn(binary, ['server', 'data', '--address', address, '--certs-dir', 'certs'], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ...serverSettings(options.webhookUrl) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let output = '';
  server.stderr.on('data', (chunk: Buffer) => {
    output = (output + chunk.toString()).slice(-2000);
  });
  const kill = (): boolean => server.kill('SIGKILL');
  process.once('exit', kill);
  const closed = new Promise((resolve) => server.once('close', resolve));
  const client = new S3Client({ endpoint, region: REGION, credentials: CREDENTIALS, forcePathStyle: true });

  async function stop(): Promise<void> {
    client.destroy();
    process.off('exit', kill);
    kill();
    await closed;
    await rm(folder, { recursive: true, force: true });
  }

  try {
    await once(server, 'spawn').catch((cause: Error) => {
      throw new Error(
        `MinIO is needed and "${binary}" cannot be run (${cause.message}). ` +
          'Put minio on PATH or its absolute path in MINIO_BIN. On conda-forge it is minio-server.',
      );
    });
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await isReady(endpoint))) {
      if (server.exitCode !== null || Date.now() > deadline) throw new Error(`MinIO did not start: ${output}`);
      await sleep(100);
    }
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    endpoint,
    client,
    env: {
      AWS_ENDPOINT_URL: endpoint,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
      AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    },
    async createBucket(name) {
      await client.send(new CreateBucketCommand({ Bucket: name }));
    },
    async notifyOnCreate(bucket, prefix) {
      const queue = {
        QueueArn: 'arn:minio:sqs::W:webhook',
        Events: ['s3:ObjectCreated:*' as const],
        Filter: { Key: { FilterRules: [{ Name: 'prefix' as const, Value: prefix }] } },
      };
      await client.send(
        new PutBucketNotificationConfigurationCommand({
          Bucket: bucket,
          NotificationConfiguration: { QueueConfigurations: [queue] },
        }),
      );
    },
    stop,
  };
}

function serverSettings(webhookUrl: string | undefined): Record<string, string> {
  return {
    MINIO_ROOT_USER: CREDENTIALS.accessKeyId,
    MINIO_ROOT_PASSWORD: CREDENTIALS.secretAccessKey,
    MINIO_UPDATE: 'off',
    MINIO_BROWSER: 'off',
    MINIO_CALLHOME_ENABLE: 'off',
    ...(webhookUrl && { MINIO_NOTIFY_WEBHOOK_ENABLE_W: 'on', MINIO_NOTIFY_WEBHOOK_ENDPOINT_W: webhookUrl }),
  };
}

async function isReady(endpoint: string): Promise<boolean> {
  try {
    const response = await fetch(`${endpoint}/minio/health/cluster`, { signal: AbortSignal.timeout(2000) });
    await response.body?.cancel();
    return response.ok;
  } catch {
    return false;
  }
}
