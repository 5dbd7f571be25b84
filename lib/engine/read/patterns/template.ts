// A record's template, made only if it is shown. Its message is redacted first, and within the whole record: masking
// takes away the names by which secrets are known, and leaves the secrets that are spelt like words.
import type { Redactor } from '../../../base/redact/mark.ts';
import { redactPart, redactRange } from '../../../base/redact/parts.ts';
import { redactSecrets } from '../../../base/redact/secrets.ts';
import { Unredacted } from '../../../base/redact/unredacted.ts';
import { templateOf } from './pattern.ts';

function template(record: string, own: Redactor, messageOf: (redact: Redactor) => string): Unredacted {
  // A pattern is the same with redaction off, as fingerprints are made of it.
  const redact: Redactor = own === redactSecrets ? own : (raw) => own(redactSecrets(raw));
  // Once more, for what shows only when escapes are undone.
  return new Unredacted(record, () => redact(templateOf(messageOf(redact))));
}

export function templateOfRange(record: string, start: number, end: number, redactor: Redactor): Unredacted {
  return template(record, redactor, (redact) => redactRange(record, start, end, redact));
}

export function templateOfPart(record: string, part: string, redactor: Redactor): Unredacted {
  return template(record, redactor, (redact) => redactPart(record, part, redact));
}
