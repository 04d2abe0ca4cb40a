import {withoutNotes} from '../../../provider/engine/patch/earlier/notes.ts';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {ROOT} from '../../../scripts/build/bundle.ts';
import {scenario} from '../../harness/index.ts';

const IS_DEFAULT = 'storageclass.kubernetes.io/is-default-class';

const workload = (kind, name, spec, annotations, container) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: {name},
  spec: {
    ...spec,
    selector: {matchLabels: {app: name}},
    template: {
      metadata: {labels: {app: name}, annotations},
      // The agent matches no node, which spares the cluster a pod on each.
      spec: {
        containers: [{name, image: 'app:1', ...container}],
        ...(kind === 'DaemonSet' && {nodeSelector: {none: 'x'}}),
      },
    },
  },
});

scenario(
  'the example adapts a managed cluster, and its destroy leaves that as it was',
  {simulated: true},
  async (s) => {
    // A second default class would take the claims of other tests.
    const mark = (text) => text.replaceAll(IS_DEFAULT, 'example.com/is-default-class');
    const [former, annotations] = [`${s.ns}-gp2`, {[mark(IS_DEFAULT)]: 'true'}];
    const env = ['WARM_ENI_TARGET', 'ENABLE_PREFIX_DELEGATION'].map((name) => ({name, value: '0'}));
    const limits = {resources: {limits: {memory: '170Mi'}}};
    const clouds = [
      workload('Deployment', 'coredns', {replicas: 1}, {'eks.amazonaws.com/compute-type': 'ec2'}, limits),
      workload('DaemonSet', 'aws-node', {}, undefined, {env}),
      {
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: {name: former, annotations},
        provisioner: 'a.b/c',
      },
    ];
    for (const object of clouds) await s.kube.create(object, 'eks');
    s.t.teardown(() => s.kube.delete('StorageClass', former));
    const all = () => Promise.all(clouds.map(({kind, metadata}) => s.kube.get(kind, metadata.name)));
    const settings = async () =>
      (await all()).map(({spec, metadata}) => ({
        spec: spec ?? metadata.annotations,
        owned: metadata.managedFields.find(({manager}) => manager === 'eks').fieldsV1,
      }));
    const before = await settings();

    s.tf.remove('versions.tf');
    Object.assign(s.tf.env, {
      TF_VAR_system_namespace: s.ns,
      TF_VAR_default_storage_class: former,
      TF_VAR_storage_class: `${s.ns}-gp3`,
    });
    await s.apply(mark(readFileSync(join(ROOT, 'examples/hcl/managed-cluster/main.tf'), 'utf8')));
    const [dns, agent, storage] = await all();
    s.t.like(dns, {status: {availableReplicas: 3}, spec: {template: {metadata: {annotations: undefined}}}});
    s.t.deepEqual(agent.spec.template.spec.containers[0].env, [
      {name: 'ENABLE_PREFIX_DELEGATION', value: 'true'},
      {name: 'WARM_PREFIX_TARGET', value: '1'},
    ]);
    s.t.deepEqual(withoutNotes(storage).metadata.annotations, {[mark(IS_DEFAULT)]: 'false'});

    await s.destroy();
    s.t.deepEqual(await settings(), before);
  },
);
