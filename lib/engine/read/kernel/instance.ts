import { messageOf } from '../../../base/errors.ts';
import { TEXT, TEXT_BYTES } from './assembly/layout.ts';
import { BINARY } from './binary.ts';

/** What ./assembly exports. Ranges are addresses in its memory, and a truth comes back as 0 or 1. */
interface Exports {
  memory: { buffer: ArrayBuffer };
  surveyLines(from: number, length: number, longestRead: number): number;
  nextClock(from: number, end: number): number;
  recallKey(start: number, end: number): number;
  rememberKey(key: number): void;
  hashOf(start: number, end: number): number;
  forgetLiterals(): void;
  enterLiteral(phrase: number, source: number, length: number): number;
  sift(start: number, end: number, list: number): void;
  findPhrases(start: number, end: number, list: number, keptHits: number): number;
  noteHit(phrase: number): number;
}

/** Node's typings lack it. */
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => { exports: Exports };
};

function instantiate(): Exports {
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(BINARY, 'base64'))).exports;
  } catch (cause) {
    const advice =
      cause instanceof RangeError
        ? 'WebAssembly reserves 10 GB of address space. Raise `ulimit -v`, or set NODE_OPTIONS=--disable-wasm-trap-handler'
        : 'It needs WebAssembly, and a processor with SSE4.1 or NEON';
    throw new Error(`The analysis cannot start. ${advice}. ${messageOf(cause)}`, { cause });
  }
}

/** One serves every analysis, since each works on a chunk from start to end without waiting. */
export const wasm = instantiate();
export const memory = Buffer.from(wasm.memory.buffer);

/** The chunk that the kernel has a copy of, at `TEXT`. */
export const loaded: { bytes: Buffer | undefined; isSifted: boolean } = { bytes: undefined, isSifted: false };

/** Gives the kernel a chunk that will never change, if there is room. Records that lie in it are then read faster. */
export function load(bytes: Buffer): void {
  if (bytes === loaded.bytes || bytes.length > TEXT_BYTES) return;
  memory.set(bytes, TEXT);
  loaded.bytes = bytes;
  loaded.isSifted = false;
}

export function holds(bytes: Buffer): boolean {
  return bytes === loaded.bytes;
}
