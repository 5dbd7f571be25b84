export const TAB: i8 = 0x09;
export const NEWLINE: i8 = 0x0a;
export const RETURN: i8 = 0x0d;
export const SPACE: i8 = 0x20;
export const QUOTE: i8 = 0x22;
export const DOT: i8 = 0x2e;
export const ZERO: i8 = 0x30;
export const COLON: i8 = 0x3a;
export const EQUALS: i8 = 0x3d;
export const BACKSLASH: i8 = 0x5c;
export const CLOSE_BRACKET: i8 = 0x5d;

/** Where a word that is at `at` ends; 0 if it is not there. The word is a constant of at most sixteen characters. */
export function after(at: i32, word: string): i32 {
  const units = changetype<i32>(word);
  const bytes = i8x16.narrow_i16x8_u(v128.load(units), v128.load(units, 16));
  const differences = ~i8x16.bitmask(i8x16.eq(v128.load(at), bytes));
  return ctz(differences) >= word.length ? at + word.length : 0;
}
