// More objects wait for a namespace or a definition than Terraform has parallel slots.
import {scenario} from '../../harness/index.ts';
import {configMap, definition, manifest} from './manifests.ts';

const WAITING = 30;
const many = (make) => Array.from({length: WAITING}, (_, i) => make(`n${i}`));
const forEach = (objects, more = '') => `resource "kubernetes_manifest" "all" {
  for_each = { for m in jsondecode(${JSON.stringify(JSON.stringify(objects))}) : "\${m.kind}/\${m.metadata.name}" => m }
  manifest = each.value
  ${more}
}\n`;
const answeredEarly = (s) => s.tf.instances().filter(({attributes}) => String(attributes.tracking).includes('unseen'));

scenario('objects that fill every slot let their namespace and definition through', async (s) => {
  const [own, group] = [`${s.ns}-own`, `${s.ns}.example.com`];
  const spec = {type: 'object', properties: {depth: {type: 'integer', default: 3}}};
  // The pause puts both behind all that wait for them, which a for_each leaves to chance.
  const late = 'depends_on = [terraform_data.pause]';
  await s.applyOnly(
    'resource "terraform_data" "pause" {\nprovisioner "local-exec" { command = "sleep 3" }\n}\n' +
      manifest('namespace', {apiVersion: 'v1', kind: 'Namespace', metadata: {name: own}}, late) +
      manifest('definition', definition(group, spec, 'Cluster'), late) +
      forEach([
        ...many((name) => configMap(own, name, {name})),
        ...many((name) => ({apiVersion: `${group}/v1`, kind: 'Queue', metadata: {name}, spec: {}})),
      ]),
  );
  s.t.true(answeredEarly(s).length > 0);
  s.t.is((await s.kube.list(`${group}/v1/Queue`)).length, WAITING);
  for (const name of many(String)) s.t.deepEqual((await s.kube.get('ConfigMap', name, own)).data, {name});

  s.t.deepEqual((await s.apply()).actions, {});
  s.t.deepEqual(answeredEarly(s), []);
  for (const name of many(String))
    s.t.is(s.attributes(`kubernetes_manifest.all["Queue/${name}"]`).object.value.spec.depth, 3);
});

scenario('if the namespace never comes, each object fails, and none made by others is adopted', async (s) => {
  const absent = `${s.ns}-absent`;
  const objects = many((name) => configMap(absent, name, {owner: 'us'})).slice(0, 12);
  const errors = await s.fails('apply', forEach(objects, 'timeouts { create = "12s" }'), /next plan creates it anew/);
  for (const {metadata} of objects) s.t.true(errors.includes(`Cannot create ConfigMap "${absent}/${metadata.name}"`));

  const {name} = answeredEarly(s)[0].attributes.manifest.value.metadata;
  await s.kube.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: absent}});
  s.t.teardown(() => s.kube.delete('Namespace', absent));
  await s.kube.create(configMap(absent, name, {owner: 'them'}));
  s.t.deepEqual(Object.values(await s.plan()), Array(objects.length).fill('create'));
  s.t.deepEqual((await s.try('destroy', undefined, ['-refresh=false'])).errors, []);
  s.t.deepEqual((await s.kube.get('ConfigMap', name, absent)).data, {owner: 'them'});
});
