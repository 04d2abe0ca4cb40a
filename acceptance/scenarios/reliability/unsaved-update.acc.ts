// An update that is in the cluster and not in state, as after a run that was killed during its wait.
import {setTimeout as sleep} from 'node:timers/promises';
import {eventually, scenario} from '../../harness/index.ts';
import {deployment as deploymentManifest, manifest} from '../manifest/manifests.ts';
import {deployment} from '../workloads.ts';

const toleration = (key) => `toleration {\nkey = "${key}"\noperator = "Exists"\n}\n`;

const ADDITIONS = {
  metadata:
    'labels = { tier = "gold" }\nannotations = { "nginx.ingress.kubernetes.io/x" = "1" }\nfinalizers = ["example.com/hold"]',
  pod: `node_selector = { pool = "typo" }\n${toleration('all')}`,
  container:
    'image_pull_policy = "Never"\nenv {\nname = "DEBUG"\nvalue = "1"\n}\nresources { limits = { memory = "1Mi" } }',
};

async function applyUnsaved(s, config) {
  const state = s.tf.read('terraform.tfstate');
  // The server dates a manager's writes to the second.
  await sleep(1000);
  await s.applyOnly(config);
  s.tf.write('terraform.tfstate', state);
}

async function content(s, name = 'web') {
  const {metadata, spec} = await s.kube.get('Deployment', name);
  const annotations = Object.keys(metadata.annotations ?? {}).filter((key) => !key.startsWith('deployment.'));
  return {spec, labels: metadata.labels, annotations, finalizers: metadata.finalizers};
}

scenario("another manager's item that a saved update repeated is not taken for ours", async (s) => {
  await s.apply(deployment(s, {pod: toleration('one')}));
  const theirs = {key: 'theirs', operator: 'Exists'};
  await s.kube.edit('Deployment', 'web', ({spec}) => spec.template.spec.tolerations.push(theirs), 'autoscaler');
  await s.apply(deployment(s, {pod: toleration('one') + toleration('two')}));
  s.t.deepEqual((await content(s)).spec.template.spec.tolerations.at(-1), theirs);
});

const POD = {nodeSelector: {pool: 'a'}, tolerations: [{key: 'spot', operator: 'Exists'}]};
const CONTAINER = {ports: [{containerPort: 80}]};

function workload(s, {pod = {}, container = {}, spec = {}} = {}, more = '') {
  const object = deploymentManifest(s.ns, {...CONTAINER, ...container}, spec);
  const {containers} = object.spec.template.spec;
  object.spec.template.spec = {...POD, ...pod, containers: [...containers, ...(pod.containers ?? [])]};
  return manifest('web', object, more);
}

const MANIFEST_ADDITIONS = {
  spec: {minReadySeconds: 5},
  pod: {
    nodeSelector: {pool: 'a', zone: 'typo'},
    tolerations: [{key: 'spot', operator: 'Exists', effect: 'NoSchedule'}],
    containers: [{name: 'proxy', image: 'proxy:1', env: [{name: 'A', value: '1'}]}],
  },
  container: {
    ports: [{containerPort: 80}, {containerPort: 81}],
    resources: {limits: {memory: '1Mi'}},
    readinessProbe: {httpGet: {port: 81}},
  },
};

scenario('what an unsaved update added goes when the edit is taken back, and stays when it is not', async (s) => {
  const original = deployment(s, {name: 'typed'}) + workload(s);
  const edit = deployment(s, {name: 'typed', ...ADDITIONS}) + workload(s, MANIFEST_ADDITIONS);
  const both = async () => [await content(s, 'typed'), await content(s)];
  await s.apply(original);
  const before = await both();

  await applyUnsaved(s, edit);
  await s.apply(original);
  s.t.deepEqual(await both(), before);

  await applyUnsaved(s, edit);
  const edited = await both();
  await s.apply(edit);
  s.t.deepEqual(await both(), edited);
  await s.apply(original);
  s.t.deepEqual(await both(), before);
});

scenario('what partial resources and others write beside a manifest is not taken for its unsaved update', async (s) => {
  const target = `api_version = "apps/v1"\nkind = "Deployment"\n${s.meta('web')}\ndepends_on = [kubernetes_manifest.web]`;
  const partials = `
    resource "kubernetes_annotations" "web" {
      ${target}
      annotations          = { team = "a" }
      template_annotations = { scrape = "yes" }
    }
    resource "kubernetes_env" "web" {
      ${target}
      container = "sidecar"
      env {
        name  = "DEBUG"
        value = "1"
      }
    }`;
  await s.apply(workload(s));
  const inject = ({spec}) => spec.template.spec.containers.push({name: 'sidecar', image: 'sidecar:1'});
  await s.kube.edit('Deployment', 'web', inject, 'injector');
  await s.apply(workload(s) + partials);
  const before = await content(s);
  await applyUnsaved(s, workload(s, {spec: {minReadySeconds: 5}}) + partials);
  await s.apply(workload(s) + partials);
  s.t.deepEqual(await content(s), before);
});

scenario(
  'a manifest that is killed while its pods cannot be scheduled can be taken back',
  {simulated: true},
  async (s) => {
    const wait = 'wait { rollout = true }';
    await s.apply(workload(s, {pod: {nodeSelector: null}}, wait));
    const before = await content(s);
    s.tf.write('main.tf', workload(s, {pod: {nodeSelector: {pool: 'typo'}}}, wait));
    await s.tf.command('apply', ['-lock=false'], async (child) => {
      await eventually('the update', async () => (await content(s)).spec.template.spec.nodeSelector);
      child.kill('SIGKILL');
    });
    await s.apply(workload(s, {pod: {nodeSelector: null}}, wait));
    s.t.deepEqual(await content(s), before);
  },
);
