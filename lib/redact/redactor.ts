import { messageOf, UsageError } from '../model/errors.ts';
import type { Fields } from '../model/record.ts';

export type Redactor = (text: string) => string;

const MARK = '[REDACTED]';

export const redactSecrets: Redactor = (text) =>
  text
    .replace(/(Bearer )[\w.~+/=-]{8,}/g, `$1${MARK}`)
    .replace(/(:\/\/[^\s:/@]*:)[^\s/@]+@/g, `$1${MARK}@`)
    .replace(/(password\\?"?[=:]\\?"?)[^\s"\\]+/gi, `$1${MARK}`);

export async function createRedactor(userPatterns: readonly string[] = []): Promise<Redactor> {
  if (userPatterns.length === 0) return redactSecrets;
  const { RE2JS } = await import('re2js');
  const compiled = userPatterns.map((pattern) => {
    try {
      return RE2JS.compile(pattern);
    } catch (error) {
      throw new UsageError(`Bad redaction pattern ${pattern}: ${messageOf(error)}`);
    }
  });
  return (text) => compiled.reduce((result, regex) => regex.matcher(result).replaceAll(MARK), redactSecrets(text));
}

export function redactFields(fields: Fields, redact: Redactor): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key, typeof value === 'string' ? redact(value) : value]),
  );
}
