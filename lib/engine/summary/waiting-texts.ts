import type { Unredacted } from '../../base/redact/unredacted.ts';

/** A text this short takes little more room than what would be shown of it. */
const SHORT = 512;
const MOST_CHARS = 6_000_000;

/** Most patterns and examples are never shown, so their texts wait unredacted, as far as there is room. */
export class WaitingTexts {
  private chars = 0;

  /** `shown` gives what is to be shown of the redacted text. */
  keep(text: Unredacted, shown: (redacted: string) => string = (redacted) => redacted): Unredacted {
    if (text.length <= SHORT) return text;
    if (this.chars + text.length > MOST_CHARS) return text.shortened(shown);
    this.chars += text.length;
    return text;
  }

  release({ length }: Unredacted): void {
    if (length > SHORT) this.chars -= length;
  }
}
