import { type Resource, type Resources, ref, type Text } from './cloudformation.ts';
import type { Deployment } from './deployment.ts';
import { METRICS_NAMESPACE, serviceName } from './environment.ts';

const HOUR_SECONDS = 3600;

function metric(Namespace: string, MetricName: string, Name: string, Value: Text): Record<string, unknown> {
  return { Namespace, MetricName, Dimensions: [{ Name, Value }] };
}

/** Unless `properties` say otherwise, it fires when the metric counts anything within five minutes. */
function alarm(
  { stackName }: Deployment,
  name: string,
  meaning: string,
  properties: Record<string, unknown>,
): Resource {
  return {
    Type: 'AWS::CloudWatch::Alarm',
    Properties: {
      AlarmName: `${stackName}-${name}`,
      AlarmDescription: `${meaning} See "${name}" in docs/operations.md.`,
      AlarmActions: [ref('AlarmTopic')],
      Statistic: 'Sum',
      Period: 300,
      EvaluationPeriods: 1,
      ComparisonOperator: 'GreaterThanThreshold',
      Threshold: 0,
      TreatMissingData: 'notBreaching',
      ...properties,
    },
  };
}

export function alarms(deployment: Deployment): Resources {
  const email = deployment.settings.ALARM_EMAIL;
  const ofLambda = (logicalId: string, name: string): Record<string, unknown> =>
    metric('AWS/Lambda', name, 'FunctionName', ref(logicalId));
  const ofNightly = (name: string): Record<string, unknown> =>
    metric(METRICS_NAMESPACE, name, 'service', serviceName(deployment, 'nightly'));

  return {
    // Not encrypted: CloudWatch cannot publish to a topic under the key that AWS manages.
    AlarmTopic: { Type: 'AWS::SNS::Topic', Properties: { DisplayName: deployment.stackName } },
    ...(email && {
      AlarmEmail: {
        Type: 'AWS::SNS::Subscription',
        Properties: { TopicArn: ref('AlarmTopic'), Protocol: 'email', Endpoint: email },
      },
    }),
    IngestErrorsAlarm: alarm(deployment, 'ingest-errors', 'Ingest failed three times in 15 minutes.', {
      ...ofLambda('IngestLambdaFunction', 'Errors'),
      // One fault that a retry heals is normal on a busy bucket.
      Period: 900,
      Threshold: 2,
    }),
    IngestBacklogAlarm: alarm(deployment, 'ingest-backlog', 'An upload has waited for ingest for over an hour.', {
      ...ofLambda('IngestLambdaFunction', 'AsyncEventAge'),
      Statistic: 'Maximum',
      Threshold: HOUR_SECONDS * 1000,
    }),
    DeadLettersAlarm: alarm(deployment, 'dead-letters', 'An event used up its retries.', {
      ...metric('AWS/SQS', 'ApproximateNumberOfMessagesVisible', 'QueueName', {
        'Fn::GetAtt': ['DeadLetterQueue', 'QueueName'],
      }),
      Statistic: 'Maximum',
      // An idle queue stops reporting, whether or not it is empty.
      TreatMissingData: 'ignore',
    }),
    UploadsFailedAlarm: alarm(deployment, 'uploads-failed', 'The sweep gave up on an upload.', {
      ...ofNightly('ArchivesFailed'),
      Period: HOUR_SECONDS,
    }),
    NightlyErrorsAlarm: alarm(deployment, 'nightly-errors', 'The nightly run failed.', {
      ...ofLambda('NightlyLambdaFunction', 'Errors'),
    }),
    NightlyMissingAlarm: alarm(deployment, 'nightly-missing', 'No nightly run has finished for 26 hours.', {
      ...ofNightly('NightlyRuns'),
      Period: HOUR_SECONDS,
      EvaluationPeriods: 26,
      ComparisonOperator: 'LessThanThreshold',
      Threshold: 1,
      TreatMissingData: 'breaching',
    }),
    // The function turns its own errors into 500s, which Lambda counts as successes. The gateway sees them all.
    ApiErrorsAlarm: alarm(deployment, 'api-errors', 'The API answered with a server error.', {
      ...metric('AWS/ApiGateway', '5xx', 'ApiId', ref('HttpApi')),
    }),
  };
}
