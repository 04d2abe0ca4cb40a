import test from 'ava';
import {UNKNOWN} from '../../../support/json.ts';
import {BundleApply} from '../apply.ts';
import {bundleOptions, definition, MemoryCluster, object} from '../memory-cluster.test-support.ts';
import {planObjects} from '../plan.ts';
import {Provenance} from '../provenance.ts';
import {newRecord} from '../record.ts';
import {refreshMembers} from '../refresh.ts';
import {wantedObjects} from '../wanted.ts';

const config = (data, name = 'settings', metadata = {}) => object('ConfigMap', name, {data}, metadata);
const pod = (container, spec = {}) =>
  object('Pod', 'web', {spec: {containers: [{name: 'web', image: 'web:1', ...container}], ...spec}});
const env = (value) => pod({env: [{name: 'TOKEN', value}]});
const rbac = (kind, rest) => object(kind, 'mailer', rest, {}, 'rbac.authorization.k8s.io/v1');
const labelled = (version, count) => Array.from({length: count}, (_, i) => config({}, `c${i}`, {labels: {version}}));
const chart = (files, given = [], plain) => ({provenance: new Provenance({files: [files], names: [], given, plain})});
const TEXT = {type: 'string'};

/** `from` is "files" or "inline". The hiding of a release is given for each side, as the chart changes. */
async function changes(before, after, {from = 'files', hiding = {}, next = hiding, meanwhile, hooks} = {}) {
  const optionsWith = (more) => bundleOptions({hiding: {values: [], paths: [], show: 'public', ...more}});
  const wanted = (manifests) =>
    wantedObjects(
      manifests.map((manifest) => ({manifest, place: () => '', isPublic: from === 'files'})),
      bundleOptions(),
    );
  const [cluster, first] = [new MemoryCluster(), newRecord()];
  const apply = new BundleApply(first, wanted(before), new Map(), optionsWith(hiding));
  await apply.check(cluster.session());
  await apply.write(cluster.session());
  meanwhile?.(cluster);
  const record = await refreshMembers(first, {...optionsWith({}), unfinished: false}, cluster.session());
  const prior = before.length ? {record, objects: {}} : undefined;
  const planned = await planObjects({all: wanted(after), prior, hooks}, optionsWith(next), cluster.session());
  return planned.changes.trimEnd().replaceAll('\n    ', ' | ');
}

const editedBy = (manager, data) => (cluster) => {
  const live = cluster.find('ConfigMap', 'settings');
  const fieldsV1 = {'f:data': Object.fromEntries(Object.keys(data).map((key) => [`f:${key}`, {}]))};
  Object.assign(live, {
    data: {...live.data, ...data},
    metadata: {...live.metadata, managedFields: [{manager, fieldsV1}]},
  });
};
const inline = {from: 'inline'};

