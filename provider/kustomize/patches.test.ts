import test from 'ava';
import {resolveTool} from '../../test-cluster/tools/index.ts';
import {SharedState} from '../engine/session/session.ts';
import {patched} from './patches.ts';

const container = (name, image) => ({name, image});
const deployment = (name, labels, ...containers) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: {name, labels},
  spec: {template: {spec: {containers}}},
});
const web = deployment('web', {tier: 'front'}, container('app', 'app:1'), container('proxy', 'proxy:1'));
const worker = deployment('web-worker', {tier: 'back'}, container('app', 'app:1'));
const settings = {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'web'}, data: {code: '01234', on: 'no'}};
const OBJECTS = [web, settings, worker];

const run = async (...patches) =>
  patched(OBJECTS, patches, {
    settings: {kustomizePath: await resolveTool('kustomize')},
    signal: new AbortController().signal,
    runState: new SharedState(),
  });
const paused = (object) => ({...object, spec: {...object.spec, paused: true}});
const PAUSE = 'spec: {paused: true}';

for (const [title, patches, expected] of [
  [
    'a name matches whole',
    [{target: {kind: 'Deployment', name: 'web'}, patch: PAUSE}],
    [paused(web), settings, worker],
  ],
  [
    'a name is a pattern',
    [{target: {group: 'apps', name: 'web.*'}, patch: PAUSE}],
    [paused(web), settings, paused(worker)],
  ],
  ['labels select', [{target: {labelSelector: 'tier=back'}, patch: PAUSE}], [web, settings, paused(worker)]],
  [
    'a merge goes by the names of containers',
    [{patch: JSON.stringify(deployment('web', undefined, container('app', 'app:2')))}],
    [deployment('web', {tier: 'front'}, container('app', 'app:2'), container('proxy', 'proxy:1')), settings, worker],
  ],
  [
    'a JSON patch leaves other texts as they are',
    [{target: {kind: 'ConfigMap'}, patch: '[{op: add, path: /data/new, value: "1.10"}]'}],
    [web, {...settings, data: {...settings.data, new: '1.10'}}, worker],
  ],
  ['a patch deletes', [{target: {name: 'web-worker'}, patch: '$patch: delete'}], [web, settings, undefined]],
  [
    'a later patch sees what an earlier one did',
    [
      {target: {name: 'web-worker'}, patch: 'metadata: {labels: {tier: slow}}'},
      {target: {labelSelector: 'tier=slow'}, patch: PAUSE},
    ],
    [web, settings, paused(deployment('web-worker', {tier: 'slow'}, container('app', 'app:1')))],
  ],
])
  test(title, async (t) => t.deepEqual(await run(...patches), expected));

for (const [title, patch, message] of [
  ['matches nothing', {target: {kind: 'Deployment', name: 'we'}, patch: PAUSE}, /matches no object: kind "Deployment"/],
  ['names no object', {patch: PAUSE}, /needs a target/],
  ['is no YAML', {target: {}, patch: 'a: [hunter2'}, /Invalid YAML/],
  ['is a text', {target: {}, patch: 'hunter2'}, /must be one map/],
  ['fails its test', {target: {kind: 'ConfigMap'}, patch: '[{op: test, path: /data/on, value: hunter2}]'}, /test/],
])
  test(`the error for a patch that ${title} names it, and quotes no value`, async (t) => {
    const error = await t.throwsAsync(run(patch), {message});
    t.deepEqual(error.path, ['patches', 0]);
    t.notRegex(error.message, /hunter2/);
  });

test('an object that kustomize would leave out is patched like any other, and displaces none', async (t) => {
  const local = {...settings, metadata: {name: 'local', annotations: {'config.kubernetes.io/local-config': 'true'}}};
  const patches = [
    {target: {kind: 'ConfigMap'}, patch: 'immutable: true'},
    {target: {name: 'web-worker'}, patch: '$patch: delete'},
  ];
  const session = {
    settings: {kustomizePath: await resolveTool('kustomize')},
    signal: new AbortController().signal,
    runState: new SharedState(),
  };
  t.deepEqual(await patched([local, web, worker, settings], patches, session), [
    {...local, immutable: true},
    web,
    undefined,
    {...settings, immutable: true},
  ]);
});
