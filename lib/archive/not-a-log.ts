import { originalPathOf, placementOf } from './layouts.ts';

type Test = RegExp | ((text: string) => boolean);
type Reasons = readonly (readonly [reason: string, test: Test])[];

const SECRET = 'a Secret manifest, which is never read';
const HELM_VALUES = 'Helm values, which are never read';
const MANIFEST = 'a Kubernetes manifest';

/** Only what must never be quoted is skipped by name. Everything else is judged by its content. */
const BY_PATH: Reasons = [
  [SECRET, /(?:^|\/)objects\/namespaced\/[^/]+\/secrets?\/[^/]+$/],
  [SECRET, /(?:^|\/)secrets?(?:\/[^/]+){0,3}\.(?:ya?ml|json)$/],
  [HELM_VALUES, /(?:^|\/)helm\/values\/|(?:^|[/._-])values(?:[._-][^/]{0,100})?\.ya?ml$/],
  ['a Helm release, which is never read', /(?:^|\/)helm\/releases\/[^/]+\/[^/]+$/],
];

/** A time of day, a klog header or a level at a line's start: what a log has and a document's first lines lack. */
const LOG_LINE =
  /^(?:[IWEF]\d{4} |[^\s:]{0,40}\d\d:\d\d:\d\d|\[?(?:[A-Z][a-z]{2} +){0,2}\d[\d/.-]{0,10} \d\d:\d\d|\[ *\d+\.\d+\]|\[?(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|(?:time|ts|level)=|\{".*\}$|panic: |fatal error: |Traceback |==== START logs |==> .* <==|\* ==> )/;
const YAML_KEY = /^["']?[\w./-]{1,200}["']?:(?: |$)/;
const YAML_OTHER = /^(?:\s|- |-$|---|\.\.\.$|#)/;
const METRIC = /^[a-zA-Z_:][\w:]*(?:\{.*\})? [-+]?(?:[\d.]+(?:e[-+]?\d+)?|NaN|Inf)(?: \d+)?$/;

/** The lines that hold anything, without a last one that the head's end may have cut. */
function linesOf(head: string): string[] {
  const lines = head.split(/\r?\n/);
  if (lines.length > 1 && head.length > 4096) lines.pop();
  return lines.filter((line) => line.trim() !== '');
}

/** Whether every line fits YAML's outline, as `kubectl describe` does too. */
function isOutline(text: string): boolean {
  const lines = linesOf(text);
  return lines.some((line) => YAML_KEY.test(line) || line.startsWith('- ')) && lines.every(fitsOutline);
}

function fitsOutline(line: string): boolean {
  return YAML_KEY.test(line) || YAML_OTHER.test(line);
}

function outlineWith(...marks: RegExp[]): Test {
  return (text) => marks.every((mark) => mark.test(text)) && isOutline(text);
}

/** Keys with nested keys or lists below them. Lines such as `error: disk full` alone are a log. */
const NESTED_YAML = /^[\w./-]+: *\r?\n(?: *(?:#.*)?\r?\n){0,20}(?: +[\w./"-]+:(?:\s|$)| *- )/m;
const FLAT_SETTING = /^(?!(?:error|warn|warning|info|debug|fatal|notice|usage)\b)[\w.-]+: +(?:\S+|".*"|'.*')$/i;

function isFlatYaml(text: string): boolean {
  const settings = linesOf(text).filter((line) => !/^(?:#|---)/.test(line));
  const keys = new Set(settings.map((line) => line.slice(0, line.indexOf(':'))));
  return settings.length > 1 && keys.size === settings.length && settings.every((line) => FLAT_SETTING.test(line));
}

function isMetrics(text: string): boolean {
  const lines = linesOf(text);
  const isMarked = /^# (?:HELP|TYPE) \w/m.test(text) || (lines.length > 2 && /^\w+\{\w+="/m.test(text));
  return isMarked && lines.every((line) => line.startsWith('#') || METRIC.test(line));
}

const BY_CONTENT: Reasons = [
  ['a private key, which is never read', /^-----BEGIN [A-Z ]*PRIVATE KEY/],
  ['a certificate or key', /^-----BEGIN [A-Z0-9 ]+-----/],
  [HELM_VALUES, /^(?:USER-SUPPLIED|COMPUTED) VALUES:/],
  ['a Helm release, which is never read', /^NAME: \S+\r?\nLAST DEPLOYED: /],
  ['a kubeconfig, which is never read', outlineWith(/^clusters:/m, /^ +(?:server|certificate-authority-data): /m)],
  [SECRET, outlineWith(/^[ -]*kind: ["']?Secret(?:List)?\b/m)],
  [MANIFEST, outlineWith(/^(?:- )?apiVersion: /m)],
  ['kubectl describe output', /^Name: {2,}\S+\r?\n(?:[A-Z][\w -]{1,30}:(?: .*)?\r?\n|\s.*\n){2}/],
  ['a table of kubectl get', /^(?:NAMESPACE {2,})?(?:NAME|LAST SEEN) {2,}[A-Z][A-Z(]/],
  ['Prometheus metrics', isMetrics],
  ['a YAML document', outlineWith(NESTED_YAML)],
  ['a YAML document', isFlatYaml],
  ['a web page', /^<(?:!doctype html|html)[ >]/i],
  // A zip that is read as a stream does not say which entries are links.
  ['a symbolic link', /^(?=.*\/|.*\.log$)[\w./@-]+$/],
  ['a script', /^#!\/(?:usr|bin)\//],
];

/** An API object or list, as the API server and `kubectl -o json` write them. Audit events are records of a log. */
const JSON_OBJECT_START =
  /^(?:\[\s*)?\{\s*"(?:apiVersion|kind)"\s*:\s*"[\w./-]*"\s*,\s*"(?:apiVersion|kind|metadata|items|data|stringData)"\s*:/;
const JSON_RECORD_KEYS = /"(?:auditID|logEvents|MESSAGE)"\s*:/;
const JSON_TIME_KEY = /^ {1,8}"(?:ts|time|@?timestamp)"\s*:/m;
const JSON_MESSAGE_KEY = /^ {1,12}"(?:msg|message|log|textPayload)"\s*:/m;

function skipReasonOfJson(text: string): string | undefined {
  const isObject = JSON_OBJECT_START.test(text);
  if (isObject && /"kind"\s*:\s*"Secret(?:List)?"/.test(text) && !JSON_RECORD_KEYS.test(text)) return SECRET;
  if (JSON_RECORD_KEYS.test(text) || linesOf(text).slice(1).some(isLogLineAfterJson)) return undefined;
  if (isObject) return MANIFEST;
  const isIndented = /^[[{]\s*\n\s+["{[]/.test(text);
  return isIndented && !(JSON_TIME_KEY.test(text) && JSON_MESSAGE_KEY.test(text)) ? 'a JSON document' : undefined;
}

function isLogLineAfterJson(line: string): boolean {
  return !/^\s/.test(line) && !JSON_OBJECT_START.test(line) && LOG_LINE.test(line);
}

function firstReason(reasons: Reasons, text: string): string | undefined {
  return reasons.find(([, test]) => (typeof test === 'function' ? test(text) : test.test(text)))?.[0];
}

/** Why a file must not be read at all. */
export function skipReasonOfPath(path: string): string | undefined {
  const reason = firstReason(BY_PATH, originalPathOf(path));
  // A namespace or a pod may be called `helm` or `values`.
  return reason && placementOf(path).container === undefined ? reason : undefined;
}

/** Why a text is no log, judged by its first 8 KiB. In doubt, it is a log. */
export function skipReasonOfContent(head: string): string | undefined {
  const text = head.trimStart();
  if (text.startsWith('{') || /^\[\s*[{"[]/.test(text)) return skipReasonOfJson(text);
  if (LOG_LINE.test(text.slice(0, 200))) return undefined;
  const reason = firstReason(BY_CONTENT, text);
  // A program may print its settings before it starts to log, and a person may paste a table above a log.
  const isSensitive = reason?.endsWith('never read');
  return reason && !isSensitive && linesOf(text).some((line) => LOG_LINE.test(line)) ? undefined : reason;
}
