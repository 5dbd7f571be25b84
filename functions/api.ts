import { createApp } from '../lib/api/app.ts';
import { type GatewayResult, gatewayResultOf, serveGatewayEvent } from '../lib/api/gateway.ts';
import { httpProblem, problemResponse } from '../lib/api/problem.ts';
import { presignedUploads } from '../lib/api/upload-request.ts';
import { authOf, bucketsOf } from '../lib/config/config.ts';
import { messageOf } from '../lib/model/errors.ts';
import { openS3Storage } from '../lib/store/s3-store.ts';
import type { Storage } from '../lib/store/storage.ts';
import { type LambdaContext, withTelemetry } from '../lib/telemetry/powertools.ts';

/** Kept between invocations, with its connections. */
let storage: Storage | undefined;

export function handler(event: unknown, context?: LambdaContext): Promise<GatewayResult> {
  return withTelemetry('api', context, async (telemetry) => {
    const logError = (error: unknown): void => telemetry.log('error', 'request failed', { error: messageOf(error) });
    try {
      const access = authOf(process.env);
      storage ??= openS3Storage(bucketsOf(process.env));
      const { results } = storage;
      const app = createApp({ results, uploads: presignedUploads(storage), access, now: () => new Date(), logError });
      return await serveGatewayEvent(app, event);
    } catch (error) {
      // A missing or bad setting closes every route.
      logError(error);
      return gatewayResultOf(problemResponse(httpProblem(503, 'The service cannot run. The cause is in its log.')));
    }
  });
}
