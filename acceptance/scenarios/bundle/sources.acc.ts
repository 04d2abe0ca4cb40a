// What a bundle takes beside files: downloads, patches, charts in an overlay, and write-only YAML.
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {createServer} from 'node:http';
import {brotliDecompressSync} from 'node:zlib';
import {resolveTool} from '../../../test-cluster/tools/index.ts';
import {scenario} from '../../harness/index.ts';
import {configMap, setUp, writeChart} from '../helm/support.ts';
import {namesOf} from '../objects.ts';
import {workload} from './bundles.ts';

const bundle = (s, body) => `resource "kubernetes_bundle" "shop" {\nname = "shop"\nnamespace = "${s.ns}"\n${body}\n}\n`;

scenario('a download is patched, needs no server for an idle plan, and is repaired', {simulated: true}, async (s) => {
  const vendor = (tag) => JSON.stringify(workload('web', {image: `example/missing:${tag}`}));
  let requests = 0;
  const server = createServer(({url}, response) => void (requests++, response.end(vendor(url.slice(1)))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  s.t.teardown(() => server.close());
  s.tf.provider(`config_path = "${s.tf.kubeconfig}"\nkustomize_path = "${await resolveTool('kustomize')}"`);
  const config = (tag, more = '') =>
    bundle(
      s,
      `urls = [{
        url = "http://user:hunter2@127.0.0.1:${server.address().port}/${tag}"
        sha256 = "${createHash('sha256').update(vendor(tag)).digest('hex')}"
      }]
      wait_for {\nkind = "Deployment"\nskip = true\n}\n${more}`,
    );
  const patch = 'patches = [{target = {kind = "Deployment"}, patch = yamlencode({spec = {minReadySeconds = 7}})}]';
  const seconds = async () => (await s.kube.get('Deployment', 'web')).spec.minReadySeconds;
  await s.applyOnly(config(1, patch));
  requests = 0;
  await s.expectNoChanges();
  s.t.deepEqual([await seconds(), requests], [7, 0]);

  await s.kube.patch('Deployment', 'web', {spec: {minReadySeconds: 9}});
  await s.applyOnly();
  s.t.is(await seconds(), 7);
  const {text, changes} = await s.printedPlan(config(2));
  s.t.deepEqual(changes, [
    '~ Deployment/web',
    'spec.minReadySeconds: - 7',
    'containers[app].image: example/missing:1 -> example/missing:2',
  ]);
  s.t.notRegex(text, /hunter2/);
  await s.applyOnly();
  s.t.is(await seconds(), undefined);
});

scenario('an overlay uses charts and files outside its folder only if it is allowed to', async (s) => {
  const {path} = await setUp(s, {});
  s.tf.provider(
    `config_path = "${s.tf.kubeconfig}"\nhelm_path = "${path}"\nkustomize_path = "${await resolveTool('kustomize')}"`,
  );
  const overlay = (word) => {
    writeChart(s.tf.path('overlay/charts/shop'), {
      'values.yaml': 'word: none',
      'templates/a.yaml': configMap('charted', '{word: {{ .Values.word }}}'),
    });
    s.tf.write(
      'overlay/kustomization.yaml',
      `resources: [../outside.yaml]\n${word && `helmCharts: [{name: shop, releaseName: shop, valuesInline: {word: ${word}}}]`}`,
    );
  };
  s.tf.write('outside.yaml', configMap('outside'));
  overlay('one');
  await s.fails('plan', bundle(s, 'kustomize = "overlay"\nkustomize_helm = true'), /is not in or below/);
  await s.applyOnly(bundle(s, 'kustomize = "overlay"\nkustomize_helm = true\nkustomize_load_anywhere = true'));
  overlay('two');
  await s.applyOnly();
  s.t.deepEqual((await s.kube.get('ConfigMap', 'charted')).data, {word: 'two'});
  overlay('');
  await s.applyOnly();
  s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['bowline-bundle-shop', 'outside']);
});

scenario('write-only YAML is sent when its revision changes, and is in no plan or state', async (s) => {
  const config = (revision) =>
    `variable "word" { ephemeral = true }\n${bundle(
      s,
      `yaml = [${JSON.stringify(configMap('plain'))}]\n${
        revision
          ? `yaml_wo = [yamlencode({apiVersion = "v1", kind = "ConfigMap", metadata = {name = "login", annotations = {a = var.word}}, data = {key = var.word}})]
             yaml_wo_revision = ${revision}`
          : ''
      }`,
    )}`;
  let seen = '';
  const applied = async (revision, word) => {
    s.tf.write('main.tf', config(revision));
    seen += await s.tf.must(['plan', '-no-color', '-out=saved', '-var=word=hunter-early']);
    seen += await s.tf.must(['apply', '-no-color', `-var=word=hunter-${word}`, 'saved']);
    const tracking = Buffer.from(s.attributes('kubernetes_bundle.shop').tracking.slice(3), 'base64');
    seen += s.tf.read('terraform.tfstate') + brotliDecompressSync(tracking);
    return (await s.kube.find('ConfigMap', 'login'))?.data.key;
  };
  s.tf.env.TF_VAR_word = 'hunter-any';
  s.t.is(await applied(1, 'one'), 'hunter-one');
  await s.expectNoChanges();
  s.t.is(await applied(2, 'two'), 'hunter-two');
  await s.kube.patch('ConfigMap', 'login', {data: {key: 'hunter-edited'}});
  s.t.is(await applied(2, 'three'), 'hunter-three');
  s.t.is(await applied(0, 'four'), undefined);
  s.t.regex(seen, /~ ConfigMap\/login\s+is sent anew from yaml_wo/);
  s.t.notRegex(seen, /hunter/);
});
