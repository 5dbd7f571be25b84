/** One rule's tables in one log. */
interface Member {
  /** How much it holds, in episodes. */
  load(): number;
}

/** Past this load the caps fall. Nothing is evicted for it. */
const CROWDED = 10_000;
/** The members then share the room that this many full ones would take. */
const MEMBERS_IN_FULL = 10;
/** A member that holds little loses nothing. */
const LEAST_CAP = 3;
const CENSUS_EVERY = 1000;

/**
 * The tables of the logs that are being read. Each has caps of its own, but one file may hold hundreds of logs. If
 * together they grow too large, the members share the room evenly until the file ends.
 */
export class Crowd {
  private readonly members = new Set<Member>();
  private share = 1;
  private arrivals = 0;

  join(member: Member): void {
    this.members.add(member);
  }

  leave(member: Member): void {
    this.members.delete(member);
    if (this.members.size > 0) return;
    this.share = 1;
    this.arrivals = 0;
  }

  /** A member is about to hold one thing more. */
  noteArrival(): void {
    if (++this.arrivals % CENSUS_EVERY !== 0) return;
    let load = 0;
    for (const member of this.members) load += member.load();
    if (load > CROWDED) this.share = Math.min(this.share, MEMBERS_IN_FULL / this.members.size);
  }

  /** What is left of a member's cap. */
  shareOf(cap: number): number {
    return Math.max(LEAST_CAP, Math.ceil(cap * this.share));
  }
}
