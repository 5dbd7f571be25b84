import type { Placement } from '../../model/summary.ts';

export interface PathPlacement extends Placement {
  /** The unit or service that the path names, such as kubelet. */
  program?: string;
  /** Collectors store this layout's logs a second time under another path. */
  mayHaveTwin?: boolean;
  /** The kubelet's number for the container's run. A run is a previous one if the archive has a higher number. */
  restart?: number;
}

interface Layout {
  /** Matches the path's end. Its named groups are a placement's fields; `previous` counts when it matches at all. */
  pattern: RegExp;
  /** What every such path holds, which is far quicker to look for. */
  landmark: string;
  mayHaveTwin?: boolean;
}

const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
const HOST_ROLE = '(?:control-?plane|master|worker|node(?=-?\\d)|cp|w(?=\\d))';
const PARTS: Readonly<Record<string, string>> = {
  namespace: '(?<namespace>[a-z0-9][a-z0-9-]{0,62})',
  pod: `(?<pod>${NAME})`,
  container: '(?<container>[a-z0-9][a-z0-9-]{0,62}?)',
  node: '(?<node>[^/]{1,253})',
  // A folder that may be anything counts as a node's only if it is named as hosts are.
  host: `(?<node>(?:[a-z0-9.-]{1,200}-)?${HOST_ROLE}(?:-?\\d[a-z0-9-]{0,20})?|(?:ip|gke|aks)-${NAME}|\\d{1,3}(?:\\.\\d{1,3}){3})`,
  replica: '(?:-[0-9a-z]{8,10})?-[b-df-hj-np-tv-z2-9]{5}',
  program: '(?<program>[A-Za-z][\\w@.-]{0,100}?)',
  service: '(?<program>kubelet|containerd|crio|dmesg|kern)',
  uid: '[0-9a-f][0-9a-f-]{7,35}',
  name: NAME,
  any: '[^/]{1,255}',
};

/** The longest plain text outside the template's groups, classes, parts and escapes. */
function landmarkOf(template: string): string {
  let outside = template.replace(/\\k<\w+>|\\.|\[[^\]]*\]|\{[^}]*\}/g, ' ');
  while (outside.includes('(')) outside = outside.replace(/\([^()]*\)/g, ' ');
  return outside.split(/.?[?*]|[ +]/).reduce((longest, text) => (text.length > longest.length ? text : longest));
}

/** A layout from a regular expression in which `{part}` stands for one of `PARTS`, and a dot for a dot. */
function layout(template: string, mayHaveTwin?: boolean): Layout {
  const source = template.replaceAll('.', '\\.').replace(/\{([a-z]+)\}/gi, (_, part: string) => PARTS[part] ?? '');
  return { pattern: new RegExp(`(?:^|/)${source}$`), landmark: landmarkOf(template), mayHaveTwin };
}

const POD_FOLDER = '{namespace}_{pod}_{uid}/{container}/(?<restart>\\d{1,9}).log';
const CONTAINER_LINK = '{pod}_{namespace}_{container}-[0-9a-f]{64}(?:.log)?';

