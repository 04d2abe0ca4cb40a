// Creates that are reported as done while they still wait for their namespace.
import {eventually, scenario} from '../../harness/index.ts';
import {configMap} from '../objects.ts';
import {uidsOf} from '../twins.ts';

const EARLY = /reported as created while they still waited/;
const KEYS = Array.from({length: 20}, (_, i) => `n${i}`);

/** One resource each, since what depends on a for_each waits for all of its instances. */
const crowd = (s, namespace, more = '', suffix = '') =>
  KEYS.map(
    (key) =>
      `resource "kubernetes_manifest" "${key}" {\nmanifest = ${JSON.stringify(configMap(s, {key}, {namespace})(key + suffix))}\n${more}\n}\n`,
  ).join('');

const target = (key, namespace) =>
  `depends_on = [kubernetes_manifest.${key}]\nmetadata {\nname = "${key}"\nnamespace = "${namespace}"\n}`;

const KEEP_FIRST = 'lifecycle { create_before_destroy = true }';
const IMPATIENT = 'timeouts { create = "12s" }';

/** Starts an apply, and resolves once its output passes a check. */
async function applyUntil(s, config, check) {
  s.tf.write('main.tf', config);
  let output = '';
  const applying = s.tf.command('apply', [], (child) => child.stdout.on('data', (text) => (output += text)));
  await eventually('the apply to get that far', async () => check(output));
  return {applying};
}

async function makeNamespace(s, name) {
  await s.kube.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name}});
  s.t.teardown(() => s.kube.delete('Namespace', name));
}

scenario('what depends on an unfinished create waits for it, and the run warns once', async (s) => {
  const late = `${s.ns}-late`;
  const dependents = KEYS.map(
    (key) => `
      resource "kubernetes_config_map_v1_data" "${key}" {\n${target(key, late)}\ndata = { added = "yes" }\n}
      data "kubernetes_config_map_v1" "${key}" {\n${target(key, late)}\n}
      output "${key}" { value = data.kubernetes_config_map_v1.${key}.data.key }\n`,
  );
  const {applying} = await applyUntil(s, crowd(s, late) + dependents.join(''), (output) =>
    output.includes('Creation complete'),
  );
  await makeNamespace(s, late);
  const {errors, warnings} = await applying;
  s.t.deepEqual([errors, warnings.map((text) => EARLY.test(text))], [[], [true]]);
  s.t.regex(warnings[0], /kubernetes_bundle/);
  s.t.deepEqual(s.tf.outputs(), Object.fromEntries(KEYS.map((key) => [key, key])));
  for (const key of KEYS) s.t.deepEqual((await s.kube.get('ConfigMap', key, late)).data, {key, added: 'yes'});
  await s.expectNoChanges();
});

scenario('a crowded for_each applies together with a dozen unrelated deletes of its own kind', async (s) => {
  const late = `${s.ns}-late`;
  await s.applyOnly(`
      resource "kubernetes_config_map_v1" "old" {\ncount = 12\n${s.meta('old-${count.index}', 'labels = { age = "old" }')}\n${KEEP_FIRST}\n}
      resource "terraform_data" "gate" { triggers_replace = length(kubernetes_config_map_v1.old) }`);
  s.t.teardown(() => s.kube.delete('Namespace', late));

  // The gate queues the deletes behind the crowd, and a second one queues the namespace behind those.
  const config = `
      resource "terraform_data" "gate" {
        provisioner "local-exec" { command = "until [ -e open ] || [ ! -e main.tf ]; do sleep 0.1; done" }
      }
      resource "terraform_data" "second" { depends_on = [terraform_data.gate] }
      resource "kubernetes_namespace_v1" "late" {\ndepends_on = [terraform_data.second]\nmetadata { name = "${late}" }\n}
      resource "kubernetes_manifest" "crowd" {
        for_each = toset([for i in range(15) : "n\${i}"])
        manifest = ${JSON.stringify(configMap(s, {a: '1'}, {namespace: late})('${each.key}'))}
      }`;
  const {applying} = await applyUntil(s, config, (output) => output.split(']: Creating...').length > 9);
  s.tf.write('open', '');
  const {errors, warnings} = await applying;
  s.t.deepEqual([errors, warnings.map((text) => EARLY.test(text))], [[], [true]]);
  s.t.deepEqual(await s.kube.list('ConfigMap', 'age=old'), []);
  await s.expectNoChanges();
  // A namespace takes long to go, so the teardown deletes it without waiting.
  await s.tf.must(['state', 'rm', 'kubernetes_namespace_v1.late']);
});

scenario('an object is not deleted while its successor, under another name, may still fail', async (s) => {
  await s.applyOnly(crowd(s, s.ns, KEEP_FIRST));
  const before = await uidsOf(s, 'ConfigMap');
  const moved = crowd(s, `${s.ns}-never`, `${KEEP_FIRST}\n${IMPATIENT}`, '-next');
  await s.fails('apply', moved, /so it changed nothing/);
  s.t.like(await uidsOf(s, 'ConfigMap'), before);
});

scenario("a create that fails late taints nothing, and another's object is not taken for it", async (s) => {
  const late = `${s.ns}-late`;
  await s.fails('apply', crowd(s, late, IMPATIENT), /next plan creates it anew/);
  s.t.true(s.tf.instances().length > 0);
  s.t.notRegex(s.tf.read('terraform.tfstate'), /tainted/);

  // Under our own manager's name, as another configuration would write them.
  await makeNamespace(s, late);
  for (const key of KEYS) await s.kube.create(configMap(s, {key}, {namespace: late})(key), 'Terraform');
  s.t.deepEqual(Object.values(await s.plan()), Array(KEYS.length).fill('create'));
  s.t.deepEqual((await s.try('destroy', undefined, ['-refresh=false'])).errors, []);
  for (const key of KEYS) s.t.deepEqual((await s.kube.get('ConfigMap', key, late)).data, {key});
});
