import type {V1Container, V1Pod} from '@kubernetes/client-node';

export type SourceKind = 'ConfigMap' | 'Secret';

/** The keys of a ConfigMap or Secret in the pod's namespace, or nothing if there is no such object. */
export type KeysOf = (kind: SourceKind, name: string) => Promise<string[] | undefined>;

/** Why a pod cannot start yet. */
export interface Blockers {
  /** A volume that cannot be mounted blocks every container. */
  volume?: string;
  /** An environment that cannot be built blocks its container, by name. */
  environment: Map<string, string>;
}

interface Reference {
  kind: SourceKind;
  name?: string;
  optional?: boolean;
  key?: string;
  items?: {key: string}[];
}

const reference = (kind: SourceKind, source: Omit<Reference, 'kind'> | undefined): Reference[] =>
  source ? [{...source, kind}] : [];

const environmentReferences = ({env = [], envFrom = []}: V1Container): Reference[] => [
  ...envFrom.flatMap((from) => [...reference('ConfigMap', from.configMapRef), ...reference('Secret', from.secretRef)]),
  ...env.flatMap(({valueFrom}) => [
    ...reference('ConfigMap', valueFrom?.configMapKeyRef),
    ...reference('Secret', valueFrom?.secretKeyRef),
  ]),
];

export async function findBlockers(pod: V1Pod, keysOf: KeysOf): Promise<Blockers> {
  async function firstProblem(references: Reference[]): Promise<string | undefined> {
    for (const {kind, name = '', optional, key, items = []} of references) {
      // Every pod mounts the root certificate, which a controller keeps there: looking would cost a request a pod.
      if (optional || (kind === 'ConfigMap' && name === 'kube-root-ca.crt')) continue;
      const keys = await keysOf(kind, name);
      if (!keys) return `${kind.toLowerCase()} "${name}" not found`;
      const absent = [key, ...items.map((item) => item.key)].find((wanted) => wanted && !keys.includes(wanted));
      if (absent) return `couldn't find key ${absent} in ${kind} ${pod.metadata?.namespace}/${name}`;
    }
    return undefined;
  }

  const {volumes = [], initContainers = [], containers = []} = pod.spec ?? {};
  const all = [...initContainers, ...containers];
  const mounted = new Set(all.flatMap(({volumeMounts = []}) => volumeMounts.map((mount) => mount.name)));
  const blockers: Blockers = {environment: new Map()};
  // A kubelet sets up only the volumes that some container mounts.
  for (const {name, configMap, secret, projected} of volumes.filter((volume) => mounted.has(volume.name))) {
    const sources = [
      {configMap, secret: secret && {...secret, name: secret.secretName}},
      ...(projected?.sources ?? []),
    ];
    const problem = await firstProblem(
      sources.flatMap((source) => [...reference('ConfigMap', source.configMap), ...reference('Secret', source.secret)]),
    );
    if (problem) return {...blockers, volume: `MountVolume.SetUp failed for volume "${name}" : ${problem}`};
  }
  for (const container of all) {
    const problem = await firstProblem(environmentReferences(container));
    if (problem) blockers.environment.set(container.name, problem);
  }
  return blockers;
}