/** The first match wins. */
const LAYOUTS: readonly Layout[] = [
  // Zuul jobs of openstack-helm and Atmosphere. The first folder is the collecting host, not the pod's node.
  layout('pod-logs/(?<previous>failed-pods/)?{namespace}/{pod}/{container}.(?:txt|log)'),

  // The kubelet's own folders. kind puts them under the node's name; sosreport, Rancher and EKS copy them as they are.
  layout(`(?:{host}/pods/)?${POD_FOLDER}`, true),
  layout(`(?:{host}/containers/)?${CONTAINER_LINK}`, true),
  layout('(?=[^/]{255}$){pod}_{namespace}_{container}-[0-9a-f]{1,63}.log', true),

  // OpenShift's must-gather and `oc adm inspect`.
  layout(
    'namespaces/{namespace}/pods/{pod}/{container}/\\k<container>/logs/(?:(?:current|(?<previous>previous))(?:.insecure)?.log|rotated/{any})',
    true,
  ),
  layout('host_service_logs/{any}/{program}_service.log'),
  layout('nodes/{node}/\\k<node>_logs_{program}'),
  layout('static-pods/{program}/{node}-(?:termination|startup).log'),
  layout('audit_logs/{any}/{node}-audit(?:-[\\dT.-]{10,30})?.log'),

  // troubleshoot.sh. The first holds the collector's own errors.
  layout('cluster-resources/pods/logs/{namespace}/{pod}/{name}-logs-errors.log'),
  layout('cluster-resources/pods/logs/{namespace}/{pod}/{container}(?<previous>-previous)?.log', true),

  // Talos names a file after its container, and newer releases after its pod.
  layout(
    '{node}/kubernetes-logs/{namespace}/(?<pod>(?<container>kube-(?:apiserver|controller-manager|scheduler))-(?!exited){name}?)(?<previous>-exited)?.log',
  ),
  layout('{node}/kubernetes-logs/{namespace}/(?<pod>{container}{replica})(?<previous>-exited)?.log'),
  layout('{node}/kubernetes-logs/{namespace}/{container}(?<previous>-exited)?.log'),
  layout('{node}/service-logs/{program}.log'),
  layout('(?<node>\\d{1,3}(?:.\\d{1,3}){3}|talos-{name})/(?<program>dmesg).log'),

  // Cilium's sysdump joins pod and container with a dash, so only known containers can be told apart.
  layout(
    'logs-{pod}-(?<container>cilium-(?:agent|operator|envoy)|hubble-relay|clustermesh-apiserver|apiserver|kvstoremesh|etcd|coredns|tetragon|frontend|backend|config|mount-cgroup|mount-bpf-fs|apply-sysctl-overwrites|clean-cilium-state|install-cni-binaries)-\\d{8}-\\d{6}(?<previous>-prev)?.log',
  ),
  layout('logs-{pod}-\\d{8}-\\d{6}(?<previous>-prev)?.log'),

  // sosreport
  layout('cluster-info/{namespace}/podlogs/{pod}/[^/]{0,200}_logs_{name}(?:_-c_{container})?', true),

  // Rancher joins namespace and pod with a dash, so only the namespaces that it collects can be told apart.
  layout(
    'podlogs/(?<namespace>kube-(?:system|public|node-lease)|(?:cattle|fleet|istio|longhorn|calico|rancher)(?:-[a-z]{1,20}){0,3}?-system|cattle-(?:alerting|logging|pipeline|prometheus|global-data)|fleet-(?:default|local)|ingress-nginx|cert-manager|tigera-operator)-(?<pod>[a-z0-9][a-z0-9.-]{0,252}?)(?<previous>-previous)?',
    true,
  ),
  layout('podlogs/(?<pod>[a-z0-9][a-z0-9.-]{0,252}?)(?<previous>-previous)?', true),
  layout('journald/{program}(?:.service)?'),

  // `kubectl cluster-info dump --output-directory`. The file's own markers name the containers.
  layout('{namespace}/{pod}/logs.txt'),

  // A CloudWatch Logs export has a folder for each stream, and EKS names a stream after its component.
  layout('{program}-[0-9a-f]{32}/\\d{6}'),

  // A node's services, as the EKS collector, kind, Talos and people name them.
  layout('(?<program>kubelet|containerd|docker)/\\k<program>(?:-log.txt|.log)'),
  layout('kernel/(?<program>dmesg).(?:current|boot|human.current)'),
  layout('(?:nodes?|hosts|system)/(?!containers/|logs?/){node}/(?:logs?/)?{service}(?:.log|.txt)?'),
  layout('(?:{host}/)?{service}(?:.log|.txt)?'),
  layout('(?:nodes|hosts)/{node}/{any}'),
  layout('{host}/(?:journal|serial).log'),
];

/** The EKS and Rancher collectors name the node only in the archive's or the top folder's name. */
const NODE_IN_ROOT =
  /(?:^|\/)(?:eks_(i-[0-9a-f]{8,17})_|([^/]{1,253}?)-\d{4}-\d\d-\d\d_\d\d_\d\d_\d\d\/(?:k3s|rke2|journald|systemlogs)\/)/;
/** What people call the output of `kubectl logs --previous`. */
const PREVIOUS_RUN =
  /(?:^|[/._-])prev(?:ious)?(?:[._-]logs?)?\.(?:log|txt)$|\.(?:log|txt)[.-]prev(?:ious)?$|(?:^|\/)previous\/[^/]+$/;
const COMPRESSION_SUFFIX = /(?:\.(?:gz|zst|xz|bz2)){1,4}$/;
const ROTATION_SUFFIX = /(?<=\.(?:log|txt))[.-]\d[\d-]{0,20}(?:\.tmp)?$/;
const PROGRAM_NAMES: ReadonlyMap<string, string> = new Map([
  ['dmesg', 'kernel'],
  ['kern', 'kernel'],
  ['cri', 'containerd'],
]);

/** A member's path as it was on the disk that it came from: nested archives as folders, no rotation or compression. */
export function originalPathOf(path: string): string {
  return path.replace(/[!\\]/g, '/').replace(COMPRESSION_SUFFIX, '').replace(ROTATION_SUFFIX, '');
}

/** Each file's path is asked about several times in a row. */
let last = { original: '', placement: {} as PathPlacement };

/** What a member's path says of where its log ran. */
export function placementOf(path: string): PathPlacement {
  const original = originalPathOf(path);
  if (original !== last.original) last = { original, placement: placementByLayout(original) };
  return { ...last.placement };
}

function placementByLayout(original: string): PathPlacement {
  const placement: PathPlacement = {};
  for (const { pattern, landmark, mayHaveTwin } of LAYOUTS) {
    const groups = original.includes(landmark) && pattern.exec(original)?.groups;
    if (!groups) continue;
    for (const field of ['namespace', 'pod', 'container', 'node'] as const) {
      if (groups[field]) placement[field] = groups[field];
    }
    if (groups.program) placement.program = PROGRAM_NAMES.get(groups.program) ?? groups.program;
    if (groups.previous) placement.previous = true;
    if (groups.restart) placement.restart = Number(groups.restart);
    if (mayHaveTwin) placement.mayHaveTwin = true;
    break;
  }
  if (placement.container === undefined && PREVIOUS_RUN.test(original)) placement.previous = true;
  // A pod's log that was fetched through the API may be from any node.
  const root = original.includes('/podlogs/') && placement.restart === undefined ? null : NODE_IN_ROOT.exec(original);
  if (root) placement.node ??= root[1] ?? root[2];
  return placement;
}
