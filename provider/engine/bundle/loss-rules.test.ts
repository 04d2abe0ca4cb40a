import test from 'ava';
import {partitionLeaving} from './loss-rules.ts';

const object = (kind, rest = {}, metadata = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: {name: 'it', ...metadata},
  ...rest,
});
const annotated = (key, value) => object('ConfigMap', {}, {annotations: {[key]: value}});
const statefulSet = (whenDeleted) =>
  object(
    'StatefulSet',
    {spec: {volumeClaimTemplates: [{}], persistentVolumeClaimRetentionPolicy: {whenDeleted}}},
    {},
    'apps/v1',
  );
const definition = object(
  'CustomResourceDefinition',
  {spec: {group: 'example.com', names: {kind: 'Queue'}}},
  {},
  'apiextensions.k8s.io/v1',
);
const keptInIt = object('Secret', {}, {namespace: 'it', annotations: {'helm.sh/resource-policy': 'keep'}});

// What becomes of the first object in a prune, in one with prune_data, and in a destroy.
for (const [title, leaving, staying, fates] of [
  ['a ConfigMap', [object('ConfigMap')], [], 'goes goes goes'],
  ['a custom object', [object('Namespace', {}, {}, 'example.com/v1')], [], 'goes goes goes'],
  ['a claim', [object('PersistentVolumeClaim')], [], 'stays goes goes'],
  ['a volume', [object('PersistentVolume')], [], 'stays goes goes'],
  ['a Namespace', [object('Namespace')], [], 'stays goes goes'],
  ['the Namespace kube-system', [object('Namespace', {}, {name: 'kube-system'})], [], 'stays stays stays'],
  ['a definition', [definition], [], 'stays goes goes'],
  ['a set that retains its claims', [statefulSet('Retain')], [], 'goes goes goes'],
  ['a set that deletes its claims', [statefulSet('Delete')], [], 'stays goes goes'],
  ["the inventory's Namespace", [object('Namespace', {}, {name: 'home'})], [], 'stays stays goes'],
  ['a Namespace in use', [object('Namespace')], [object('Secret', {}, {namespace: 'it'})], 'stays stays stays'],
  ['the Namespace of a kept object', [object('Namespace'), keptInIt], [], 'stays stays stays'],
  ['a definition in use', [definition], [object('Queue', {}, {}, 'example.com/v2')], 'stays stays stays'],
  ["Helm's mark", [annotated('helm.sh/resource-policy', 'keep')], [], 'stays stays stays'],
  [
    "Flux's label",
    [object('Secret', {}, {labels: {'kustomize.toolkit.fluxcd.io/prune': 'disabled'}})],
    [],
    'stays stays stays',
  ],
  ["cli-utils' mark", [annotated('cli-utils.sigs.k8s.io/on-remove', 'keep')], [], 'stays stays stays'],
  [
    "Argo CD's mark",
    [annotated('argocd.argoproj.io/sync-options', 'Replace=true, Prune=false')],
    [],
    'stays stays stays',
  ],
  ['another option of Argo CD', [annotated('argocd.argoproj.io/sync-options', 'Validate=false')], [], 'goes goes goes'],
])
  test(`the fate of ${title}`, (t) => {
    const items = leaving.map((it) => ({object: it}));
    const fate = (occasion, pruneData) =>
      partitionLeaving(items, staying, occasion, {namespace: 'home', pruneData}).deleted.includes(items[0])
        ? 'goes'
        : 'stays';
    t.is([fate('prune', false), fate('prune', true), fate('destroy', false)].join(' '), fates);
  });
