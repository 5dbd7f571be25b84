const LONGEST_NAME = 320;
/** For all the logs of a file, which may be hundreds. */
const MOST_NAMES = 4000;

/**
 * Names come again and again, and one that a log has shown in the open is no secret in that log. It may be one in
 * another. Forgetting a name only costs time.
 */
export class ShownNames {
  private readonly byLog = new Map<object, Map<string, string>>();
  private count = 0;

  /** The copy that was added, which keeps no record in memory as a substring would. */
  get(log: object, name: string): string | undefined {
    return this.byLog.get(log)?.get(name);
  }

  add(log: object, name: string): void {
    if (name.length > LONGEST_NAME) return;
    if (this.count++ % MOST_NAMES === 0) this.byLog.clear();
    this.byLog.set(log, (this.byLog.get(log) ?? new Map<string, string>()).set(name, name));
  }
}
