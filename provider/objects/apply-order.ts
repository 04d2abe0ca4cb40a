// The order in which a set of objects is written and deleted.
import {groupBy} from '../support/group.ts';
import {textIn, type JsonObject} from '../support/json.ts';
import {builtInKind, groupOf} from './built-in.ts';

export const DEPENDS_ON = 'config.kubernetes.io/depends-on';

const STAGES = [
  'namespaces',
  'definitions',
  'accounts and classes',
  'configuration',
  'workloads',
  'admission',
  'custom objects',
] as const;
type Stage = (typeof STAGES)[number];

/** Definitions go before their operators, which may have to finalise the objects that others made of them. */
const DELETION: readonly Stage[] = [
  'custom objects',
  'definitions',
  'admission',
  'workloads',
  'configuration',
  'accounts and classes',
  'namespaces',
];

const WORKLOADS = /^(Deployment|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|CronJob|Pod)$/;
/** What others name or are held to: a token needs its account, a binding its role, and a claim its class and quota. */
const NAMED_BY_OTHERS = /^(ServiceAccount|(Cluster)?Role|\w+Class|PersistentVolume|ResourceQuota|LimitRange)$/;
const ADMISSION = /^(APIService|(Mutating|Validating)(WebhookConfiguration|AdmissionPolicy(Binding)?))$/;

function stageOf(object: JsonObject): Stage {
  const kind = builtInKind(object);
  if (!kind) return 'custom objects';
  if (kind === 'Namespace') return 'namespaces';
  if (kind === 'CustomResourceDefinition') return 'definitions';
  if (NAMED_BY_OTHERS.test(kind)) return 'accounts and classes';
  return WORKLOADS.test(kind) ? 'workloads' : ADMISSION.test(kind) ? 'admission' : 'configuration';
}

/** The namespace or the definition that an object cannot exist without. */
export function prerequisitesOf(object: JsonObject): string[] {
  const namespace = textIn(object, 'metadata', 'namespace');
  return [
    ...(namespace ? [`namespace ${namespace}`] : []),
    ...(builtInKind(object) ? [] : [`kind ${groupOf(object)}/${object.kind}`]),
  ];
}

/** For a Namespace or a definition, its name as `prerequisitesOf` gives it. */
export function asPrerequisite(object: JsonObject): string | undefined {
  if (builtInKind(object) === 'Namespace') return `namespace ${textIn(object, 'metadata', 'name')}`;
  if (builtInKind(object) !== 'CustomResourceDefinition') return undefined;
  return `kind ${textIn(object, 'spec', 'group')}/${textIn(object, 'spec', 'names', 'kind')}`;
}

export interface Ordered<T> {
  /** What goes together, first to last. */
  writes: T[][];
  deletions: T[][];
  /** What each names in its annotation. That must be ready before it is written. */
  dependencies: Map<T, T[]>;
  /** What could not be honoured. */
  faults: {item: T; fault: string}[];
}

/** Objects go by stage. One that depends on others goes after all stages of those, so that nothing they need is held back. */
export function applyOrder<T>(items: readonly T[], objectIn: (item: T) => JsonObject): Ordered<T> {
  const [named, prerequisites] = [new Map<string, T>(), new Map<string | undefined, T>()];
  for (const item of items) {
    const object = objectIn(item);
    const [name, namespace] = ['name', 'namespace'].map((key) => textIn(object, 'metadata', key));
    // The scope of a custom kind is not known here, so either form may name it.
    if (namespace) named.set(`${groupOf(object)}/namespaces/${namespace}/${object.kind}/${name}`, item);
    if (!namespace || !builtInKind(object)) named.set(`${groupOf(object)}/${object.kind}/${name}`, item);
    prerequisites.set(asPrerequisite(object), item);
  }

  const faults: Ordered<T>['faults'] = [];
  const dependencies = new Map<T, T[]>();
  for (const item of items) {
    const texts = textIn(objectIn(item), 'metadata', 'annotations', DEPENDS_ON)?.split(',') ?? [];
    const found = texts.flatMap((text) => {
      const other = named.get(text.trim());
      if (other === undefined) faults.push({item, fault: `names "${text.trim()}", which is not among the objects`});
      return other === undefined ? [] : [other];
    });
    if (found.length) dependencies.set(item, found);
  }

  const depths = new Map<T, number | 'open'>();
  function depthOf(item: T): number {
    const known = depths.get(item);
    if (known === 'open') faults.push({item, fault: 'leads back to this object'});
    if (known !== undefined) return known === 'open' ? 0 : known;
    depths.set(item, 'open');
    const needed = prerequisitesOf(objectIn(item)).flatMap((name) => prerequisites.get(name) ?? []);
    const depth = Math.max(0, ...needed.map(depthOf), ...(dependencies.get(item) ?? []).map((it) => depthOf(it) + 1));
    depths.set(item, depth);
    return depth;
  }

  function grouped(rankOf: (depth: number, stage: Stage) => number): T[][] {
    const groups = groupBy(items, (item) => rankOf(depthOf(item) * STAGES.length, stageOf(objectIn(item))));
    return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
  }

  return {
    writes: grouped((depth, stage) => depth + STAGES.indexOf(stage)),
    deletions: grouped((depth, stage) => DELETION.indexOf(stage) - depth),
    dependencies,
    faults,
  };
}
