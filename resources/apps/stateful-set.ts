import type * as k8s from '@kubernetes/client-node';
import {
  amend,
  block,
  blocks,
  dig,
  equivalent,
  expand,
  hasUnknown,
  int,
  blockAt,
  sameValue,
  UNKNOWN,
  itemsOf,
  namespaced,
  objectOf,
  oneOf,
  parseQuantity,
  resource,
  rules,
  shape,
  string,
  textAt,
  valueAt,
  within,
  type Behaviour,
  type Json,
  type JsonObject,
  type State,
} from '../../provider/schema/index.ts';
import {claimSpec} from '../shared/claim-spec.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {podTemplate, workloadState} from '../shared/pod/template.ts';
import {statefulSetReady} from '../../provider/objects/readiness.ts';
import {checkSelectsOwnPods} from '../shared/selectors.ts';
import {awaitsRollout, maxUnavailable, minReadySeconds, podSelector, replicas} from '../shared/workload.ts';

const rollingUpdate = shape<k8s.V1RollingUpdateStatefulSetStrategy>({
  partition: int('Only pods from this ordinal up are updated.', rules.nonNegative).default(0),
  maxUnavailable: maxUnavailable.serverDefault().newer(),
});

const updateStrategy = shape<k8s.V1StatefulSetUpdateStrategy>({
  type: oneOf(
    'Whether the controller replaces old pods, or waits for them to be deleted.',
    'RollingUpdate',
    'OnDelete',
  ).default('RollingUpdate'),
  rollingUpdate: block('Which pods a rolling update reaches.', rollingUpdate)
    .unbounded()
    .serverDefault()
    .onlyWhen('type', 'RollingUpdate'),
});

const fate = (doc: string) => oneOf(doc, 'Retain', 'Delete').default('Retain');

const retention = shape<k8s.V1StatefulSetPersistentVolumeClaimRetentionPolicy>({
  whenDeleted: fate('What happens to the claims when the set is deleted.'),
  whenScaled: fate('What happens to the claims of pods that a scale-down removes.'),
});

const ordinals = shape<k8s.V1StatefulSetOrdinals>({start: int("The first pod's number.", rules.nonNegative)});

const claimTemplate = shape<Pick<k8s.V1PersistentVolumeClaim, 'metadata' | 'spec'>>({
  metadata: within({
    name: (field) => field.updatable(),
    generateName: (field) => field.updatable(),
    namespace: (field) => field.updatable(),
    ownerReferences: undefined,
  })(namespacedMetadata()),
  spec: block(
    'What each claim asks for.',
    amend(claimSpec, {storageClassName: (field) => field.with({sticky: false, lingers: true})}),
  ).required(),
});

const claimTemplates = blocks(
  'Claims of which each pod gets its own. Only a size can change, and only upwards: the claims are then resized.',
  claimTemplate,
).named('volume_claim_template');

const spec = shape<k8s.V1StatefulSetSpec>(
  {
    replicas,
    selector: podSelector.required(),
    template: podTemplate,
    serviceName: string('The headless Service that gives the pods their DNS names.').required().immutable(),
    volumeClaimTemplates: claimTemplates,
    persistentVolumeClaimRetentionPolicy: block('When the claims are deleted.', retention).unbounded().lingers(),
    podManagementPolicy: oneOf('Whether pods start and stop in order or at once.', 'OrderedReady', 'Parallel')
      .serverDefault()
      .immutable(),
    // Left out of state unless configured, as the incumbent leaves it.
    updateStrategy: block('How pods are replaced.', updateStrategy).unbounded().emptyIsAbsent(),
    // The incumbent creates a set with 0 here, where the server would pick 10.
    revisionHistoryLimit: int('How many old revisions are kept for a rollback.', rules.nonNegative)
      .default(0)
      .keepsZero()
      .serverDefault()
      .immutable(),
    minReadySeconds,
    ordinals: block('How the pods are numbered.', ordinals).emptyIsAbsent().newer(),
  },
  {check: checkSelectsOwnPods},
);

export const sizeOf = (claim: Json | undefined): bigint =>
  parseQuantity(String(dig(claim, 'spec', 'resources', 'requests', 'storage'))) ?? 0n;

function withSize(claim: JsonObject, storage: Json | undefined): JsonObject {
  const resources = objectOf(dig(claim, 'spec', 'resources'));
  return {
    ...claim,
    spec: {...objectOf(claim.spec), resources: {...resources, requests: {...objectOf(resources.requests), storage}}},
  };
}

/** Why a change of the claim templates cannot reach the claims that exist, if so. */
function obstacle(before: State[], after: State[]): string | undefined {
  if (before.length !== after.length) return 'adds or removes a claim template';
  for (const [i, planned] of after.entries()) {
    const [old, next] = [expand(claimTemplate, before[i] ?? {}), expand(claimTemplate, planned)];
    const name = textAt(before[i], 'metadata', 'name');
    if (sizeOf(next) < sizeOf(old)) return `shrinks the claim template "${name}"`;
    const resized = withSize(old, dig(next, 'spec', 'resources', 'requests', 'storage'));
    if (!equivalent(claimTemplates.traits, [resized], [next]))
      return `changes more than the size of the claim template "${name}"`;
  }
  return undefined;
}

const planClaimTemplates: Behaviour['adjustPlan'] = (planned, {prior, config, replaces}, report) => {
  const templates = (state: State | null) => valueAt(state, 'spec', 'volume_claim_template');
  if (!prior || sameValue(templates(prior), templates(planned)) || replaces()) return planned;
  const found = hasUnknown(templates(config))
    ? undefined
    : obstacle(itemsOf(templates(prior)), itemsOf(templates(planned)));
  if (found) {
    report.error(
      'This change of a claim template cannot take effect',
      `The configuration ${found}. Kubernetes cannot change that in a StatefulSet that exists, nor in its claims. ` +
        'Rename the set to start afresh, or delete it with "kubectl delete statefulset --cascade=orphan" and apply again, ' +
        'which keeps its pods and claims as they are.',
      ['spec', 0, 'volume_claim_template'],
    );
  }
  // A larger size re-creates the set around its pods.
  return {...planned, metadata: [{...blockAt(planned, 'metadata'), uid: UNKNOWN}]};
};

export default resource<k8s.V1StatefulSet>({
  doc: 'A StatefulSet: pods with stable names and storage of their own.',
  api: namespaced('apps/v1', 'StatefulSet', 'statefulsets'),
  ...workloadState,
  ...awaitsRollout(statefulSetReady),
  timeouts: {create: 10, update: 10, delete: 10, read: 10},
  fields: {
    metadata: namespacedMetadata(),
    spec: block('The pods, their storage and how they are replaced.', spec).required(),
  },
  adjustPlan: planClaimTemplates,
});
