import { isLogText, linesOf } from './documents/head.ts';
import { kindOfJson, startsApiJson } from './documents/json.ts';
import { isDataCsv, kindOfPlainText } from './documents/plain.ts';
import { apiYamlIn, isYamlDocument } from './documents/yaml.ts';
import { confidential, type FileKind, HELM_VALUES, LOG, other, SECRETS, STATE } from './file-kind.ts';
import { originalPathOf, placementOf } from './layouts.ts';

type Test = RegExp | ((text: string) => boolean);
type Signs = readonly (readonly [kind: FileKind, test: Test])[];

const HELM_RELEASE = confidential('a Helm release');

/** Only what must never be quoted, and what collectors say of themselves, is known by name. */
const BY_PATH: Signs = [
  [SECRETS, /(?:^|\/)objects\/namespaced\/[^/]+\/secrets?\/[^/]+$/],
  [SECRETS, /(?:^|\/)secrets?(?:\/[^/]+){0,3}\.(?:ya?ml|json)$/],
  [HELM_VALUES, /(?:^|\/)helm\/values\/|(?:^|[/._-])values(?:[._-][^/]{0,100})?\.ya?ml$|(?:^|\/)values\.json$/],
  [HELM_RELEASE, /(?:^|\/)helm\/releases\/[^/]+\/[^/]+$/],
  [
    confidential('a file of credentials'),
    /(?:^|\/)(?:[._]netrc|\.?pgpass(?:\.conf)?|\.my\.cnf|\.git-credentials|\.?htpasswd|\.npmrc|\.pypirc|\.dockercfg|\.docker\/config\.json|credentials|g?shadow|\.env)$/,
  ],
  [confidential('a token file'), /(?:^|[/._-])tokens?(?:\.(?:txt|csv|jwt))?$|\.jwt$/],
  [
    other("the collector's own details"),
    /(?:^|\/)(?:kind-version\.txt|(?:docker|podman)-info\.txt|timestamp|version|aws-logs-write-test)$/,
  ],
];

/** These count even if log lines follow. */
const CONFIDENTIAL: Signs = [
  [confidential('a private key'), /^-----BEGIN [A-Z ]*PRIVATE KEY/],
  [HELM_VALUES, /^(?:USER-SUPPLIED|COMPUTED) VALUES:/],
  [HELM_RELEASE, /^NAME: \S+\r?\nLAST DEPLOYED: /],
  [confidential('a kubeconfig'), /^(?:apiVersion: v1\s+)?(?:kind: Config\s+)?clusters:\s+- /],
  [confidential('a file of credentials'), /^machine \S+\s+(?:login|password) \S/],
];

const METRIC = /^[a-zA-Z_:][\w:]*(?:\{.*\})? [-+]?(?:[\d.]+(?:e[-+]?\d+)?|NaN|Inf)(?: \d+)?$/;

function isMetrics(text: string): boolean {
  const lines = linesOf(text);
  const isMarked = /^# (?:HELP|TYPE) \w/m.test(text) || (lines.length > 2 && /^\w+\{\w+="/m.test(text));
  return isMarked && lines.every((line) => line.startsWith('#') || METRIC.test(line));
}

