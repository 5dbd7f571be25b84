import { CompositeEngine, type Engine, TemplateFile } from '@aws/cloudformation-validate';

let engine: Engine | undefined;

/** Checks a CloudFormation template offline, against AWS's resource schemas and rules. Gives one line per fault. */
export function templateFaults(path: string): string[] {
  // Compiling the rules takes far longer than applying them.
  engine ??= new CompositeEngine();
  return engine
    .validateTemplate(new TemplateFile(path))
    .diagnostics.filter(({ severity }) => severity === 'FATAL' || severity === 'ERROR')
    .map(({ ruleId, entity, message }) => `${ruleId} ${entity?.logicalId ?? 'template'}: ${message}`);
}
