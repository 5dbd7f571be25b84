// The addresses in the WebAssembly module's memory. Both sides import this file, so it is valid in both languages.

/** Sixteen bytes are read at a time, also across either end of a text. */
const MARGIN = 64;

/** The chunk that is being read. The compiler keeps its own constants below it. */
export const TEXT = 4096;
export const TEXT_BYTES = 256 * 1024;
/** A record that does not lie in that chunk, or a piece of one. */
export const SPARE = TEXT + TEXT_BYTES + MARGIN;
export const SPARE_BYTES = 64 * 1024;

/** A row of 32-bit numbers for each line. Its first two count from the chunk's start, and the rest from the line's. */
export const ROWS = SPARE + SPARE_BYTES + MARGIN;
export const MOST_ROWS = 512;
export const ROW_NEWLINE = 0;
export const ROW_END = 1;
export const ROW_KIND = 2;
export const ROW_BLANK_LINES = 3;
// The rest are set for klog and zap. The level is its first letter in upper case.
export const ROW_LEVEL = 3;
/** For klog, the day from 0 in a leap year, and its millisecond. */
export const ROW_DAY = 4;
export const ROW_CLOCK_MS = 5;
/** For zap, where the time is written. */
export const ROW_TIME_START = 4;
export const ROW_TIME_END = 5;
export const ROW_CALLER_START = 6;
export const ROW_CALLER_END = 7;
export const ROW_BODY_START = 8;
export const ROW_MESSAGE_START = 9;
export const ROW_MESSAGE_END = 10;
export const ROW_LENGTH = 11;

/** The usual shapes of the two formats that most logs are in, a run of blank lines, and any other line. */
export enum LineKind {
  Other,
  Klog,
  Trace,
  Zap,
  Blank,
}

/** Where the caller begins in a line with klog's own widths. */
export const CALLER_COLUMN = 30;
export const LONGEST_CALLER = 200;

/** Pairs of a message's shape and its pattern key, 64 bits each. */
export const SHAPES = ROWS + 4 * MOST_ROWS * ROW_LENGTH;
export const SHAPE_BITS = 14;

/** For each of the two texts, the places where a phrase may be. There is room for every fourth byte, and an end mark. */
export const TEXT_PLACES = SHAPES + (16 << SHAPE_BITS);
export const SPARE_PLACES = TEXT_PLACES + TEXT_BYTES + MARGIN;

/** A byte for each hash, in a table that fits the processor's first cache. */
export const COARSE_FILTER = SPARE_PLACES + SPARE_BYTES + MARGIN;
export const COARSE_BITS = 15;
/** A bit for each hash. */
export const FINE_FILTER = COARSE_FILTER + (1 << COARSE_BITS);
export const FINE_BITS = 19;
export const BUCKETS = FINE_FILTER + (1 << (FINE_BITS - 3));
export const BUCKET_BITS = 13;
export const LITERALS = BUCKETS + (4 << BUCKET_BITS);
export const LITERALS_BYTES = 4 * 1024 * 1024;

/** The indexes of the phrases in a record. A rule file of the largest size cannot have more. */
export const HITS = LITERALS + LITERALS_BYTES;
export const MOST_HITS = 512 * 1024;
/** Only the pages that are used take up memory. */
export const MEMORY_BYTES = HITS + 4 * MOST_HITS;

/** The shortest literals that a window of eight bytes, and one of four, can find. */
export const WIDE_LENGTH = 11;
export const NARROW_LENGTH = 7;
export const LONGEST_LITERAL = 256;
