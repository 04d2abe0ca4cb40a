import test from 'ava';
import {isPartOfSet} from './set-marks.ts';

const by = (manager: string) => ({managedFields: [{manager}]});
const HELM = {labels: {'app.kubernetes.io/managed-by': 'Helm'}};
const HOOK = {annotations: {'helm.sh/hook': 'pre-install'}};
const MEMBER = {labels: {'applyset.kubernetes.io/part-of': 'applyset-a-v1'}};
const tooled = (tool: string) => ({name: 'bowline-bundle-a', annotations: {'applyset.kubernetes.io/tooling': tool}});

for (const [title, object, expected] of [
  ["a release's object", {metadata: {...HELM, annotations: {'meta.helm.sh/release-name': 'shop'}}}, true],
  ['what helm template printed', {metadata: HELM}, false],
  ['a hook that helm ran', {metadata: {...HOOK, ...by('terraform-provider-helm_v2.17.0_x5')}}, true],
  ['a hook that kubectl applied', {metadata: {...HOOK, ...by('kubectl')}}, false],
  ["a release's record", {metadata: {}, type: 'helm.sh/release.v1'}, true],
  ["a bundle's object", {metadata: {...MEMBER, ...by('bowline-bundle')}}, true],
  ["an object of kubectl's ApplySet", {metadata: {...MEMBER, ...by('kubectl')}}, false],
  ["a bundle's inventory", {metadata: tooled('bowline/v1')}, true],
  ["another tool's inventory", {metadata: tooled('kubectl/v1.34')}, false],
] as const)
  test(`${title} is ${expected ? '' : 'no '}part of a set`, (t) =>
    void t.is(isPartOfSet(JSON.parse(JSON.stringify(object))), expected));
