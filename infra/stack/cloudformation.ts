/** Plain text, or an intrinsic function that gives text at deploy time. */
export type Text = string | { Ref: string } | { 'Fn::Sub': string } | { 'Fn::GetAtt': [string, string] };

export interface Resource {
  Type: string;
  Properties: Record<string, unknown>;
  DependsOn?: string[];
  DeletionPolicy?: string;
  UpdateReplacePolicy?: string;
}
export type Resources = Record<string, Resource>;

export interface Statement {
  Effect: 'Allow' | 'Deny';
  Action: string[];
  Resource?: Text[];
  Principal?: '*' | { Service: string };
  Condition?: Record<string, Record<string, Text>>;
}

export const ref = (logicalId: string): Text => ({ Ref: logicalId });
export const arnOf = (logicalId: string): Text => ({ 'Fn::GetAtt': [logicalId, 'Arn'] });
export const sub = (template: string): Text => ({ 'Fn::Sub': template });

/** A pseudo parameter as it is written inside `sub`. */
export const pseudo = (name: 'AccountId' | 'Partition' | 'Region' | 'StackName'): string => `\${AWS::${name}}`;

export const s3Arn = (bucket: string, keyPattern?: string): Text =>
  sub(`arn:${pseudo('Partition')}:s3:::${bucket}${keyPattern === undefined ? '' : `/${keyPattern}`}`);

export const allow = (Action: string[], Resource: Text[]): Statement => ({ Effect: 'Allow', Action, Resource });

export const denyWithoutTls = (service: 's3' | 'sqs', Resource: Text[]): Statement => ({
  Effect: 'Deny',
  Principal: '*',
  Action: [`${service}:*`],
  Resource,
  Condition: { Bool: { 'aws:SecureTransport': 'false' } },
});

export const policyOf = (Statement: Statement[]): { Version: string; Statement: Statement[] } => ({
  Version: '2012-10-17',
  Statement,
});
