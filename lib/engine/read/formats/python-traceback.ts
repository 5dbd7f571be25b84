import { defineFormat, type Format, plainMessage } from './format.ts';

export const TRACEBACK = 'Traceback (most recent call last):';

/** A traceback that no logger wrote. After a logger's header, it is part of that record. */
export const pythonTraceback: Format = defineFormat({
  name: 'python-traceback',
  firstCharacters: 'T',
  scan: (line) => line.startsWith(TRACEBACK),
  lineStarts: [String.raw`Traceback \(most recent call last\):`],
  continuation: 'stack',
  decode: plainMessage,
  samples: [{ line: TRACEBACK, level: 'unknown', message: TRACEBACK, time: null }],
});
