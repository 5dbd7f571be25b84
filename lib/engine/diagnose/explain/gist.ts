import { SECOND } from '../../../base/duration.ts';
import { ERROR, FATAL, UNKNOWN } from '../../../model/level.ts';
import { mappingOf } from '../../cluster/read/api/kinds.ts';
import type { LastWord } from '../../match/last-words.ts';
import { Header } from '../../read/formats/format.ts';
import { Line } from '../../read/formats/line.ts';
import { scanKnownFormats } from '../../read/formats/registry.ts';
import { text as plainText } from '../../read/formats/text.ts';
import { complaintIn } from '../gather/complaints.ts';

/** The sentence of a record that says what went wrong, and the record. */
export interface Gist {
  text: string;
  word: LastWord;
}

/** What a program prints around its reason: that it gives up, how to get help, and frames of its stack. */
const FRAMING =
  /^\s*(?:at |File "|goroutine |\S+\.go:\d+ |Run '|Try '|See '|Use "|usage:|-{1,2}\w|note: run with|stack backtrace|Node\.js v|throw |npm (?:ERR!|error)|exit(?:ed with)? (?:status|code)|Traceback|During handling|The above exception|APPLICATION FAILED|Error starting ApplicationContext|Identify and stop|Aborted|\W*$)|Command failed with exit code|Could not create the Java Virtual|A fatal exception has occurred|error(?:s|\(s\)) found in configuration|check (?:the )?(?:server )?logs|^(?:\[[^\]]{1,20}\] )*(?:fatal error,? )?(?:exiting|shutting down|aborting|giving up)\W*$|panicked at \S+:$|after throwing an instance of/i;
/** What kubectl or a collector writes into a log's file when there is no log to give. */
const NO_LOG =
  /Error from server|Defaulted container|unable to retrieve container logs|Request log error|Log stream error/;
/** Java and .NET list an exception's causes from the outside in, and C++ gives its message last. */
const INNER_CAUSE = /^(?:Caused by: |\s*---> |\s*what\(\): +)(.+)/gm;
/** Rust's anyhow lists them under a heading. */
const LISTED_CAUSE = /^Caused by:\n(?: +\d+: .*\n)* +(?:\d+: )?(.+)/m;
const GIVES_UP = /\b(?:terminating|exiting|aborting|shutting down)\b/i;
const EXCEPTION = /^[\w.$]*(?:Error|Exception)\b.*/gm;
/** The reason is this close to the end. Further back are the complaints of any start. */
const NEAR = 12;
export const JUST_BEFORE = 5 * SECOND;
const TRACEBACK = 'Traceback (most recent call last)';

/** pino and ECS log an error as an object, and MongoDB among its attributes. */
function errorIn({ err, error, exception, attr }: Readonly<Record<string, unknown>>): unknown {
  const told = err ?? error ?? exception ?? mappingOf(attr).error;
  return mappingOf(told).message ?? told;
}

function messageOf(record: string): string {
  const bytes = Buffer.from(record);
  const line = new Line();
  const header = new Header(plainText);
  line.view(bytes, 0, record.includes('\n') ? bytes.indexOf('\n') : bytes.length);
  if (!scanKnownFormats(line, header)) {
    header.reset(plainText, line.end);
    plainText.scan(line, header);
  }
  const { message, fields } = header.format.decode(bytes.toString('utf8', header.bodyStart));
  const error = errorIn(fields);
  // Java's loggers put a process, a thread and a class before the message.
  const [first = ''] = message.replace(/^\d+ --- .{0,120}? :(?: |$)|^[#*] /, '').split('\n');
  return typeof error === 'string' ? `${first}: ${error.split('\n')[0]}` : first;
}

/** `record` must be redacted, since a part of it may no longer show that it is a secret. */
export function gistOf(record: string): string {
  const isPython = record.includes(TRACEBACK);
  const thrown = record.match(EXCEPTION);
  const gist = isPython
    ? (thrown?.at(-1) ?? record.trimEnd().split('\n').at(-1))
    : (LISTED_CAUSE.exec(record)?.[1] ?? [...record.matchAll(INNER_CAUSE)].at(-1)?.[1] ?? thrown?.[0]);
  return (gist ?? messageOf(record)).trim();
}

/** A server that runs its application in workers logs their traceback, and then only that it gives up. */
function tracebackAmong(near: readonly Gist[]): Gist | undefined {
  const end = near[0]?.word.quote.time ?? Number.NaN;
  const thrown = near.find(
    ({ word: { quote } }) => quote.text.redacted().includes(TRACEBACK) && !(end - quote.time > JUST_BEFORE),
  );
  // A message of several lines goes on in a record of its own.
  const rest = thrown && near.find(({ word }) => word.level === UNKNOWN && word.distance === thrown.word.distance - 1);
  if (!rest) return thrown;
  return rest.text.match(EXCEPTION) ? rest : { ...thrown, text: `${thrown.text}: ${rest.text}` };
}

/** Of a log's last complaints, the last first, the one that best says why it ended. */
export function reasonAmong(words: readonly LastWord[]): Gist | undefined {
  const gists = words
    .map((word) => ({ word, text: gistOf(word.quote.text.redacted()) }))
    .filter(({ text, word }) => !FRAMING.test(text) && !NO_LOG.test(word.quote.text.redacted()));
  const [last] = gists;
  // A logged error that the program went on from is not why it ended. Its usage may follow a plain line.
  const wentOn =
    last?.word.level === ERROR && last.word.distance > NEAR && !complaintIn(last.text) && !GIVES_UP.test(last.text);
  if (!last || wentOn) return undefined;
  const near = gists.filter(({ word }) => word.distance - last.word.distance <= NEAR);
  const fatal = near.find(({ word }) => word.level === FATAL);
  // A fatal record speaks for itself, unless it only sums up the error before it.
  const isTerse = !fatal || fatal.text.length < 40;
  const known = (isTerse ? near : [fatal]).find(({ text }) => complaintIn(text));
  return (
    known ??
    fatal ??
    tracebackAmong(near) ??
    near.find(({ word }) => LISTED_CAUSE.test(word.quote.text.redacted())) ??
    near.find(({ word, text }) => word.level === ERROR || /^(?:\w*error|fatal|panic)\b/i.test(text)) ??
    last
  );
}
