# The stack. `npm run package` and `npm run deploy` check the settings and build the bundles before they come here.
# Whatever depends on a setting is worked out in infra/stack; docs/deploy.md lists the settings.
service: inquest
frameworkVersion: "4"
configValidationMode: error

custom:
  stack: ${file(./infra/stack.cjs)}

provider:
  name: aws
  runtime: nodejs24.x
  architecture: arm64
  region: ${env:AWS_REGION, env:AWS_DEFAULT_REGION, 'us-east-1'}
  stage: prod
  versionFunctions: false
  logRetentionInDays: ${self:custom.stack.logRetentionDays}
  logs:
    httpApi: true
  httpApi:
    authorizers: ${self:custom.stack.api.authorizers}
  deploymentBucket:
    blockPublicAccess: true

package:
  individually: true
  excludeDevDependencies: false
  patterns: ["!**"]

functions:
  # Its triggers, in infra/stack/triggers.ts, are s3:ObjectCreated:* for uploads and for requests to analyze again.
  ingest:
    description: Analyzes an uploaded log archive and stores its summary and incidents
    handler: dist/functions/ingest.handler
    package:
      patterns: [dist/functions/ingest.mjs]
    role: IngestRole
    timeout: ${self:custom.stack.ingest.timeoutSeconds}
    memorySize: ${self:custom.stack.ingest.memoryMb}
    reservedConcurrency: ${self:custom.stack.ingest.maxConcurrency, null}
    environment: ${self:custom.stack.environment.ingest}
    maximumRetryAttempts: 2
    destinations:
      onFailure:
        type: sqs
        arn: !GetAtt DeadLetterQueue.Arn

  nightly:
    description: Writes the daily reports and asks again for uploads that have no result
    handler: dist/functions/nightly.handler
    package:
      patterns: [dist/functions/nightly.mjs]
    role: NightlyRole
    timeout: 900
    memorySize: 1769
    environment: ${self:custom.stack.environment.nightly}
    events:
      - schedule: ${self:custom.stack.nightly.schedule}

  api:
    description: Serves uploads, archives, reports and pages
    handler: dist/functions/api.handler
    package:
      patterns: [dist/functions/api.mjs]
    role: ApiRole
    # The gateway gives up at 30 seconds.
    timeout: 29
    memorySize: 1769
    environment: ${self:custom.stack.environment.api}
    events:
      - httpApi: GET /health
      - httpApi:
          method: ANY
          path: /
          authorizer: ${self:custom.stack.api.authorizer, null}
      - httpApi:
          method: ANY
          path: /{proxy+}
          authorizer: ${self:custom.stack.api.authorizer, null}

resources: ${self:custom.stack.resources}
