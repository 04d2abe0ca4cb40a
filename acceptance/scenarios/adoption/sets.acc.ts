import {scenario, type Scenario} from '../../harness/index.ts';
import {ADDRESS, configMap, release, setUp, statuses} from '../helm/support.ts';
import {bowline, succeeding} from './support.ts';

const CHART = {
  'templates/a.yaml': configMap('about', '{mode: "{{ .Values.mode }}", size: "{{ .Values.size }}"}'),
  'templates/hook.yaml': configMap('hook', '{}', '{helm.sh/hook: pre-install}'),
};
const INPUT = 'manifests = [{apiVersion = "v1", kind = "ConfigMap", metadata = {name = "member"}}]';

/** A release that helm made, a bundle that no state has, and one loose object. */
async function fill(s: Scenario) {
  const {helm} = await setUp(s, CHART, '3');
  await helm('install', 'shop', './chart', '--set=mode=hunter-two,size=1');
  await helm('upgrade', 'shop', './chart', '--set=mode=hunter-two,size=12345678');
  await s.kube.create({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'loose'}});
  await s.applyOnly(`resource "kubernetes_bundle" "a" {\nname = "vendor"\nnamespace = "${s.ns}"\n${INPUT}\n}`);
  for (const file of ['main.tf', 'terraform.tfstate']) s.tf.remove(file);
}

async function adopts(s: Scenario, generated: string, also: string[] = []) {
  s.t.notRegex(generated, /hunter/);
  await s.fails('plan', generated, /The bundle has no input/);
  const completed = generated
    .replace(/(chart += )"shop"/, '$1"./chart"')
    .replace(/^ *manifests += null.*\n/m, '')
    .replace(/^resource "kubernetes_bundle".*\n/m, `$&${INPUT}\n`);
  s.t.notRegex((await s.applyOnly(completed)).stdout, /hunter/);
  const types = ['bundle', 'config_map_v1', 'helm_release', ...also].map((type) => `kubernetes_${type}`);
  s.t.deepEqual(
    s.tf
      .instances()
      .map(({type}) => type)
      .sort(),
    types,
  );
  s.t.deepEqual(
    [(await s.kube.get('ConfigMap', 'about')).data, await statuses(s)],
    [{mode: 'hunter-two', size: '12345678'}, ['superseded', 'deployed']],
  );
  s.tf.remove('terraform.tfstate');
}

scenario('bowline import offers a release and a bundle, and none of their objects', async (s) => {
  await fill(s);
  const generated = await succeeding(bowline(['import', '-n', s.ns, '--kubeconfig', s.tf.kubeconfig]));
  s.t.regex(generated, /^# Helm does not record where a chart came from/m);
  await adopts(s, generated, ['namespace_v1']);
});

scenario('terraform query does the same', {cli: 'terraform'}, async (s) => {
  await fill(s);
  const list = (type: string) =>
    `list "kubernetes_${type}" "all" {\nprovider = kubernetes\nconfig { namespace = "${s.ns}" }\n}\n`;
  s.tf.write('all.tfquery.hcl', ['helm_release', 'bundle', 'config_map_v1', 'secret_v1'].map(list).join(''));
  s.t.regex(await s.tf.must(['query', '-no-color', '-generate-config-out=generated.tf']), /Helm does not record where/);
  const generated = s.tf.read('generated.tf');
  s.tf.remove('generated.tf');
  await adopts(s, generated);
});

scenario('the plan of a new release names one that is running, unless it replaces that one', async (s) => {
  const {helm} = await setUp(s, CHART, '3');
  await helm('install', 'shop', './chart');
  const {warnings} = await s.try('plan', release(s));
  s.t.regex(warnings.join(), new RegExp(`"${s.ns}/shop" is already running[^]*moved \\{\\n +from = helm_release\\.`));
  await s.applyOnly(`${release(s)}import {\nto = ${ADDRESS}\nid = "${s.ns}/shop"\n}`);
  const replacing = await s.try('plan', undefined, [`-replace=${ADDRESS}`]);
  s.t.deepEqual(replacing.actions, {[ADDRESS]: 'replace'});
  s.t.notRegex(replacing.warnings.join(), /already running/);
});