for (const [title, before, after, how, expected] of [
  ['nothing', [config({a: 'x'})], [config({a: 'x'})], {}, ''],
  [
    'an image from anywhere',
    [pod({})],
    [pod({image: 'web:2'})],
    inline,
    '~ Pod/web | spec.containers[web].image: web:1 -> web:2',
  ],
  [
    'text of a file',
    [config({a: 'x', b: 'y'})],
    [config({a: 'z', c: ''})],
    {},
    '~ ConfigMap/settings | data.a: x -> z | data.b: - y | data.c: + ""',
  ],
  [
    'inline text',
    [env('one')],
    [env('two')],
    inline,
    '~ Pod/web | spec.containers[web].env[TOKEN].value: changes (hidden)',
  ],
  [
    'inline text, with all shown',
    [config({a: 'x'})],
    [config({a: 'y'})],
    {...inline, hiding: {show: 'all'}},
    '~ ConfigMap/settings | data.a: x -> y',
  ],
  [
    'with paths only',
    [pod({})],
    [pod({image: 'web:2'})],
    {hiding: {show: 'paths'}},
    '~ Pod/web | spec.containers[web].image: changes',
  ],
  [
    "a Secret's value, with all shown",
    [object('Secret', 'key', {stringData: {a: 'first-key'}}), config({a: 'x'})],
    [object('Secret', 'key', {stringData: {a: 'second-key'}}), config({a: 'is second-key'})],
    {hiding: {show: 'all'}},
    '~ ConfigMap/settings | data.a: x -> is (sensitive)\n~ Secret/key | data.a: changes (sensitive)',
  ],
  [
    'a line of a text',
    [config({a: 'x\nread\nz\n'})],
    [config({a: 'x\ndelete\nz\n'})],
    {},
    '~ ConfigMap/settings | data.a |   - read |   + delete',
  ],
  [
    'a line of inline text',
    [config({a: 'x\nread\n'})],
    [config({a: 'x\ndelete\n'})],
    inline,
    '~ ConfigMap/settings | data.a |   ~ 1 line (hidden)',
  ],
  [
    'a piece of a long line',
    [config({a: `${'x,'.repeat(200)}old,y`})],
    [config({a: `${'x,'.repeat(200)}new,y`})],
    {},
    '~ ConfigMap/settings | data.a |   - …old,… |   + …new,…',
  ],
  [
    'a control character',
    [config({a: 'x'})],
    [config({a: 'y\x1b[2K'})],
    {},
    '~ ConfigMap/settings | data.a: x -> y\\u{1b}[2K',
  ],
  [
    'an argument put first',
    [pod({args: ['a', 'b']})],
    [pod({args: ['c', 'a', 'b']})],
    {},
    '~ Pod/web | spec.containers[web].args: + c',
  ],
  [
    'another order',
    [pod({env: [{name: 'A'}, {name: 'B'}]})],
    [pod({env: [{name: 'B'}, {name: 'A'}]})],
    {},
    '~ Pod/web | spec.containers[web].env: new order [B, A]',
  ],
  [
    'an unknown value',
    [config({a: 'x'})],
    [config({a: UNKNOWN})],
    {},
    '~ ConfigMap/settings | data.a: x -> (known after apply)',
  ],
  [
    "the chart's text around a value, old and new",
    [config({a: 'level old\n--key=one\n'})],
    [config({a: 'level new\n--key=two\n'})],
    {...inline, hiding: chart('level old --key={{}}', ['one']), next: chart('level new --key={{}}', ['two'])},
    '~ ConfigMap/settings | data.a |   - level old |   - --key=(hidden) |   + level new |   + --key=(hidden)',
  ],
  [
    'a label and a key that are made of a sensitive value',
    [config({FIRST: ''}, 'settings', {labels: {key: 'FIRST'}})],
    [config({OTHER: ''}, 'settings', {labels: {key: 'OTHER'}})],
    {
      ...inline,
      hiding: chart(
        JSON.stringify(config({}, 'settings', {labels: {key: ''}})),
        ['first'],
        ['applyset kubernetes io part of'],
      ),
    },
    '~ ConfigMap/settings | metadata.labels.key: changes (sensitive) | data.(sensitive): - "" | data.(sensitive): + ""',
  ],
  [
    'a hand edit',
    [config({a: 'x'})],
    [config({a: 'x'})],
    {meanwhile: editedBy('kubectl-edit', {a: 'y'})},
    '~ ConfigMap/settings | data.a: (hidden) -> x (drift, by kubectl-edit)',
  ],
  [
    'a deleted object',
    [config({})],
    [config({})],
    {meanwhile: (cluster) => cluster.objects.clear()},
    '+ ConfigMap/settings (drift: it was deleted)',
  ],
  ['a label of many', labelled('1', 5), labelled('2', 5), {}, '~ the labels of 5 objects: version: 1 -> 2'],
  [
    'a change of several',
    ['a', 'b', 'c'].map((name) => config({k: 'x'}, name)),
    ['a', 'b', 'c'].map((name) => config({k: 'y'}, name)),
    {},
    '~ ConfigMap/a, ConfigMap/b, ConfigMap/c | data.k: x -> y',
  ],
  [
    'a definition',
    [definition({v1: {ttl: TEXT}})],
    [definition({v2: {retention: TEXT}, v1: {retention: TEXT}})],
    {},
    '~ CustomResourceDefinition/queues.example.com | gains the version v2 | v1: gains spec.retention, and loses spec.ttl, which no object has',
  ],
  ['a first install', [], [pod({securityContext: {privileged: true}})], {}, '+ Pod/web'],
  [
    'what comes and goes in an upgrade',
    [config({}), object('PersistentVolumeClaim', 'data')],
    [
      pod({securityContext: {privileged: true}}, {hostNetwork: true, volumes: [{name: 'root', hostPath: {path: '/'}}]}),
      rbac('ClusterRole', {rules: [{apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list']}]}),
      rbac('ClusterRoleBinding', {
        roleRef: {name: 'cluster-admin'},
        subjects: [{kind: 'ServiceAccount', namespace: 'mail', name: 'mailer'}],
      }),
    ],
    {...inline, hooks: ['pre-upgrade', 'post-upgrade'].map((event) => ({event, object: pod({})}))},
    [
      '+ ClusterRole/mailer: get, list on secrets',
      '+ ClusterRoleBinding/mailer: cluster-admin for ServiceAccount mail/mailer',
      '+ Pod/web: web:1; privileged; hostNetwork; hostPath /',
      '- ConfigMap/settings',
      '! PersistentVolumeClaim/data is left behind, since it may hold data',
      '> pre-upgrade and post-upgrade hook Pod/web: web:1',
    ].join('\n'),
  ],
])
  test(`the changes of ${title}`, async (t) => t.is(await changes(before, after, how), expected));
