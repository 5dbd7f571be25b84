import type { SQSBatchResponse } from 'aws-lambda';
import { keys } from '../store/keys.ts';
import { describeFault } from '../store/object-store.ts';
import type { IngestContext } from './context.ts';
import { type Delivery, deliveriesOf, type Notice } from './events.ts';
import { type IngestOutcome, ingestUpload } from './ingest-upload.ts';
import { answerRequest } from './requests.ts';

async function route(context: IngestContext, notice: Notice, key: string, signal: AbortSignal): Promise<IngestOutcome> {
  const { uploads, results, resultsPrefix } = context.storage;
  if (notice.bucket === results.bucket && key.startsWith(resultsPrefix + keys.requests)) {
    return answerRequest(context, key.slice(resultsPrefix.length), signal);
  }
  if (notice.bucket !== uploads.bucket) return { state: 'ignored' };
  return ingestUpload(context, { key, versionId: notice.versionId }, { signal });
}

/** Gives whether the deadline cut the analysis short. */
async function handleNotice(context: IngestContext, notice: Notice, signal: AbortSignal): Promise<boolean> {
  const { telemetry } = context;
  const outcomes: IngestOutcome[] = [];
  for (const key of notice.keys) outcomes.push(await route(context, notice, key, signal));
  const digests = outcomes.flatMap((outcome) => ('digest' in outcome ? [outcome.digest] : []));
  if (digests.length > 0) return signal.aborted && digests.some(({ archive }) => archive.status !== 'complete');

  const fields = { bucket: notice.bucket, key: notice.keys[0] };
  if (outcomes.some(({ state }) => state === 'gone')) {
    telemetry.log('warn', 'The upload was deleted or replaced before it was read', fields);
    telemetry.count('UploadsGone');
  } else {
    telemetry.log('info', 'Nothing to analyze', { ...fields, reason: outcomes[0]?.state });
  }
  return false;
}

/**
 * Works through every object in an event, whatever happens to the others. What needs another try is named in the
 * answer to SQS; on the other routes the call throws, and Lambda repeats the event.
 */
export async function handleEvent(
  context: IngestContext,
  event: unknown,
  signal: AbortSignal,
): Promise<SQSBatchResponse> {
  const { telemetry } = context;
  let started = 0;

  async function faultOf(notice: Notice): Promise<string | undefined> {
    // Only the first object has the whole timeout, so a later one that runs out of it deserves another try.
    const isFirst = started++ === 0;
    if (signal.aborted && !isFirst) return 'no time was left to start';
    try {
      return (await handleNotice(context, notice, signal)) && !isFirst ? 'no time was left to finish' : undefined;
    } catch (error) {
      const fault = describeFault(error);
      telemetry.log('error', 'Ingest failed', { bucket: notice.bucket, key: notice.keys[0], fault });
      telemetry.count('IngestErrors');
      return fault;
    }
  }

  async function faultsOf({ messageId, notices, malformed }: Delivery): Promise<string[]> {
    const faults: (string | undefined)[] = [];
    for (const notice of notices) faults.push(await faultOf(notice));
    if (malformed > 0) {
      telemetry.log('error', 'Not an S3 notification', { messageId, records: malformed });
      telemetry.count('BadEvents', malformed);
      // Failing sends it to the dead-letter queue, where it can be looked at. Good records are not held up for that.
      if (notices.length === 0) faults.push('the event is not an S3 notification in any form that ingest reads');
    }
    return faults.filter((fault) => fault !== undefined);
  }

  const deliveries = deliveriesOf(event);
  const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
  for (const delivery of deliveries) {
    const faults = await faultsOf(delivery);
    if (faults.length === 0) continue;
    if (delivery.messageId) batchItemFailures.push({ itemIdentifier: delivery.messageId });
    else if (deliveries.length === 1) throw new Error(`Ingest failed: ${[...new Set(faults)].join('; ')}`);
  }
  return { batchItemFailures };
}
