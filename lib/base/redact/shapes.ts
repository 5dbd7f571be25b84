import { looksGenerated } from './harmless.ts';
import { type Cue, hint, LONG_RUN } from './hint.ts';
import { ISSUED_TOKEN, ISSUED_TOKEN_CUES } from './issued-tokens.ts';
import type { Hide } from './mark.ts';

// Secrets that can be told by their shape. Every expression here takes linear time: whatever it scans without a bound
// it also consumes, leaving the decision to `isSecret`.

interface Shape {
  /** Cheap to search for, and found in all text that holds such a secret. */
  hint: RegExp;
  /** Spare most text even that search. */
  cues?: readonly Cue[];
  /** The secret is what follows its first group, if it has one. */
  pattern: RegExp;
  isSecret?(secret: string, match: RegExpExecArray): boolean;
}

/** An event is named after its object and a time in hexadecimal, and can look just like a bootstrap token. */
function isBootstrapToken(match: string): boolean {
  return /\d/.test(match) && /[a-z]/.test(match) && !/\.1[0-9a-f]{15}$/.test(match);
}

/** Unlike a hash, a path or a long word. */
function isMixedBase64(match: string): boolean {
  return /[a-z]/.test(match) && /[A-Z]/.test(match) && /[\d+]/.test(match);
}

const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString('latin1');

/** `host:443/path@x` reads just like `user:12/34@host`. */
function isPasswordWithSlash(password: string, { 1: prefix = '', input, index, 0: whole }: RegExpExecArray): boolean {
  if (!/^\d*[/,;)]/.test(password) || prefix.endsWith('//:')) return password.includes('/');
  const after = input.slice(index + whole.length, index + whole.length + 256);
  if (/\.|localhost/.test(prefix) || /[?,;)]|\/$/.test(password) || after.startsWith('@sha')) return false;
  if (/^\d?\//.test(password) || looksGenerated(password.replace(/^\d*\//, ''))) return true;
  return !/(?:http|ws)s?$/.test(input.slice(Math.max(0, index - 5), index)) || /^@[\w.-]+(?:\/|:\d)/.test(after);
}

