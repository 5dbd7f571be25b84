// The only door to the WebAssembly kernel. Callers speak of buffers and positions in them, never of addresses.
export { CALLER_COLUMN, LineKind, LONGEST_CALLER, TEXT_BYTES as LONGEST_CHUNK } from './assembly/layout.ts';
export { holds, load } from './instance.ts';
export { PhraseMatcher } from './phrase-matcher.ts';
export { clockFrom, hashOf, recallKey, rememberKey } from './ranges.ts';
export { blankLinesOf, endOf, lineKindOf, newlineOf, readSurveyed, survey } from './survey.ts';
