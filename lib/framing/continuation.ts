import type { Header } from '../formats/format.ts';
import type { Line } from '../formats/line.ts';
import { UNKNOWN } from '../model/level.ts';
import { NO_TIME } from '../time/stamp.ts';

/** The unindented lines of Java's, Python's and Go's stack traces, and the last line of a printed structure. */
const STACK_LINE =
  /^(?:Caused by: |Suppressed: |\.\.\. \d+ |During handling of the above|The above exception was|goroutine \d+ |created by |[\])}]+[,;]?$|(?:[\w$]+\.){2,}[A-Z][\w$]*(?:Exception|Error)\b)/;

/** What a shell, kubectl or a program's main function prints between records. */
const INTERRUPTION =
  /^(?:[\w.-]+@[\w.-]+[: ].{0,200}[$#%](?: |$)|\[[\w.-]+@[^\]]+\][$#]|[$#%>] |\++ |PS [A-Z/].{0,200}>|[=*#-]{3,}|Flag --|Defaulted container |[Ee]rror(?: from server.{0,40})?: |Usage:|unable to retrieve container logs|rpc error: |\^C|stream closed)/;

/** The line that ends a Python traceback. */
export const EXCEPTION_LINE = /^[A-Za-z_][\w.]*(?::|$)/;

/** Whether an unindented line of no known format, whose header is `own`, belongs to the record before it. */
export function continues(record: Header, isStructured: boolean, line: Line, own: Header): boolean {
  const { continuation } = record.format;
  if (continuation === 'none' || own.stamp.kind !== NO_TIME || own.level !== UNKNOWN) return false;
  if (STACK_LINE.test(line.head())) return true;
  return continuation === 'all' && !isStructured && !INTERRUPTION.test(line.head());
}
