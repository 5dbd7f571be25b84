import { millisOf } from '../../base/duration.ts';

export const GROUPS = [
  'subject',
  'namespace',
  'name',
  'container',
  'component',
  'took',
  'node',
  'id',
  'host',
  'port',
] as const;
type Group = (typeof GROUPS)[number];

/** The named groups that mean something. All are always there, because a look-up in a match's own groups is slow. */
export type Captures = Readonly<Record<Exclude<Group, 'took'>, string | undefined> & { tookMs: number | undefined }>;

/** Spelt out, so that V8 sees one shape. */
export function capturesOf(textOf: (group: Group) => string | undefined): Captures {
  const took = textOf('took');
  return {
    subject: textOf('subject'),
    namespace: textOf('namespace'),
    name: textOf('name'),
    container: textOf('container'),
    component: textOf('component'),
    tookMs: took === undefined ? undefined : millisOf(took),
    node: textOf('node'),
    id: textOf('id'),
    host: textOf('host'),
    port: textOf('port'),
  };
}

export const NO_CAPTURES = capturesOf(() => undefined);

/** The first expression to fill a group wins. */
export function combine(earlier: Captures, later: Captures): Captures {
  if (earlier === NO_CAPTURES) return later;
  if (later === NO_CAPTURES) return earlier;
  return {
    subject: earlier.subject ?? later.subject,
    namespace: earlier.namespace ?? later.namespace,
    name: earlier.name ?? later.name,
    container: earlier.container ?? later.container,
    component: earlier.component ?? later.component,
    tookMs: earlier.tookMs ?? later.tookMs,
    node: earlier.node ?? later.node,
    id: earlier.id ?? later.id,
    // A port belongs to the host that it was found with.
    host: earlier.host ?? later.host,
    port: earlier.host ? earlier.port : later.port,
  };
}

/** The `subject` group, or else whichever of `namespace/name/container` were captured, or else the address called. */
export function subjectOf({ subject, namespace, name, container, host, port }: Captures): string | undefined {
  if (subject) return subject;
  if (!name) return container || (port ? `${host}:${port}` : host) || undefined;
  const object = namespace ? `${namespace}/${name}` : name;
  return container ? `${object}/${container}` : object;
}