const SHAPES: readonly Shape[] = [
  {
    // Up to the end of the text, where the key was cut short. Prose that only mentions the header stays.
    hint: /PRIVATE KEY/,
    cues: ['e k'],
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?!\\*["']| [a-z]{1,9} )[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g,
  },
  {
    // The last line of a key whose start is missing.
    hint: /PRIVATE KEY/,
    cues: ['e k'],
    pattern: /(?<![\w+/=])[A-Za-z0-9+/=]{4,76}(?=(?:\r?\n|\\+n)-----END [A-Z ]{0,20}PRIVATE KEY)/g,
  },
  {
    // A key that was printed line by line, each line a record.
    hint: /(?:^|\s)[A-Za-z0-9+/]{64}/,
    cues: [LONG_RUN],
    pattern: /(^|[ \t](?!\/))[A-Za-z0-9+/]{64,76}(?=\r?$)/gm,
    isSecret: isMixedBase64,
  },
  {
    // A line of a Secret's data that is a record of its own.
    hint: /: [A-Za-z0-9+/]{6,}={0,2}\r?$/,
    pattern: /((?:^|[|\] ] )[\w.-]{1,253}: )(?:[A-Za-z0-9+/]{12,}={0,2}|[A-Za-z0-9+/]{6,11}==?)(?=\r?$)/g,
    isSecret: (value) => value.length % 4 === 0 && /^[ -~]+\n?$/.test(decoded(value)),
  },
  {
    hint: /kind\\{0,7}["']?: ?\\{0,7}["']?Secret(?:List)?\b/,
    cues: ['ecr'],
    pattern:
      /(\b(?:data|stringData)\\{0,7}["']?: ?(?:\{|map\[)\s*)(?:"(?:[^"\\\n]|\\.){0,4096}"|\[REDACTED\]|[^}\]])+/g,
  },
  {
    // A whole PEM file in base64, as in kubeconfigs and Secrets.
    hint: /LS0tLS1CRUdJTi/,
    cues: ['ls0'],
    pattern: /LS0tLS1CRUdJTi[A-Za-z0-9+/=]+/g,
    isSecret: (encoded) => decoded(encoded).includes('PRIVATE'),
  },
  {
    // `user:password@host`, or several of them between commas, as brokers' URLs have.
    hint: /@/,
    cues: ['??@'],
    pattern:
      /((?::\/\/|:\\\/\\\/|,(?<=@[\w.:[\]-]{1,255},))[^\s/":]{0,128}:)(?:(?!,(?<=@[\w.:[\]-]{1,255},)[\w.%-]{1,64}:)[^\s/"]){1,2048}(?=@)/g,
  },
  {
    // A token may stand in place of the user.
    hint: /@/,
    cues: ['??@'],
    pattern: /(:\/\/)[\w-]{20,512}(?=:?@|:x-oauth-basic@)/g,
    isSecret: (token) => /\d/.test(token),
  },
  {
    hint: /@/,
    cues: ['??@'],
    pattern: /(:\/\/[\w.%@-]{0,64}:)[^\s"@]{1,128}(?:@[^\s"@,/]{1,64})?(?=@[\w[])/g,
    isSecret: isPasswordWithSlash,
  },
  // NATS takes a user with no password for a token, however short.
  { hint: /@/, cues: ['??@'], pattern: /(\b(?:nats(?:[+-]\w{1,8})?|tls):(?:\/\/|\\\/\\\/))[^\s/":@]{1,512}(?=@)/gi },
  {
    // Redis's MONITOR quotes each word of a command, and a user may come before the password. logr quotes its keys.
    hint: /(?:AUTH2?|[Aa]uth2?|requirepass|REQUIREPASS)\\{0,7}" \\{0,7}"/,
    cues: ['" "', '" \\'],
    pattern:
      /((?<![^\s"'])(\\{0,7})"(?:auth2?(?:\2" \2"(?!\[REDACTED\])[^\s"\\]{1,128}(?=\2" \2"(?!keys\2")))?|(?<="set\2" \2")(?:requirepass|masterauth))\2" \2")(?:(?!\2")(?:\2\\\2?.|.)){1,512}/gi,
    isSecret: (_password, { input, index, 0: whole }) => !/^\\*"=/.test(input.substr(index + whole.length, 9)),
  },
  // The data source names of Go's MySQL driver, and of Oracle's.
  { hint: /@(?:tcp|unix)\(/, cues: ['??@'], pattern: /(\w:)[^\s":]{1,128}(?=@(?:tcp|unix)\()/g },
  { hint: /jdbc:oracle/, cues: ['jdb'], pattern: /(jdbc:oracle:\w{1,8}:\w{1,64}\/)[^\s@]{1,128}(?=@)/g },
  {
    // A line of `.pgpass`: host, port, database, user and password. An IPv6 address has only hex digits there.
    hint: /:(?:\d{4,5}|\*):[a-z_*]/,
    cues: ['0:A', '0:_', '0:*', ':*:'],
    pattern:
      /((?<![^\s"'=])(?:\*|[\w.-]{1,253}):(?:\d{4,5}|\*):(?![\da-f]{1,4}:[\da-f]{0,4}:)(?:\*|[a-z_][\w-]{0,62}):(?:\*|[a-z_][\w.@-]{0,62}):)[^\s"']+/g,
  },
  // A password's hash, as in htpasswd and shadow files.
  {
    hint: /\$(?:2[aby]|[156y]|apr1|argon2i?d?)\$/,
    cues: ['??$'],
    pattern: /(\$(?:2[aby]|[156y]|apr1|argon2i?d?)\$)[\w./$=,+]{20,}/g,
  },
  { hint: /api\.telegram/, cues: ['i.t'], pattern: /(api\.telegram\.org\/bot\d{1,16}:)[\w-]+/g },
  { hint: /eyJ/, cues: ['eyj'], pattern: /eyJ[\w-]{6,}(?:\.[\w-]+){0,4}/g, isSecret: (token) => token.includes('.') },
  {
    hint: /[Bb]earer|BEARER/,
    cues: ['rer'],
    pattern: /(bearer {1,4})(?!bearer )[\w.~+/-]{6,}=*/gi,
    isSecret: (token) => !/^[A-Z]?[a-z]{1,14}\.?$/.test(token),
  },
  {
    hint: /[Bb]asic |BASIC /,
    cues: ['sic'],
    pattern: /(basic )[A-Za-z0-9+/]{8,}=*/gi,
    isSecret: (encoded) => /^[ -9;-~]*:[ -~]+$/.test(decoded(encoded)),
  },
  // An AWS secret key has no prefix, but travels with its id.
  {
    hint: /A[KS]IA/,
    cues: ['kia', 'sia'],
    pattern: /(?<![\w/+])[A-Za-z0-9/+]{40}(?![\w/+])/g,
    isSecret: isMixedBase64,
  },
  { hint: /A[KS]IA/, cues: ['kia', 'sia'], pattern: /(?<![A-Z0-9])A[KS]IA[A-Z0-9]{16}(?![A-Z0-9])/g },
  // Ceph's keys, of 128 and 256 bits.
  { hint: /A[Qg][\w+/]{36}/, pattern: /(?<![\w+/])A(?:Q[A-Za-z0-9+/]{36}==|g[A-Za-z0-9+/]{57}=)/g },
  {
    hint: /\.[a-z0-9]{16}/,
    pattern: /(?<![\w.-])[a-z0-9]{6}\.[a-z0-9]{16}(?![\w-]|\.\w)/g,
    isSecret: isBootstrapToken,
  },
  {
    hint: /hooks\.slack|discord\.com/,
    cues: ['sla', 'd.c'],
    pattern: /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  },
  {
    hint: /IDENTIFIED|identified/,
    cues: ['den'],
    pattern: /(identified (?:with \w{1,32} )?(?:by|as) (?:password )?\\{0,7}(["']))(?:(?!\\{0,7}\2).)+/gi,
  },
  {
    hint: /--from-literal/,
    cues: ['m-l'],
    pattern: /(--from-literal[= ]["']?[\w.-]{1,253}=)(?:'[^'\n]{0,512}'|"[^"\n]{0,512}"|[^\s"']+)/g,
  },
  {
    hint: /password-stdin|chpasswd/,
    cues: ['ssw'],
    pattern: /(echo (?:-n )?["']?)[^\s"'|]{1,256}(?=["']? ?\|[^|\n]{0,200}(?:--password-stdin|chpasswd))/g,
  },
  { hint: /ETCDCTL_USER/, cues: ['l_u'], pattern: /(ETCDCTL_USER[=:] {0,64}["']?[\w.-]{1,64}:)[^\s"']+/g },
  { hint: ISSUED_TOKEN, cues: ISSUED_TOKEN_CUES, pattern: new RegExp(`${ISSUED_TOKEN.source}[\\w-]*`, 'g') },
];

function anyOf(shapes: readonly Shape[]): RegExp {
  return new RegExp([...new Set(shapes.map((shape) => shape.hint.source))].join('|'));
}

// These two tell that most text has none of the shapes.
export const SHAPE_HINT = hint(anyOf(SHAPES.filter(({ cues }) => cues)), [
  ...new Set(SHAPES.flatMap(({ cues = [] }) => cues)),
]);
const UNCUED_HINT = anyOf(SHAPES.filter(({ cues }) => !cues));

export function findShapes(text: string, hide: Hide): void {
  if (!SHAPE_HINT.test(text) && !UNCUED_HINT.test(text)) return;
  for (const { hint: own, pattern, isSecret } of SHAPES) {
    if (!own.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      const [whole, prefix = ''] = match;
      const secret = whole.slice(prefix.length);
      if (isSecret?.(secret, match) ?? true) hide(match.index + prefix.length, match.index + whole.length);
    }
  }
}
