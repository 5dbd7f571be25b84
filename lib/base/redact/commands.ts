import { isHarmless, STARTS_AN_ERROR } from './harmless.ts';
import { hint } from './hint.ts';
import type { Hide } from './mark.ts';
import { nameAt, SECRET_NAME } from './names.ts';
import { endOfLine, endOfValue, matchAt, QUOTE } from './scan.ts';

/**
 * Programs that take a password with no word for it. `before` is tried on the arguments, joined by spaces, and its
 * first match, or each if it is global, ends where a password starts.
 */
const CLIENTS: readonly { program: string; before: RegExp }[] = [
  { program: '(?:mysql|mariadb|mariabackup|xtrabackup)[a-z-]{0,8}', before: / -p(?=\S)/ },
  {
    program: '(?:redis|valkey|keydb)-(?:cli|benchmark)',
    before: / -a | (?:auth|masterauth|requirepass) |(?<= auth (?!failed|error)\S+) /gi,
  },
  { program: 'docker|podman|nerdctl|buildah|skopeo|helm|oras|crane|oc|az|cf', before: / login(?: \S+)*? -p[ =]?/ },
  { program: 'sshpass', before: /^(?: -[a-z])? -p ?/ },
  { program: 'mongo(?:sh|dump|restore|export|import)?|cqlsh|rabbitmqadmin', before: / -p ?/ },
  { program: 'ipmitool|sqlcmd|mosquitto_[ps]ub|unzip', before: / -P ?/ },
  { program: 'ldap(?:search|add|modify|delete|passwd|whoami)', before: / -w ?/ },
  { program: 'curl|etcdctl|ctr', before: / (?:-[a-zA-Z]{0,4}u ?|-U ?|--(?:proxy-)?user[ =]|user add )[^\s:]*:/ },
  {
    program: 'snmp(?:bulk)?(?:walk|get|getnext|set|table|trap|inform|status|delta|df|netstat|test|usm|vacm)',
    before: / -[AXc] ?/g,
  },
  { program: 'ssh-keygen', before: / -N ?/ },
  { program: 'smbclient', before: / (?:-U ?|--user[ =])[^\s%]*%/ },
  { program: 'rabbitmqctl', before: / (?:add_user|change_password|authenticate_user)(?: --)? \S+ / },
  // With -n it takes no file.
  { program: 'htpasswd', before: /^(?=(?: -\w+)* -\w*b)(?:(?: -[^\sn]+)+ [^\s-]\S*|(?: -\w+)+) [^\s-]\S* / },
  { program: 'vault', before: /^ (?:login|operator unseal) (?!-)/ },
  { program: 'mc', before: /^ (?:alias set|config host add) \S+ \S+ \S+ / },
];

const PROGRAM = new RegExp(
  String.raw`(?<![\w.-])(?:${CLIENTS.map(({ program }) => `(${program})`).join('|')})(?=[\s"']|\\+["'n])`,
  'g',
);
export const PROGRAM_HINT = hint(
  new RegExp(String.raw`\b(?:${CLIENTS.map(({ program }) => program).join('|')})[\s"'\\]`),
  [
    ...'ysq mar xtr -cl -be ker dma rdc dah peo elm ras ane ssh ngo cql tmq'.split(' '),
    ...'ipm sql squ nzi lda cur ctl ctr snm smb htp vau'.split(' '),
    ...['oc', 'az', 'cf', 'mc'].flatMap((name) => [...` "'\\`, 'é'].map((end) => name + end)),
  ],
);

const FLAG = new RegExp(String.raw`(?<![\w-])--?[\w.-]{0,60}?${SECRET_NAME}(?=[\s"']|\\+["'n])`, 'gi');

const MOST_ARGUMENTS = 32;
const BREAK = String.raw`(?:\r?\n|\\{1,16}n)`;
/** What parts two arguments in a shell, or in a list of JSON, YAML, Python, Go or `kubectl describe`. */
const GAP = new RegExp(
  String.raw`${QUOTE}?(?: \\{1,2}\r?\n[ \t]*|,?(${BREAK})[ \t]*(?:- )?|, ?(?=u?${QUOTE})|, (?=-)|[ \t]+)(?:u?(${QUOTE}))?`,
  'y',
);
const STANDS_ALONE = new RegExp(String.raw`(?:^|\n|\\n|[|\]] )[ \t]*(?:- )?${QUOTE}?[\w./-]*$`);
const INNER_QUOTE = new RegExp(`-[\\w-]{1,20}=?(${QUOTE})(?![\\s,\\]]|$)`, 'y');

