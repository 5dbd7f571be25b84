import { redactSecrets } from '../redact/secrets.ts';
import { mask } from './masker.ts';

/** A 53-bit hash of the template of the message in `bytes[start, end)`. It depends on those bytes alone. */
export function patternKeyOf(bytes: Buffer, start: number, end: number): number {
  return mask(bytes, start, end).hash();
}

/** The message with `<*>` for its variables. Messages with one key have one template. */
export function templateOf(bytes: Buffer, start: number, end: number): string {
  const template = mask(bytes, start, end);
  // A secret that is spelt like a word can pass for one.
  return redactSecrets(template.bytes.toString('utf8', 0, template.length));
}

export function patternIdOf(key: number): string {
  return key.toString(16).padStart(14, '0');
}
