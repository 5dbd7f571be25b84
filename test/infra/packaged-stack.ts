import { cp, mkdtemp, readFile, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageStack } from '../../infra/framework.ts';
import { projectRoot } from '../../infra/project-root.ts';

const PSEUDO_PARAMETERS = { AccountId: '123456789012', Partition: 'aws', Region: 'us-east-1' };

/** Fills in `Fn::Sub` as CloudFormation would in one account, so that tests see real names and ARNs. */
function substitute(_key, value) {
  const text = value?.['Fn::Sub'];
  return text === undefined
    ? value
    : text.replace(/\$\{AWS::(\w+)\}/g, (_, name) => PSEUDO_PARAMETERS[name]).replaceAll('${!', '${');
}

const matches = (pattern, text) =>
  new RegExp(`^${pattern.replace(/[.+^${}()|[\]\\?]/g, '\\$&').replaceAll('*', '.*')}$`, 's').test(text);

/** Runs what `npm run package` runs, with these settings alone, in a folder of its own. */
export async function packagedStack(settings: Record<string, string> = {}, stage = 'prod') {
  const folder = await mkdtemp(join(tmpdir(), 'inquest-stack-'));
  const remove = () => rm(folder, { recursive: true, force: true });
  await cp(join(projectRoot, 'serverless.yml'), join(folder, 'serverless.yml'));
  await symlink(join(projectRoot, 'infra'), join(folder, 'infra'), 'junction');
  const env = { PATH: process.env.PATH, HOME: folder, ...settings };
  const templatePath = await packageStack({ folder, stage, env, stdio: 'pipe' }).catch(async (error) => {
    await remove();
    throw error;
  });
  const template = JSON.parse(await readFile(templatePath, 'utf8'), substitute);

  const properties = (logicalId) => template.Resources[logicalId].Properties;
  const lambda = (name) => properties(`${name[0].toUpperCase()}${name.slice(1)}LambdaFunction`);
  const statementsOf = (name) =>
    properties(lambda(name).Role['Fn::GetAtt'][0]).Policies.flatMap((policy) => policy.PolicyDocument.Statement);
  return {
    folder,
    templatePath,
    template,
    properties,
    lambda,
    statementsOf,
    remove,
    environmentOf: (name) => lambda(name).Environment.Variables,
    allOfType: (type) =>
      Object.values(template.Resources)
        .filter((resource) => resource.Type === type)
        .map((resource) => resource.Properties),
    /** Whether the function's role allows this, whatever the circumstances. */
    allows: (name, { action, resource }) =>
      statementsOf(name).some(
        ({ Effect, Action, Resource, Condition }) =>
          Effect === 'Allow' &&
          !Condition &&
          Action.some((pattern) => matches(pattern, action)) &&
          Resource.some((pattern) => typeof pattern === 'string' && matches(pattern, resource)),
      ),
  };
}
export type PackagedStack = Awaited<ReturnType<typeof packagedStack>>;
