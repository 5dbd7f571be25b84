import { FATAL } from '../../../model/level.ts';
import { defineFormat, type Format, plainMessage } from './format.ts';

/** Compilers and git print "fatal error" too, so only the Go runtime's own reasons count. */
const CRASH =
  /^(?:panic: |fatal error: (?:concurrent map|all goroutines|runtime|out of memory|stack overflow|unexpected |sync: |fault|newosproc|thread exhaustion|found |invalid |bad |s\.|schedule:|checkptr))/;

/** What a Go program prints as it crashes, goroutine dumps included. */
export const goPanic: Format = defineFormat({
  name: 'go-panic',
  firstCharacters: 'pf',
  scan(line, header) {
    header.level = FATAL;
    return CRASH.test(line.head());
  },
  lineStarts: [String.raw`panic: .{1,400}goroutine \d{1,10} \[`],
  continuation: 'all',
  decode: plainMessage,
  samples: [
    { line: 'panic: close of nil channel', level: 'fatal', message: 'panic: close of nil channel', time: null },
    {
      line: 'fatal error: concurrent map writes',
      level: 'fatal',
      message: 'fatal error: concurrent map writes',
      time: null,
    },
  ],
});