interface Argument {
  start: number;
  end: number;
  quoted: boolean;
}

/** The argument after the one that ends at `from`. Only in a list may it be on the next line. */
function argumentAfter(text: string, from: number, isList: boolean): Argument | undefined {
  const [gap, lineBreak, quote] = matchAt(GAP, text, from) ?? [];
  if (gap === undefined || (lineBreak && !isList)) return undefined;
  const start = from + gap.length;
  // As in `-p'two words'`.
  const inner = (!quote && matchAt(INNER_QUOTE, text, start)) || undefined;
  const end =
    lineBreak && !quote
      ? endOfLine(text, start)
      : endOfValue(text, start + (inner?.[0].length ?? 0), inner?.[1] ?? quote);
  const isOperator = !quote && end - start <= 2 && /^(?:[|&;]*|[\]}],?)$/.test(text.slice(start, end));
  return isOperator ? undefined : { start, end, quoted: (inner ?? quote) !== undefined };
}

function standsAlone(text: string, at: number): boolean {
  return STANDS_ALONE.test(text.slice(Math.max(0, at - 128), at).padStart(Math.min(at, 129), '?'));
}

/** Finds the argument of `--password x`. */
export function findFlagValues(text: string, hide: Hide): void {
  for (let match = matchAt(FLAG, text, 0); match; match = matchAt(FLAG, text, match.index + match[0].length)) {
    const argument = argumentAfter(text, match.index + match[0].length, standsAlone(text, match.index));
    if (!argument) continue;
    const { start, end, quoted } = argument;
    const value = text.slice(start, end);
    // The next flag, or the key that follows a list.
    if (value.startsWith('-') || /^[A-Za-z][\w ]{0,30}:(?:\s|$)/.test(value)) continue;
    // A program's help describes each flag in a column of its own.
    if (text.startsWith('   ', match.index + match[0].length)) continue;
    const pair = { ...nameAt(text, match), before: '-', separator: ' ', quoted, value };
    if (!isHarmless(pair, text.slice(end, end + 16))) hide(start, end);
  }
}

function passwordPositions(before: RegExp | undefined, line: string): number[] {
  const matches = before?.global ? [...line.matchAll(before)] : [before?.exec(line)];
  return matches.flatMap((match) => (match ? [match.index + match[0].length] : []));
}

function hidePassword(text: string, start: number, end: number, hide: Hide): void {
  const value = text.slice(start, end);
  const quote = /^\\*["']/.exec(value)?.[0].length ?? 0;
  const isNoPassword = /^(?:--?[a-z]|\$[({]?[A-Z_]+[)}]?$)/.test(value.slice(quote)) || STARTS_AN_ERROR.test(value);
  if (!isNoPassword) hide(start + quote, end);
}

/** Finds the password of `redis-cli -a x` and its like. */
export function findClientPasswords(text: string, hide: Hide): void {
  /** For each program, how far its arguments were read in vain. That is not done again at each mention of it. */
  const searched: number[] = [];
  for (const match of text.matchAll(PROGRAM)) {
    const client = match.slice(1).findIndex(Boolean);
    if (match.index < (searched[client] ?? 0)) continue;
    const isList = standsAlone(text, match.index);
    const found: (Argument & { at: number })[] = [];
    let line = '';
    let argument = argumentAfter(text, match.index + match[0].length, isList);
    for (; argument && found.length < MOST_ARGUMENTS; argument = argumentAfter(text, argument.end, isList)) {
      found.push({ ...argument, at: line.length + 1 });
      line += ` ${text.slice(argument.start, Math.min(argument.end, argument.start + 128)).replace(/\s/g, '_')}`;
      // The command itself was quoted, and ends here.
      if (!argument.quoted && /^\\*["']/.test(text.slice(argument.end, argument.end + 16))) break;
    }
    const positions = passwordPositions(CLIENTS[client]?.before, line);
    if (positions.length === 0) searched[client] = found[MOST_ARGUMENTS / 2]?.start ?? 0;
    for (const position of positions) {
      const holder = found.findLast(({ at }) => at <= position);
      if (holder) hidePassword(text, holder.start + position - holder.at, holder.end, hide);
    }
  }
}
