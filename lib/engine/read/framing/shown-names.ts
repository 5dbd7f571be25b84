const LONGEST_NAME = 320;
/** For all the logs of a file, which may be hundreds. */
const MOST_NAMES = 2000;

/**
 * Names come again and again, so one that a log has lately shown in the open is not redacted within each later record.
 * Another log may still hide it.
 */
export class ShownNames {
  /** Weak, since a log keeps chunks of its file, and a file may hold thousands of logs one after the other. */
  private byLog = new WeakMap<object, Map<string, string>>();
  private count = 0;

  /** The copy that was added, which keeps no record in memory as a substring would. */
  get(log: object, name: string): string | undefined {
    return this.byLog.get(log)?.get(name);
  }

  add(log: object, name: string): void {
    if (name.length > LONGEST_NAME) return;
    if (this.count++ % MOST_NAMES === 0) this.byLog = new WeakMap();
    this.byLog.set(log, (this.byLog.get(log) ?? new Map<string, string>()).set(name, name));
  }
}
