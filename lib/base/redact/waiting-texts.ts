import { packed } from './packed-text.ts';
import type { Unredacted } from './unredacted.ts';

/** A text this short takes little more room than what would be shown of it. */
const SHORT = 512;
const MOST_CHARS = 6_000_000;

/** Most texts that are kept are never shown, so they wait unredacted and at full length, as far as there is room. */
export class WaitingTexts {
  private chars = 0;

  keep(text: Unredacted): Unredacted {
    if (text.length <= SHORT) return text;
    if (this.chars + text.length > MOST_CHARS) return packed(text.redacted());
    this.chars += text.length;
    return text;
  }

  release({ length }: Unredacted): void {
    if (length > SHORT) this.chars -= length;
  }
}