const WITHOUT_LOG_LINES: Signs = [
  [other('a certificate or key'), /^-----BEGIN [A-Z0-9 ]+-----/],
  [other('Prometheus metrics'), isMetrics],
  [other('a web page'), /^<(?:!doctype html|html)[ >]/i],
  // A zip that is read as a stream does not say which entries are links.
  [other('a symbolic link'), /^(?=.*\/|.*\.log$)[\w./@-]+$/],
  [other('a script'), /^#!\/(?:usr|bin)\//],
  [other('a YAML document'), isYamlDocument],
];

function firstKind(signs: Signs, text: string): FileKind | undefined {
  return signs.find(([, test]) => (typeof test === 'function' ? test(text) : test.test(text)))?.[0];
}

/** What a file is, where its name alone must decide. */
export function kindOfPath(path: string): FileKind | undefined {
  const kind = firstKind(BY_PATH, originalPathOf(path));
  // A namespace or a pod may be called `helm` or `values`.
  return kind && placementOf(path).container === undefined ? kind : undefined;
}

function holdsObjects(text: string): boolean {
  const brace = text.search(/^[ \t]*[{[]/m);
  return apiYamlIn(text) >= 0 || (brace >= 0 && startsApiJson(text.slice(brace).trimStart()));
}

function isPodLog(path: string): boolean {
  const { container, pod } = placementOf(path);
  return (container ?? pod) !== undefined;
}

/** Whether the path is that of a container's or a service's log, which is a log whatever it prints. */
export function isProcessLog(path: string): boolean {
  const { container, pod, program } = placementOf(path);
  return (container ?? pod ?? program) !== undefined;
}

/** Where collectors put the output of many commands, and copies of a host's files. */
const COMMAND_OUTPUT = /(?:^|\/)(?:sos_commands|cilium-bugtool[^/]*|proc|sys|etc)\//;
const NAMED_AS_LOG =
  /\.(?:log|out|err)\b[^/]*$|(?:[_-]logs?(?:[_.-]|$)|journal|dmesg|console|std(?:err|out))[^/]*$|(?:^|\/)(?:previous|logs?)\/[^/]+\.txt$/;
/** A banner or a date makes no log of a document. */
const FEW_LOG_LINES = 0.05;

function isCommandOutput(head: string, path: string): boolean {
  if (!COMMAND_OUTPUT.test(path) || /(?:\.log$|(?:journalctl|dmesg|_logs_)[^/]*$)/.test(path) || isProcessLog(path))
    return false;
  const lines = linesOf(head).filter((line) => !/^\s/.test(line));
  return lines.filter(isLogText).length < Math.max(3, lines.length / 2);
}

/** For a head that begins with neither JSON nor state. */
function kindOfText(text: string, lines: readonly string[], path: string): FileKind | undefined {
  if (NAMED_AS_LOG.test(path)) return undefined;
  if (isDataCsv(lines)) return other('a table of data');
  const logLines = lines.filter(isLogText);
  const kind = logLines.length <= FEW_LOG_LINES * lines.length ? kindOfPlainText(lines, path) : undefined;
  // A bug report is prose around a log.
  return /^```/m.test(text) && logLines.some((line) => /\d\d:\d\d:\d\d|^panic: /.test(line)) ? undefined : kind;
}

/**
 * What a file is, judged by its first 8 KiB. In doubt, it is a log. `isStateText` knows the spellings of state that
 * are neither JSON nor YAML.
 */
export function kindOfContent(head: string, memberPath: string, isStateText: (head: string) => boolean): FileKind {
  const path = originalPathOf(memberPath);
  const kind = kindOfHead(head, path, isStateText);
  return kind.is === 'log' && isCommandOutput(head, path) ? other("a command's output") : kind;
}

function kindOfHead(head: string, path: string, isStateText: (head: string) => boolean): FileKind {
  const text = head.trimStart();
  if (text.startsWith('{') || /^\[\s*[{"[\]]/.test(text)) return kindOfJson(text, () => isProcessLog(path));
  const [firstLine = ''] = /.*/.exec(text) ?? [];
  if (isLogText(firstLine)) return LOG;
  const kind = firstKind(CONFIDENTIAL, text);
  if (kind) return kind;
  if (apiYamlIn(/^(?:---\r?\n)?(.*)/.exec(text)?.[1] ?? '') === 0) return STATE;

  const lines = linesOf(text);
  const firstLogLine = lines.find(isLogText);
  const opening = firstLogLine === undefined ? head : head.slice(0, head.indexOf(firstLogLine));
  // A table that a pod printed is its log.
  if (holdsObjects(opening) || (isStateText(opening) && !isPodLog(path))) return STATE;
  // A program may print its settings before it starts to log.
  const document = firstLogLine === undefined ? firstKind(WITHOUT_LOG_LINES, text) : undefined;
  return document ?? (isProcessLog(path) ? undefined : kindOfText(text, lines, path)) ?? LOG;
}
