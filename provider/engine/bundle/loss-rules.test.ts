import test from 'ava';
import {fateOf, partitionLeaving} from './loss-rules.ts';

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

const claim = object('PersistentVolumeClaim');
const custom = object('Database', {}, {}, 'example.com/v1');
const keptClaim = object('PersistentVolumeClaim', {}, {annotations: {'helm.sh/resource-policy': 'keep'}});
const holds = 'it holds Queue "team/mail"';

// The verdict without prune_data, and with it.
for (const [occasion, title, member, verdicts] of [
  ['replace', 'a Job', {object: object('Job', {}, {}, 'batch/v1')}, 'goes, goes'],
  ['replace', 'a set that retains its claims', {object: statefulSet('Retain')}, 'goes, goes'],
  ['replace', 'a set that deletes its claims', {object: statefulSet('Delete')}, 'needs prune_data, goes'],
  ['replace', 'a claim', {object: claim}, 'needs prune_data, goes'],
  ['replace', 'a custom object', {object: custom}, 'needs prune_data, goes'],
  ['replace', 'a claim that is marked', {object: keptClaim}, 'stays, stays'],
  ['replace', 'an object that was marked by hand', {object: object('Secret'), keptBy: 'a mark'}, 'stays, stays'],
  ['unwarned', 'a ConfigMap', {object: object('ConfigMap')}, 'goes, goes'],
  ['unwarned', 'a claim', {object: claim}, 'stays, stays'],
  ['unwarned', 'a custom object', {object: custom}, 'stays, stays'],
  ['unwarned', 'a definition', {object: definition}, 'stays, stays'],
  ['destroy', "a definition with others' objects", {object: definition, holds}, 'needs prune_data, goes'],
  ['destroy', 'a definition of crds/', {object: definition, spared: 'it is in crds/'}, 'stays, stays'],
  ['prune', 'what has become a hook', {object: object('Secret'), spared: 'it is a hook'}, 'stays, stays'],
  ['narrow', 'a marked definition that is unused', {object: definition, keptBy: 'a mark'}, 'goes, goes'],
  ['narrow', 'a definition in use', {object: definition, holds}, 'needs prune_data, goes'],
  ['narrow', 'one of crds/ in use', {object: definition, holds, spared: 'it is in crds/'}, 'stays, stays'],
])
  test(`${occasion}: ${title}`, (t) =>
    t.is([false, true].map((pruneData) => fateOf(member, occasion, {pruneData}).verdict).join(', '), verdicts));
