// Only the API server's own word makes an object count as gone.
import {startFront} from '../../harness/front.ts';
import {eventually, scenario} from '../../harness/index.ts';
import {definition, manifest} from '../manifest/manifests.ts';
import {deployment, objectIn} from '../objects.ts';
import {twins} from '../twins.ts';

scenario("a proxy's 404 drops nothing from state, while a deleted definition does", async (s) => {
  const group = `${s.ns}.example.com`;
  const crd = await s.kube.create(definition(group, {type: 'object'}));
  s.t.teardown(() => s.kube.delete('CustomResourceDefinition', crd.metadata.name));
  const config =
    twins('web', deployment(s)) + manifest('orders', objectIn(s, `${group}/v1`, 'Queue', {spec: {}})('orders'));
  await s.applyOnly(config);

  let lost = /^$/;
  const front = await startFront(s.tf.kubeconfig, ({url = ''}) => (lost.test(url) ? 404 : undefined));
  s.t.teardown(() => front.close());
  s.tf.provider(`host = "${front.url}"`);
  for (const [pattern, verb, args] of [
    [/^\/apis\/.*\/namespaces\//, 'apply', ['-refresh-only']],
    [/^\/apis/, 'apply', ['-refresh-only']],
    [/^\/apis\/./, 'destroy', ['-refresh=false']],
  ]) {
    lost = pattern;
    const {errors} = await s.try(verb, undefined, args);
    s.t.deepEqual([errors.length, s.tf.instances().length], [3, 3], `${verb} with 404 for ${pattern}`);
    for (const error of errors) s.t.regex(error, /404/);
  }

  lost = /^$/;
  await s.kube.delete('CustomResourceDefinition', crd.metadata.name);
  await eventually(
    'the definition to go',
    async () => !(await s.kube.find('CustomResourceDefinition', crd.metadata.name)),
  );
  s.t.deepEqual(await s.plan(), {'kubernetes_manifest.orders': 'create'});
});
