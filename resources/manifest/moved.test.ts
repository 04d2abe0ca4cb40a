import test from 'ava';
import {provider} from '../../provider/main.ts';
import {toDynamic, toJson} from '../../provider/terraform/dynamic.ts';

const move = async (to, from, json) => (await provider.resources[to]!()).move!(from, 1, json);
const dynamic = (json) => ({...toDynamic(json)});
const yaml = (kind, metadata, rest = '') => `apiVersion: v1\nkind: ${kind}\nmetadata: ${metadata}\n${rest}`;
const named = (kind, metadata, rest) => ({apiVersion: 'v1', kind, metadata: {namespace: 'shop', ...metadata}, ...rest});

for (const [title, from, json, expected] of [
  [
    "kubectl_manifest's namespace overrides its text",
    'kubectl_manifest',
    {
      yaml_body: yaml('ConfigMap', '{name: a, namespace: other}', 'data: {b: c}'),
      override_namespace: 'shop',
      uid: 'one',
    },
    named('ConfigMap', {name: 'a'}, {data: {b: 'c'}}),
  ],
  [
    "kubectl_manifest's Secret leaves its values",
    'kubectl_manifest',
    {yaml_body: yaml('Secret', '{name: a}', 'stringData: {b: c}'), namespace: 'shop', uid: 'one'},
    named('Secret', {name: 'a'}),
  ],
  [
    'a typed resource leaves its defaults and what the server filled',
    'kubernetes_service',
    {
      metadata: [{name: 'a', namespace: 'shop', uid: 'one'}],
      spec: [{type: 'ClusterIP', cluster_ip: '127.96.0.5', port: [{port: 80, protocol: 'TCP'}]}],
    },
    named('Service', {name: 'a'}, {spec: {ports: [{port: 80}]}}),
  ],
  ...[
    ['a block with nothing but defaults is left out', {type: 'RollingUpdate', rolling_update: [{max_surge: '25%'}]}],
    ['a block with more than defaults stays', {type: 'Recreate'}, {strategy: {type: 'Recreate'}}],
  ].map(([title, strategy, spec]) => [
    title,
    'kubernetes_deployment_v1',
    {metadata: [{name: 'a', namespace: 'shop', uid: 'one'}], spec: [{paused: true, strategy: [strategy]}]},
    named('Deployment', {name: 'a'}, {apiVersion: 'apps/v1', spec: {paused: true, ...spec}}),
  ]),
  [
    'a generated name stays out of the manifest',
    'kubernetes_service_account_v1',
    {metadata: [{name: 'a-x', generate_name: 'a-', namespace: 'shop', uid: 'one'}]},
    named('ServiceAccount', {generateName: 'a-'}),
  ],
]) {
  test(title, async (t) => {
    const state = await move('kubernetes_manifest', from, json);
    t.deepEqual(toJson(state.manifest), expected);
    t.regex(state.tracking, /uid=one.*imported/);
  });
}

test('a manifest moves only to the type of its kind, in its cluster', async (t) => {
  const json = {object: dynamic(named('ConfigMap', {name: 'a'})), tracking: 'v=1&uid=one', cluster: 'eu'};
  const state = await move('kubernetes_config_map_v1', 'kubernetes_manifest', json);
  t.like(state, {cluster: 'eu', metadata: [{name: 'a', namespace: 'shop', uid: 'one'}]});
  await t.throwsAsync(move('kubernetes_secret_v1', 'kubernetes_manifest', json), {
    message: /holds ConfigMap "shop\/a"/,
  });
  await t.throwsAsync(move('kubernetes_config_map_v1', 'kubernetes_manifest', {...json, tracking: 'v=1&unseen=1'}), {
    message: /has not been read since its create/,
  });
  t.is(await move('kubernetes_manifest', 'kubernetes_labels', {}), undefined);
});
