import {isDeepStrictEqual} from 'node:util';
import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {configMap, deployment, objectIn, podTemplate} from '../objects.ts';
import {FREE_FORM, installQueues, queue} from '../queues.ts';

const isBranch = (value) => typeof value === 'object' && value !== null;

/** The paths at which a plan changes a value or leaves it unknown. Items that merely move do not count. */
function changedPaths(before, after, unknown, path = '') {
  if (unknown === true) return [path];
  if (!isBranch(before) || !isBranch(after)) return (before ?? null) === (after ?? null) ? [] : [path];
  const keys = Object.keys({...before, ...after, ...unknown});
  const moved = (key) => Array.isArray(after) && before.some((item) => isDeepStrictEqual(item, after[key]));
  return keys
    .filter((key) => !moved(key) && !(Array.isArray(after) && key >= after.length))
    .flatMap((key) => changedPaths(before[key], after[key], unknown?.[key], path ? `${path}.${key}` : key));
}

/** Applies a saved plan, and returns where it changed the `object` of each manifest. */
async function applyPlanned(s, config) {
  s.t.deepEqual((await s.try('plan', config, ['-out=saved'])).errors, []);
  const changes = JSON.parse(await s.tf.must(['show', '-json', 'saved'])).resource_changes;
  await s.apply(undefined, ['saved']);
  return Object.fromEntries(
    changes
      .filter(({type}) => type === 'kubernetes_manifest')
      .map(({name, change}) => [
        name,
        changedPaths(change.before.object, change.after.object, change.after_unknown.object).sort(),
      ]),
  );
}

const configOf = (edits, step) =>
  Object.entries(edits)
    .map(([name, row]) => manifest(name, row[step](name), name.startsWith('argument') ? 'sensitive_fields = []' : ''))
    .join('');
const expectedOf = (edits) => Object.fromEntries(Object.entries(edits).map(([name, [, , ...paths]]) => [name, paths]));

const APP = 'spec.template.spec.containers.0';
const app = (s, container) =>
  deployment(s, {template: podTemplate('shop', {containers: [{name: 'app', image: 'app:1', ...container}]})});
const env = (...names) => ({env: names.map((name) => ({name, value: name.toLowerCase()}))});
const service = (s, spec) => objectIn(s, 'v1', 'Service', {spec});

/** What the next refresh would correct in `object` was planned or completed wrongly. */
async function expectObjectsToBeTrue(s) {
  const objects = () => s.tf.instances().map(({attributes}) => attributes.object?.value);
  const applied = objects();
  await s.applyOnly(undefined, ['-refresh-only']);
  s.t.deepEqual(
    changedPaths({...applied}, {...objects()}).filter((path) => !/annotations/.test(path)),
    [],
  );
}

scenario('object changes where keys and items come and go, and nowhere else', async (s) => {
  await installQueues(s, {plugin: FREE_FORM});
  const [web, metrics] = [
    {name: 'web', port: 80},
    {name: 'metrics', port: 9090},
  ];
  const edits = {
    keys: [configMap(s, {a: '1', b: '2'}), configMap(s, {b: '2', c: '3'}), 'data.a', 'data.c'],
    labels: [
      configMap(s, {a: '1'}, {labels: {team: 'web', tier: 'edge'}}),
      configMap(s, {a: '1'}, {labels: {team: 'web', zone: 'eu'}}),
      'metadata.labels.tier',
      'metadata.labels.zone',
    ],
    inserted: [app(s, env('A', 'C')), app(s, env('A', 'B', 'C')), `${APP}.env.1`],
    removed: [app(s, env('A', 'B', 'C')), app(s, env('B', 'C'))],
    arguments: [app(s, {args: ['-a', '-c']}), app(s, {args: ['-a', '-b', '-c']}), `${APP}.args.1`],
    omitted: [app(s, {args: ['-a'], ...env('A')}), app(s, {args: ['-b'], env: [{name: 'A', value: 'other'}]})],
    defaulted: [app(s, {imagePullPolicy: 'Always'}), app(s, {}), `${APP}.imagePullPolicy`],
    port: [service(s, {ports: [web]}), service(s, {ports: [metrics, web]}), 'spec.ports.0'],
    'free-form': [
      queue(s, {plugin: {codec: 'avro', retry: {limit: 3}}}),
      queue(s, {plugin: {codec: 'avro', batch: [1]}}),
      'spec.plugin.batch',
      'spec.plugin.retry',
    ],
  };
  await s.applyOnly(configOf(edits, 0));
  s.t.deepEqual(await applyPlanned(s, configOf(edits, 1)), expectedOf(edits));
  await expectObjectsToBeTrue(s);
});

scenario('an unknown value leaves the rest of object known, whatever it turns out to be', async (s) => {
  const later = (name) => `\${terraform_data.later.output.${name}}`;
  const ports = [{port: 80}];
  const edits = {
    value: [configMap(s, {a: '1', b: '2'}), configMap(s, {a: '1', b: later('text')}), 'data.b'],
    same: [app(s, env('A')), app(s, {...env('A'), image: later('image')}), `${APP}.image`],
    key: [configMap(s, {a: '1'}), configMap(s, {a: '1', b: later('text')}), 'data'],
    nothing: [configMap(s, {a: '1', b: '2'}), configMap(s, {a: '1', b: later('nothing')}), 'data.b'],
    map: [configMap(s, {a: '1'}), configMap(s, later('map')), 'data'],
    list: [app(s, env('A')), app(s, {env: later('env')}), `${APP}.env`],
    name: [app(s, env('A', 'B')), app(s, {env: [{name: later('text'), value: 'a'}, ...env('B').env]}), `${APP}.env`],
    omitted: [app(s, {args: ['-a', '-b']}), app(s, {args: ['-a', later('flag')]})],
    argument: [app(s, {args: ['-a', '-b']}), app(s, {args: ['-a', '-c', later('flag')]})],
    type: [service(s, {ports, type: 'ClusterIP'}), service(s, {ports, type: later('type')})],
  };
  await s.applyOnly(configOf(edits, 0));
  const input = {
    text: 'X',
    flag: '-b',
    image: 'app:1',
    nothing: null,
    map: {z: '9'},
    type: 'ClusterIP',
    ...env('B', 'A'),
  };
  const source = `resource "terraform_data" "later" {\ninput = ${JSON.stringify(input)}\n}\n`;
  const {argument, type, ...changed} = await applyPlanned(s, source + configOf(edits, 1));
  s.t.like(expectedOf(edits), changed);
  s.t.true(argument.length > 0 && argument.every((path) => path.startsWith(`${APP}.args`)));
  s.t.true(type.includes('spec.type') && !type.includes('spec.ports.0.port'));
  await expectObjectsToBeTrue(s);
});
