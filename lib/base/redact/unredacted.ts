import type { Redactor } from './mark.ts';

/**
 * Log text that is kept before it is known to be needed. Its characters come out only through the redactor, so
 * redaction can wait for the little that is shown, and cannot be forgotten.
 */
export class Unredacted {
  readonly #text: string;
  readonly #redact: Redactor;
  #redacted: string | undefined;

  constructor(text: string, redact: Redactor) {
    this.#text = text;
    this.#redact = redact;
  }

  get length(): number {
    return this.#text.length;
  }

  /** The answer is a truth or a number, and so holds none of the text. */
  ask<Answer extends boolean | number>(question: (text: string) => Answer): Answer {
    return question(this.#text);
  }

  redacted(): string {
    this.#redacted ??= this.#redact(this.#text);
    return this.#redacted;
  }

  /** Redacts first: a cut could take away what a secret is known by, such as the `@` after a URL's password. */
  shortened(shorten: (redacted: string) => string): Unredacted {
    return alreadyRedacted(shorten(this.redacted()));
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
