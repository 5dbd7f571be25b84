const GAP = '…';
const HEAD_SHARE = 0.4;
const FRAMES_AT_EACH_END = 2;

const isIndented = (line: string | undefined): boolean => line !== undefined && /^\s/.test(line);

/** Keeps the ends of each run of indented lines, so that the messages between a stack trace's frames stay. */
function withFewerFrames(text: string): string {
  const lines = text.split('\n');
  const isInner = (at: number): boolean =>
    at >= FRAMES_AT_EACH_END &&
    at + FRAMES_AT_EACH_END < lines.length &&
    lines.slice(at - FRAMES_AT_EACH_END, at + FRAMES_AT_EACH_END + 1).every(isIndented);
  return lines.flatMap((line, at) => (!isInner(at) ? [line] : isInner(at - 1) ? [] : [`\t${GAP}`])).join('\n');
}

/** Without the half of an emoji that a cut may have left. */
export function wholeCharacters(text: string): string {
  return text.replace(/\p{Cs}/gu, '');
}

/** A record in at most so many characters. It loses its middle, since its cause is mostly at its end. Redact it first. */
export function abridged(text: string, most: number): string {
  if (text.length <= most) return text;
  const fewer = withFewerFrames(text);
  const head = Math.floor(most * HEAD_SHARE);
  const short = fewer.length <= most ? fewer : `${fewer.slice(0, head)} ${GAP} ${fewer.slice(head + 3 - most)}`;
  // The copy pins no longer string.
  return Buffer.from(wholeCharacters(short)).toString();
}
