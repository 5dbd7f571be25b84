import type { Redactor } from './mark.ts';

export type Shorten = (redacted: string) => string;

/**
 * Log text that is kept before it is known to be needed. Its characters come out only through the redactor, so
 * redaction can wait for the little that is shown, and cannot be forgotten.
 */
export class Unredacted {
  readonly #text: string;
  readonly #redact: Redactor;
  readonly #shorten: Shorten;
  #redacted: string | undefined;

  constructor(text: string, redact: Redactor, shorten: Shorten = unchanged) {
    this.#text = text;
    this.#redact = redact;
    this.#shorten = shorten;
  }

  get length(): number {
    return this.#text.length;
  }

  /** The answer is a truth or a number, and so holds none of the text. */
  ask<Answer extends boolean | number>(question: (text: string) => Answer): Answer {
    return question(this.#text);
  }

  redacted(): string {
    this.#redacted ??= this.#shorten(this.#redact(this.#text));
    return this.#redacted;
  }

  /** The cut comes after the redaction: it could take away what a secret is known by, such as the `@` after a URL's password. */
  shortened(shorten: Shorten): Unredacted {
    return new Unredacted(this.#text, this.#redact, shorten);
  }

  toString(): string {
    return this.redacted();
  }

  toJSON(): string {
    return this.redacted();
  }
}

function unchanged(text: string): string {
  return text;
}

/** For a piece of a redacted text. It is not redacted again: alone, a harmless `value:` line would count as secret. */
export function alreadyRedacted(text: string): Unredacted {
  return new Unredacted(text, unchanged);
}
