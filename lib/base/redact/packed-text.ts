import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { alreadyRedacted, type Shorten, Unredacted } from './unredacted.ts';

/** Below this, deflating costs more time than the memory is worth. */
const MOST_PLAIN_CHARS = 1024;

const inflated = (deflated: string): string => inflateRawSync(Buffer.from(deflated, 'latin1')).toString();

/** It is inflated where another would be redacted. Its length is the room that it takes. */
class PackedText extends Unredacted {
  constructor(
    private readonly deflated: string,
    shorten?: Shorten,
  ) {
    super(deflated, inflated, shorten);
  }

  override ask<Answer extends boolean | number>(question: (text: string) => Answer): Answer {
    return question(inflated(this.deflated));
  }

  override shortened(shorten: Shorten): Unredacted {
    return new PackedText(this.deflated, shorten);
  }
}

/** A redacted text in little room, for one that will most likely never be read. */
export function packed(redacted: string): Unredacted {
  if (redacted.length <= MOST_PLAIN_CHARS) return alreadyRedacted(redacted);
  // A string is the cheapest copy of bytes to make and to free.
  return new PackedText(deflateRawSync(redacted, { level: 1 }).toString('latin1'));
}
