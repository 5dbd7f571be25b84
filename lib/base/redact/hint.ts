// Most text holds no secret, and ruling that out by expressions alone costs more than the rest of a search. So one pass
// over a text finds the cues of all hints, and only the hints that are cued are tried.

/** A cue that stands for 64 characters of base64 in a row. It is also the bit that a count of them reaches. */
export const LONG_RUN = 64;

/**
 * Three characters in lower case, where `0` stands for any digit, a space for any white space, `A` for any letter, `é`
 * for all beyond ASCII and `?` for anything, also the text's start.
 */
export type Cue = string | typeof LONG_RUN;

export interface Hint {
  regex: RegExp;
  /** The same answer as the expression's, sooner. */
  test(text: string): boolean;
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
/** The first stands for every character that is not listed. */
const ALPHABET = `?é0 ${LETTERS}"'\\/-_.:*@$%=~\n\r`;
const BITS = 6;
const BEYOND_ASCII = ALPHABET.indexOf('é');

const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  if (code >= 128) return BEYOND_ASCII;
  const character = String.fromCharCode(code)
    .toLowerCase()
    .replace(/\d/, '0')
    .replace(/[^\S\n\r]/, ' ');
  return Math.max(0, ALPHABET.indexOf(character));
});
const RUN_MASKS = Uint8Array.from(CLASSES, (_, code) => (/[A-Za-z0-9+/]/.test(String.fromCharCode(code)) ? 0xff : 0));

/** For each three characters, a bit for each hint that they cue. */
const CUED = new Uint8Array(1 << (3 * BITS));
let nextBit = 1;

const SCRATCH = Buffer.allocUnsafeSlow(64 * 1024);
let lastText = '';
let lastCues = 0;

function cuesAmong(bytes: Buffer, length: number, classes = CLASSES, runMasks = RUN_MASKS, cued = CUED): number {
  let cues = 0;
  let three = 0;
  let run = 0;
  for (let at = 0; at < length; at++) {
    const byte = bytes[at] as number;
    three = ((three << BITS) | (classes[byte] as number)) & ((1 << (3 * BITS)) - 1);
    run = (run + 1) & (runMasks[byte] as number);
    cues |= (cued[three] as number) | (run & LONG_RUN);
  }
  return cues;
}

/** Bytes are quicker to walk than a string. All hints ask about one text in turn. */
function cuesIn(text: string): number {
  if (text === lastText) return lastCues;
  const bytes = 3 * text.length <= SCRATCH.length ? SCRATCH : Buffer.allocUnsafe(Buffer.byteLength(text));
  lastText = text;
  lastCues = cuesAmong(bytes, bytes.write(text));
  return lastCues;
}

function classesOf(character: string): number[] {
  const members = character === '?' ? ALPHABET : character === 'A' ? LETTERS : character === ' ' ? ' \n\r' : character;
  return [...members].map((member) => ALPHABET.indexOf(member));
}

function enter(cue: string, bit: number): void {
  const [first = [], second = [], third = []] = [...cue].map(classesOf);
  for (const a of first)
    for (const b of second) for (const c of third) (CUED[(((a << BITS) | b) << BITS) | c] as number) |= bit;
}

/** Every match of the expression must hold one of the cues. A test generates matches to check that. */
export function hint(regex: RegExp, cues: readonly Cue[]): Hint {
  const own = nextBit;
  // Hints may share a bit, which only costs time.
  nextBit = own === LONG_RUN / 2 ? 1 : 2 * own;
  for (const cue of cues) if (cue !== LONG_RUN) enter(cue, own);
  const bits = cues.includes(LONG_RUN) ? own | LONG_RUN : own;
  return { regex, test: (text) => (cuesIn(text) & bits) !== 0 && regex.test(text) };
}
