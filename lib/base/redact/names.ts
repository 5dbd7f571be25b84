import { hint } from './hint.ts';

const TRANSLATED = 'kennwort|contraseña|senha|пароль|密码|密碼|パスワード|비밀번호';

/** How the name of a secret ends. `secretName` and `token-file` do not, so their values stay. */
const SECRET_KEY = [
  TRANSLATED,
  'pass(?:word|wort|wd|phrase|code)|pwd|pass(?<!bypass|compass|surpass)|pw(?<=(?:[_.-]|root|bind)pw)|psk(?<![a-z]psk)',
  'secret(?:[_-]id)?|token|cred(?:ential)?s|credential|authorization|masterauth|auth|cookie|signature|sig|dockerconfigjson|dockercfg',
  '(?:api|access|account|secret|private|signing|encryption|master|license|shared|certificate|tls)[_. -]?key',
  '(?:auth|app|admin|client|fernet|hmac|session|ssh|subscription|unseal)[_.-]?key|unseal key|key-?data|key(?<=_key)',
].join('|');

/** What may follow it in the name of a secret still, as in `SECRET_KEY_BASE`. A plural names a list of them. */
const KEY_SUFFIX = String.raw`(?:s|[_ -]?\d{1,2}|[_-]?(?:value|hash|base(?:64)?|b64|string|plain(?:text)?|confirm(?:ation)?|new|old))?`;

/** The end of a secret's name. Its groups are the key word and the suffix. */
export const SECRET_NAME = `(${SECRET_KEY})(${KEY_SUFFIX})`;

/** In every such name, and four times as fast to search for. */
export const NAME_HINT = hint(
  new RegExp(
    String.raw`pass|pw|psk|secret|token|cred|auth(?!en)|cookie|sig(?!nal|ned|s\.)|dockerc|key|${TRANSLATED}`,
    'i',
  ),
  'pas ?pw psk ecr oke red uth kie sig erc key nnw nha ??é'.split(' '),
);

/** A secret's name, split where its key word starts: `db_` and `password`. */
export interface Name {
  /** A little of the text before `key`. */
  before: string;
  key: string;
  isPlural: boolean;
}

const ENDS_AS_SECRET = new RegExp(`${SECRET_NAME}$`, 'i');

export function nameAt(text: string, match: RegExpExecArray): Name {
  const [, key = '', suffix] = match;
  return {
    before: text.slice(Math.max(0, match.index - 64), match.index),
    key,
    isPlural: suffix?.toLowerCase() === 's',
  };
}

/** Undefined if it is not the name of a secret. */
export function secretNameOf(name: string): Name | undefined {
  const match = ENDS_AS_SECRET.exec(name);
  return match ? nameAt(name, match) : undefined;
}
