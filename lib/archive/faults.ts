import type { Problem } from '../model/common.ts';

export type DamageCode =
  'truncated' | 'corrupt' | 'trailing-data' | 'encrypted' | 'unsupported-format' | 'limit-depth' | 'limit-window';

/** One stream cannot be read any further. What holds it goes on with its next member. */
export class Damage extends Error {
  /** A cut shows in every layer that it passes through, and only the innermost reports it. */
  reported = false;

  constructor(
    readonly code: DamageCode,
    message: string,
  ) {
    super(message);
  }
}

/** A limit or the deadline ends all reading. */
export class Halt extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}
