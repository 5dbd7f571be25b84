import type { Placement } from '../../model/summary.ts';

/** One log: a file, or one section of a file that holds several. All of it is known only once the log has ended. */
export interface LogInfo extends Placement {
  path: string;
  section?: string;
  /** The upstream name, or else the container's or the program's, or else `unknown`. */
  component: string;
  /** Its records are Kubernetes Events. */
  isEvents: boolean;
  records: number;
  /** Epoch milliseconds, or NaN where no record has a time. */
  start: number;
  end: number;
}
