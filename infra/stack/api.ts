import type { Settings } from './settings.ts';

export interface ApiAccess {
  /** What serverless.yml declares under `provider.httpApi.authorizers`. */
  authorizers: Record<string, unknown>;
  /** What guards every route but `/health`. In `token` mode the gateway has no part: the function checks the token. */
  authorizer?: Record<string, unknown>;
}

export function apiAccess(settings: Settings): ApiAccess {
  switch (settings.API_AUTH) {
    case 'iam':
      return { authorizers: {}, authorizer: { type: 'aws_iam' } };
    case 'jwt':
      return {
        authorizers: {
          jwt: {
            type: 'jwt',
            identitySource: '$request.header.Authorization',
            issuerUrl: settings.API_JWT_ISSUER,
            audience: settings.API_JWT_AUDIENCE,
          },
        },
        authorizer: { name: 'jwt', scopes: settings.API_JWT_SCOPES },
      };
    case 'token':
      return { authorizers: {} };
  }
}

/** Extends the stage that the framework declares. Its properties are replaced whole, so metrics are restated. */
export function apiThrottling(settings: Settings): Record<string, unknown> {
  return {
    HttpApiStage: {
      Properties: {
        DefaultRouteSettings: {
          DetailedMetricsEnabled: false,
          ThrottlingRateLimit: settings.API_RATE_LIMIT,
          ThrottlingBurstLimit: settings.API_BURST_LIMIT,
        },
      },
    },
  };
}
