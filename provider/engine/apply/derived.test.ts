import test from 'ava';
import {fieldFactsFor} from '../../../resources/kinds.ts';
import {derivedFields, withoutOtherArms} from './derived.ts';

const API = {
  Deployment: 'apps/v1',
  DaemonSet: 'apps/v1',
  CronJob: 'batch/v1',
  Service: 'v1',
  Pod: 'v1',
  Queue: 'example.com/v1',
};
const object = (kind, spec) => ({apiVersion: API[kind], kind, spec});
const factsOf = async (kind) => (await fieldFactsFor(object(kind, {}))) ?? [];
const recreate = {strategy: {type: 'Recreate'}};
const inJob = (spec) => ({jobTemplate: {spec: {template: {spec}}}});

for (const [title, kind, before, after, expected, sent = after] of [
  ['the pace of a rollout that there no longer is', 'Deployment', {}, recreate, ['strategy.rollingUpdate']],
  ['nothing for a strategy that returns to its default', 'Deployment', recreate, {}, []],
  [
    "nothing where the write repeats another's type",
    'Deployment',
    recreate,
    recreate,
    [],
    {strategy: {type: 'RollingUpdate'}},
  ],
  [
    'a pace that the server only filled',
    'DaemonSet',
    {},
    {updateStrategy: {type: 'OnDelete'}},
    ['updateStrategy.rollingUpdate'],
  ],
  ['nothing that the manifest names', 'DaemonSet', {}, {updateStrategy: {type: 'OnDelete', rollingUpdate: {}}}, []],
  ['what a dropped type had the server fill', 'Service', {type: 'LoadBalancer'}, {}, ['allocateLoadBalancerNodePorts']],
  ['nothing for a type that no manifest names', 'Service', {}, {clusterIP: 'None'}, []],
  ['both names of a dropped account', 'Pod', {serviceAccount: 'a'}, {}, ['serviceAccount', 'serviceAccountName']],
  [
    'those of an account in a template',
    'CronJob',
    inJob({serviceAccountName: 'a'}),
    inJob({}),
    ['serviceAccount', 'serviceAccountName'].map((name) => `jobTemplate.spec.template.spec.${name}`),
  ],
  ['nothing for an account under its other name', 'Pod', {serviceAccount: 'a'}, {serviceAccountName: 'a'}, []],
  [
    'nothing for an account that the write has to repeat',
    'Pod',
    {serviceAccountName: 'default'},
    {},
    [],
    {serviceAccountName: 'default'},
  ],
  ['nothing of a custom object', 'Queue', {}, recreate, []],
]) {
  test(`an edit takes along ${title}`, async (t) => {
    const write = {before: object(kind, before), after: object(kind, after), sent: object(kind, sent)};
    t.deepEqual(
      derivedFields(await factsOf(kind), write).map((path) => path.slice(1).join('.')),
      expected,
    );
  });
}

test("of a union, only the manifest's arm stays, and others' items stay whole", async (t) => {
  const [ours, theirs] = [
    {name: 'v', configMap: {name: 'c'}},
    {name: 'w', emptyDir: {}},
  ];
  const container = (variable) => [{name: 'web', env: [{name: 'A', ...variable}], resources: {limits: {cpu: '1'}}}];
  const after = object('Pod', {volumes: [ours], containers: [{name: 'web', env: [{name: 'A', value: '1'}]}]});
  const merged = object('Pod', {
    volumes: [theirs, {...ours, emptyDir: {}}],
    containers: container({value: '1', valueFrom: {}}),
  });
  t.deepEqual(withoutOtherArms(await factsOf('Pod'), merged, after).spec, {
    volumes: [theirs, ours],
    containers: container({value: '1'}),
  });
});
