import {scenario} from '../../harness/index.ts';
import {configMap, deployment, importBlock, manifest} from './manifests.ts';

const env = (...names) => ({env: names.map((name) => ({name, value: '1'}))});
const secret = (s, more) => ({apiVersion: 'v1', kind: 'Secret', metadata: {name: 'login', namespace: s.ns}, ...more});

scenario('an import changes nothing, and later edits need no force', async (s) => {
  const web = (container) => deployment(s.ns, container, {replicas: 0});
  await s.kube.create(web(env('A', 'B')));
  await s.apply(importBlock('web', 'apps/v1', 'Deployment', s.ns) + manifest('web', web(env('A', 'B'))));
  const {metadata} = await s.kube.get('Deployment', 'web');
  s.t.is(metadata.generation, 1);
  s.t.false(metadata.managedFields.some(({manager}) => manager === 'Terraform'));

  await s.apply(manifest('web', web({...env('B'), image: 'app:2'})));
  const [container] = (await s.kube.get('Deployment', 'web')).spec.template.spec.containers;
  s.t.deepEqual([container.image, container.env], ['app:2', env('B').env]);
});

scenario(
  'listed objects generate a configuration that plans nothing and spares secrets',
  {cli: 'terraform'},
  async (s) => {
    const ref = await s.kube.ref('Secret', 'login');
    await s.kube.client.apply(ref, secret(s, {data: {pin: btoa('hunter2')}}), {
      ...s.kube.options,
      fieldManager: 'Terraform',
      force: false,
    });
    await s.kube.create(configMap(s.ns, 'settings', {text: 'a ${b}\n"c"'}));
    await s.kube.create(deployment(s.ns, {}, {replicas: 0}));
    const list = (apiVersion, kind) => `list "kubernetes_manifest" "${kind}" {
    provider = kubernetes
    config {\napi_version = "${apiVersion}"\nkind = "${kind}"\nnamespace = "${s.ns}"\n}
  }\n`;
    s.tf.write('find.tfquery.hcl', list('v1', 'Secret') + list('v1', 'ConfigMap'));
    await s.tf.must(['query', '-generate-config-out=listed.tf']);
    s.tf.write('main.tf', importBlock('web', 'apps/v1', 'Deployment', s.ns).replace('{', '{\nprovider = kubernetes'));
    await s.tf.must(['plan', '-generate-config-out=imported.tf']);
    s.tf.write('main.tf', importBlock('web', 'apps/v1', 'Deployment', s.ns));
    s.t.deepEqual(Object.values((await s.applyOnly()).actions), ['import', 'import', 'import']);
    s.t.notRegex(s.tf.read('listed.tf') + s.tf.read('terraform.tfstate'), new RegExp(btoa('hunter2')));

    s.tf.write('listed.tf', s.tf.read('listed.tf').replace(/kind += "Secret"/, '$&\nimmutable = false'));
    await s.apply();
    s.t.like(await s.kube.get('Secret', 'login'), {immutable: false, data: {pin: btoa('hunter2')}});
  },
);

for (const version of ['3.1.0', '2.38.0']) {
  scenario(`the state of ${version} plans nothing, and the way back stays open`, {cli: 'terraform'}, async (s) => {
    const probe = {readinessProbe: {tcpSocket: {port: 80}}};
    const config = (names, stringData) =>
      manifest('web', deployment(s.ns, {...env(...names), ...probe, args: ['serve']}, {replicas: '0'})) +
      manifest('login', secret(s, {stringData}), 'computed_fields = ["stringData"]') +
      manifest('plain', {...deployment(s.ns, probe, {replicas: '0'}), metadata: {name: 'plain', namespace: s.ns}}) +
      'output "spec" { value = [kubernetes_manifest.plain.object.spec, kubernetes_manifest.web.object.spec.selector] }\n';
    await s.tf.switchTo(version);
    await s.apply(config(['A', 'B'], {user: 'ada', pin: '1'}));
    await s.tf.switchTo();
    await s.expectNoChanges();
    s.t.notRegex(
      await s.tf.must(['plan', '-no-color', '-destroy', '-refresh=false']),
      /"serve"[^]*"serve"/,
      'only manifest has it',
    );
    const next =
      config(['B'], {user: 'ada'}).replace(/output.*/, '') + manifest('new', configMap(s.ns, 'new', {a: 'b'}));
    await s.apply(next);
    s.t.deepEqual((await s.kube.get('Secret', 'login')).data, {user: btoa('ada')});
    s.t.deepEqual((await s.kube.get('Deployment', 'web')).spec.template.spec.containers[0].env, env('B').env);
    await s.tf.switchTo('3.1.0');
    s.t.like(await s.plan(), {'kubernetes_manifest.web': undefined, 'kubernetes_manifest.new': undefined});
  });
}
