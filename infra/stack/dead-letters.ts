import { allow, arnOf, denyWithoutTls, policyOf, type Resources, ref } from './cloudformation.ts';
import type { Settings } from './settings.ts';

const LONGEST_RETENTION_SECONDS = 14 * 24 * 60 * 60;

/** Holds the events that ingest failed on three times, and those that EventBridge could not hand to it. */
export function deadLetters(settings: Settings): Resources {
  const queue = [arnOf('DeadLetterQueue')];
  const fromEventBridge = {
    ...allow(['sqs:SendMessage'], queue),
    Principal: { Service: 'events.amazonaws.com' },
    Condition: { ArnEquals: { 'aws:SourceArn': arnOf('UploadRule') } },
  };
  return {
    DeadLetterQueue: {
      Type: 'AWS::SQS::Queue',
      Properties: { MessageRetentionPeriod: LONGEST_RETENTION_SECONDS, SqsManagedSseEnabled: true },
    },
    DeadLetterQueuePolicy: {
      Type: 'AWS::SQS::QueuePolicy',
      Properties: {
        Queues: [ref('DeadLetterQueue')],
        PolicyDocument: policyOf([
          denyWithoutTls('sqs', queue),
          ...(settings.EXISTING_UPLOAD_BUCKET ? [fromEventBridge] : []),
        ]),
      },
    },
  };
}
