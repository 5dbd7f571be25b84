import type { Placement } from '../../model/summary.ts';
import type { RecordView } from '../read/record-view.ts';
import { firstGroupOf } from './first-group.ts';
import { SIGNATURES, VERSION_BY_CALLER } from './signatures.ts';

interface Clue {
  component: string;
  weight: number;
}

const OWN = 3;
const SHARED = 1;
/** Two clues that only one component gives. Content this sure overrules a name that means nothing to us. */
const SURE = 2 * OWN;
/** A log that shows several components this clearly is their logs joined, and none of them may be blamed for the others. */
const BEYOND_DOUBT = 4 * OWN;
const MOST_SHARED = OWN - 1;
/** So many patterns have their caller looked at. A log that has not shown itself by then will not. */
const MOST_CALLERS = 400;

const CALLERS = new Map<string, Clue>(
  SIGNATURES.flatMap(({ component, callers = '', sharedCallers = '' }) => [
    ...(callers.match(/\S+/g) ?? []).map((caller) => [caller, { component, weight: OWN }] as const),
    ...(sharedCallers.match(/\S+/g) ?? []).map((caller) => [caller, { component, weight: SHARED }] as const),
  ]),
);

const CALLERS_CLUES = [...CALLERS.values()];
const CALLERS_NUMBERS = new Map([...CALLERS.keys()].map((caller, number) => [caller, number]));

/** `caller` is like `alloc.go:330`, `mvcc/index.go:214` or `neutron.agent.l3`. Returns -1 if it is no clue. */
function clueNumberOf(caller: string): number {
  const colon = caller.indexOf(':');
  const slash = caller.lastIndexOf('/');
  const file = caller.slice(slash + 1, colon < 0 ? undefined : colon);
  const owner = slash >= 0 ? caller.slice(0, slash) : file.endsWith('.go') ? '' : (file.split('.')[0] as string);
  return CALLERS_NUMBERS.get(file) ?? CALLERS_NUMBERS.get(owner) ?? -1;
}

function statesVersion(caller: string): boolean {
  return caller.startsWith(VERSION_BY_CALLER.caller, caller.lastIndexOf('/') + 1);
}

const versionByCaller = firstGroupOf(VERSION_BY_CALLER.regex);

/** A phrase to look for, and what a record that holds it says of its log. */
export const IDENTITY_PROBES = SIGNATURES.flatMap(({ component, phrases = [], hints = [], versions = [] }) => [
  ...[...phrases, ...hints].map((phrase) => {
    const clue = { component, weight: hints.includes(phrase) ? MOST_SHARED : OWN };
    return { phrase, read: (_record: RecordView, identity: Identity): void => identity.note(clue) };
  }),
  ...versions.map(([phrase, regex]) => {
    const find = firstGroupOf(regex);
    return {
      phrase,
      read: (record: RecordView, identity: Identity): void => identity.noteVersion(component, find, record),
    };
  }),
]);

/** Names that say nothing without their pod's. */
const GENERIC_CONTAINER = /^(?:manager|controller|main|app|server|operator|agent|webhook|proxy)$/;
const POD_SUFFIX = /(?:-[\da-z]{8,10})?-[b-df-hj-np-tv-z2-9]{5}$|-\d+$/;

function componentNamed(name: string | undefined): string | undefined {
  // Such as snap.kube-scheduler.daemon, kubelet.service, etcd-2.log.1
  const bare = name?.replace(/^snap\.|^microk8s\.daemon-/, '').replace(/(?:[-_]\d+)?(?:\..*)?$/, '');
  return bare ? SIGNATURES.find(({ names }) => names.test(bare))?.component : undefined;
}

/** Works out which component wrote a log, and its version. */
export class Identity {
  private readonly clues = new Set<Clue>();
  private lastClue: Clue | undefined;
  private versions: Map<string, string> | undefined;
  private callersSeen = 0;

  note(clue: Clue): void {
    if (clue !== this.lastClue) this.clues.add(clue);
    this.lastClue = clue;
  }

  noteCaller(record: RecordView): void {
    const caller = this.callersSeen < MOST_CALLERS ? record.caller() : undefined;
    if (!caller) return;
    this.callersSeen++;
    const number = caller.ask(clueNumberOf);
    if (number >= 0) this.note(CALLERS_CLUES[number] as Clue);
    const { component } = VERSION_BY_CALLER;
    if (caller.ask(statesVersion) && !this.versions?.has(component))
      this.noteVersion(component, versionByCaller, record);
  }

  noteVersion(component: string, find: (text: string) => string | undefined, record: RecordView): void {
    const version = record.extract(2048, find);
    if (version) this.versions = (this.versions ?? new Map<string, string>()).set(component, version);
  }

  /** `program` is the unit that a wrapper or the path names, and `format` that of most records. */
  conclude(
    path: string,
    { pod, container }: Placement,
    program: string | undefined,
    format: string,
  ): { component: string; version?: string } {
    const [byContent, score] = this.likeliest(format);
    const owner = container && pod && GENERIC_CONTAINER.test(container) ? pod.replace(POD_SUFFIX, '') : container;
    const fileName = path.slice(path.lastIndexOf('/') + 1);
    const component =
      componentNamed(program) ??
      componentNamed(owner) ??
      (score >= SURE ? byContent : undefined) ??
      owner ??
      program ??
      componentNamed(fileName) ??
      byContent ??
      'unknown';
    return { component: component.slice(0, 128), version: this.versions?.get(component) };
  }

  private likeliest(format: string): [string | undefined, number] {
    let best: [string | undefined, number] = [undefined, 0];
    let present = 0;
    const clues = [...this.clues];
    for (const signature of SIGNATURES) {
      let own = signature.format === format ? SURE : 0;
      let shared = 0;
      for (const { component, weight } of clues) {
        if (component === signature.component && weight === OWN) own += weight;
        else if (component === signature.component) shared += weight;
      }
      const score = own + Math.min(shared, MOST_SHARED);
      if (own >= BEYOND_DOUBT) present++;
      if (score > best[1] && score > SHARED) best = [signature.component, score];
    }
    return present > 1 ? [undefined, 0] : best;
  }
}
