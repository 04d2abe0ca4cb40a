import {eventually, scenario} from '../../harness/index.ts';
import {configMap, deployment, manifest} from './manifests.ts';

const bundle = (ns, version = 'v1') => `
apiVersion: ${ns}.example.com/${version}
kind: Queue
metadata: {name: mail, namespace: ${ns}-own}
spec: {depth: "7", free: {list: [1, two, {three: no}], none: {}}}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: ${ns}-own, creationTimestamp: null}, spec: {}, status: {}}
- {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: ${ns}-own}, stringData: {pin: 1234}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: ${ns}, labels: &labels {app: web, release: 2}, annotations: {}}
spec:
  replicas: 0
  selector: {matchLabels: *labels}
  template:
    metadata: {labels: *labels, creationTimestamp: null}
    spec:
      hostNetwork: false
      tolerations: []
      containers:
      - name: app
        image: app:1
        env: [{name: EMPTY, value: ""}]
        readinessProbe: {httpGet: {port: "80"}}
        resources: {requests: {cpu: 0.5}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.${ns}.example.com}
spec:
  group: ${ns}.example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
  - name: v1
    served: true
    storage: true
    schema: &schema
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              depth: {type: string, nullable: false}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - {name: v2, served: true, storage: false, schema: *schema}
status: {conditions: [], storedVersions: []}
`;

scenario('one for_each applies a bundle, and destroy outlives its definition', async (s) => {
  s.tf.write('bundle.yaml', bundle(s.ns));
  await s.apply(`resource "kubernetes_manifest" "all" {
    for_each = { for m in provider::kubernetes::manifest_decode_multi(file("bundle.yaml")) : m.kind => m }
    manifest = [each.value, sensitive(each.value)][each.value.kind == "Secret" ? 1 : 0]
  }`);
  const queue = () => s.kube.get(`${s.ns}.example.com/v1/Queue`, 'mail', `${s.ns}-own`);
  const created = await queue();
  s.t.deepEqual(created.spec, {depth: '7', free: {list: [1, 'two', {three: false}], none: {}}});
  s.t.like((await s.kube.get('Deployment', 'web')).spec.template, {
    metadata: {labels: {release: '2'}},
    spec: {containers: [{readinessProbe: {httpGet: {port: 80}}, resources: {requests: {cpu: '500m'}}}]},
  });

  s.tf.write('bundle.yaml', bundle(s.ns, 'v2').replace('"7"', '"8"'));
  s.t.deepEqual((await s.apply()).actions, {'kubernetes_manifest.all["Queue"]': 'update'});
  s.t.like(await queue(), {metadata: {uid: created.metadata.uid}, spec: {depth: '8'}});

  const definition = ['CustomResourceDefinition', `queues.${s.ns}.example.com`];
  await s.kube.delete(...definition);
  await eventually('the definition to go', async () => !(await s.kube.find(...definition)));
  s.t.deepEqual((await s.try('destroy', undefined, ['-refresh=false'])).errors, []);
});

scenario('each refusal names its cause, and only what was made reaches state', async (s) => {
  await s.kube.create(configMap(s.ns, 'theirs', {owner: 'them'}));
  const brief = 'timeouts { create = "8s" }';
  const secret = {apiVersion: 'v1', kind: 'Secret', metadata: {name: 'pin', namespace: s.ns}};
  const errors = await s.fails(
    'apply',
    manifest('taken', configMap(s.ns, 'theirs', {owner: 'us'})) +
      manifest('kind', {apiVersion: 'absent.example.com/v1', kind: 'Ghost', metadata: {name: 'a'}}, brief) +
      manifest('namespace', configMap(`${s.ns}-absent`, 'a', {}), brief) +
      manifest('field', deployment(s.ns, {imagePolicy: 'Always'})) +
      manifest('secret', {...secret, data: {pin: 'not base64: hunter2'}}) +
      manifest('generated', {...configMap(s.ns, '', {a: 'b'}), metadata: {generateName: 'made-', namespace: s.ns}}),
    /ConfigMap ".*\/theirs" already exists/,
  );
  s.t.regex(errors, /does not serve Ghost in absent\.example\.com\/v1/);
  s.t.regex(errors, /namespace ".*-absent" does not exist/);
  s.t.regex(errors, /does not know the field spec\.template\.spec\.containers\[0\]\.imagePolicy/);
  s.t.regex(errors, /Cannot create Secret/);
  s.t.notRegex(errors.replace(/^at: .*/gm, ''), /hunter2/);
  s.t.deepEqual(
    s.tf.instances().map(({address}) => address),
    ['kubernetes_manifest.generated'],
  );
  s.t.regex(s.attributes('kubernetes_manifest.generated').object.value.metadata.name, /^made-\w{5}$/);
  s.t.deepEqual((await s.kube.get('ConfigMap', 'theirs')).data, {owner: 'them'});
});

scenario('dry_run reports a refusal at plan', async (s) => {
  s.tf.write('provider.tf', s.tf.read('provider.tf').replace('{', '{\ndry_run = "error"'));
  await s.fails('plan', manifest('web', deployment(s.ns, {}, {replicas: -1})), /would refuse.*spec\.replicas/s);
});

scenario('the data sources read any kind, with unset fields as null', async (s) => {
  for (const name of ['a', 'b', 'c'])
    await s.kube.create({...configMap(s.ns, name, {name}), metadata: {name, labels: {set: 'x'}}});
  const kind = 'api_version = "v1"\nkind = "ConfigMap"';
  await s.applyOnly(`
    data "kubernetes_resource" "one" {\n${kind}\n${s.meta('a')}\n}
    data "kubernetes_resources" "some" {\n${kind}\nnamespace = "${s.ns}"\nlabel_selector = "set=x"\nlimit = 2\n}
    output "one" { value = [data.kubernetes_resource.one.object.data.name, data.kubernetes_resource.one.object.immutable] }
    output "some" { value = data.kubernetes_resources.some.objects[*].metadata.name }`);
  s.t.deepEqual(s.tf.outputs(), {one: ['a', null], some: ['a', 'b']});
});
