// Stands in for Lambda's Node runtime: loads one bundle, then handles one event at a time.
import { randomUUID } from 'node:crypto';
import { pathToFileURL } from 'node:url';

const loading = import(pathToFileURL(process.argv[2]).href);

process.on('disconnect', () => process.exit());
process.on('message', async ({ event, timeoutMs }) => {
  const deadline = Date.now() + timeoutMs;
  const functionName = process.env.AWS_LAMBDA_FUNCTION_NAME;
  const context = {
    functionName,
    functionVersion: '$LATEST',
    invokedFunctionArn: `arn:aws:lambda:us-east-1:123456789012:function:${functionName}`,
    memoryLimitInMB: process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    awsRequestId: randomUUID(),
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  try {
    process.send({ value: await (await loading).handler(event, context) });
  } catch (error) {
    process.send({ error: error?.stack ?? String(error) });
  }
});
