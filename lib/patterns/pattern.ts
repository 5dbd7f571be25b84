const MAX_BYTES = 400;

/** The message with its variables masked. */
export function templateOf(bytes: Buffer, start: number, end: number): string {
  const [line = ''] = bytes.toString('utf8', start, Math.min(end, start + MAX_BYTES)).split(/\n|\\n/, 1);
  return line
    .replaceAll('\\"', '"')
    .replace(/[^\s"=,()[\]]*[\d/][^\s"=,()[\]]*/g, '<*>')
    .replace(/\s+/g, ' ')
    .trim();
}

/** A 53-bit hash of the message's template. */
export function patternKeyOf(bytes: Buffer, start: number, end: number): number {
  const template = templateOf(bytes, start, end);
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < template.length; i++) {
    low = Math.imul(low ^ template.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ template.charCodeAt(i), 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

export function patternIdOf(key: number): string {
  return key.toString(16).padStart(14, '0');
}
