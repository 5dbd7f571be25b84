import { SECRETS } from '../base/redact/cases.ts';
import { SAVED_AS } from '../support/logs.ts';

// Synthetic logs that hold every form of secret in cases.ts.

/** Only letters, so that masking takes it for a word. */
export const PLANTED = 'QzPlAnTeDxWv';

/** Only a user's pattern finds this one, and only by what stands before it. */
export const OWN_PATTERN = String.raw`shop\.ticket\.code: \w+`;

export interface Form {
  text: string;
  /** None of these may show anywhere. */
  needles: string[];
}

function formOf(marked: string): Form {
  const planted = marked.replace(/«[^»]*»/g, (secret) =>
    secret.replace(/made.?up(?:words)?/gi, (made) => (/^[A-Z]+$|^MadeUp$|^Made\/Up$/.test(made) ? made : PLANTED)),
  );
  const words = [...planted.matchAll(/«([^»]*)»/g)].flatMap(([, secret]) => secret.match(/[A-Za-z0-9]{10,}/g) ?? []);
  const shown = planted.replace(/«[^»]*»/g, '');
  return { text: planted.replace(/[«»]/g, ''), needles: words.filter((word) => !shown.includes(word)) };
}

/** Cases that are whole records already are left out: a logger would not write them into another. */
const MESSAGES = SECRETS.filter((marked) => !/^2026-|=«<»/.test(marked));

export const FORMS = [...MESSAGES, 'rejected «shop.ticket.code: madeup»']
  .map(formOf)
  .filter(({ needles }) => needles.length > 0);

const TIME = '2026-03-04T10:00:00.000Z';
export const klog = (level: string, text: string) => `${level}0304 10:00:00.000000       1 main.go:10] ${text}`;
const byLine = (write: (line: string) => string) => (text: string) => text.split(/\r?\n/).map(write).join('\n');
const json = (fields: object) => JSON.stringify({ level: 'fatal', ts: TIME, ...fields });

const CONSOLE = "Zuul's console";
const JOURNAL = 'plain lines in syslog';
/** These are wrappers themselves, so they go into no other. */
export const WRAPPED = [CONSOLE, JOURNAL];

/** Each writes a text as a fatal record, which is quoted as evidence and whose pattern names an incident. */
export const FORMATS: Record<string, (text: string) => string> = {
  klog: (text) => klog('F', text),
  'klog, a record for each line': byLine((line) => klog('F', line)),
  "klog's message": (text) => klog('F', `${JSON.stringify(text)} attempt=1`),
  "klog's field": (text) => klog('F', `"Unhandled Error" err=${JSON.stringify(text)}`),
  "JSON's message": (msg) => json({ msg }),
  "JSON's field": (text) => json({ msg: 'cannot start', details: { error: text } }),
  'JSON, a record for each line': byLine((msg) => json({ msg })),
  logfmt: (text) => `time="${TIME}" level=fatal msg=${JSON.stringify(text)}`,
  "zap's console": (text) => `${TIME}\tFATAL\tsetup\tcannot start\t${JSON.stringify({ error: text })}`,
  'text, a record for each line': byLine((line) => `2026-03-04 10:00:00,000 FATAL ${line}`),
  "oslo's": byLine((line) => `2026-03-04 10:00:00.000 7 CRITICAL nova.service [-] ${line}`),
  [JOURNAL]: byLine((line) => `<10>Mar  4 10:00:00 node-a setup[12]: ${line}`),
  [CONSOLE]: byLine((line) => `2026-03-04 10:00:00.000000 | controller | ${line}`),
};

/** Without its line breaks, YAML no longer says which name a value has. */
export const WRAPPERS = Object.keys(SAVED_AS).filter((name) => !/lost|deleted/.test(name));

export function leaksIn(outputs: Record<string, string>, forms: readonly Form[]): string[] {
  const needles = [...new Set(forms.flatMap((form) => form.needles))];
  return Object.entries(outputs).flatMap(([name, text]) =>
    needles
      .filter((needle) => text.includes(needle))
      .map((needle) => `${name}: ${text.slice(Math.max(0, text.indexOf(needle) - 120), text.indexOf(needle) + 20)}`),
  );
}
