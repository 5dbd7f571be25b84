import { createReadStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { projectRoot } from '../../infra/project-root.ts';
import type { Minio } from '../../test/s3/minio.ts';
import type { Contender } from './measure.ts';

const KEY = 'uploads/bench/archive.tar.gz';

/** One cold invocation of the built bundle, in a process of its own. */
export async function ingest(minio: Minio, path: string): Promise<Contender> {
  await minio.createBucket('uploads');
  await minio.createBucket('results');
  await minio.client.send(
    new PutObjectCommand({
      Bucket: 'uploads',
      Key: KEY,
      Body: createReadStream(path),
      ContentLength: statSync(path).size,
    }),
  );
  const event = {
    Records: [
      {
        eventSource: 'aws:s3',
        eventName: 'ObjectCreated:Put',
        s3: { bucket: { name: 'uploads' }, object: { key: KEY } },
      },
    ],
  };
  const bundle = pathToFileURL(join(projectRoot, 'dist/functions/ingest.mjs')).href;
  // Each run has a results prefix of its own, or it would find its work done.
  const script = `
    process.env.RESULTS_PREFIX = 'run-' + process.pid + '/';
    const { handler } = await import(${JSON.stringify(bundle)});
    await handler(${JSON.stringify(event)}, { awsRequestId: 'bench', getRemainingTimeInMillis: () => 900000 });`;
  return {
    name: 'ingest from MinIO',
    command: [process.execPath, '--input-type=module', '--eval', script],
    env: {
      ...minio.env,
      UPLOAD_BUCKET: 'uploads',
      RESULTS_BUCKET: 'results',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    },
    recordsIn: (log) => Number(/"records":(\d+)/.exec(log)?.[1]),
  };
}
