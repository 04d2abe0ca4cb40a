import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';

const service = (s, spec) =>
  manifest('web', {apiVersion: 'v1', kind: 'Service', metadata: {name: 'web', namespace: s.ns}, spec}) +
  'output "address" { value = kubernetes_manifest.web.object.spec.clusterIP }';

scenario('a manifest is created, updated, imported and destroyed', {everyLaunch: true}, async (s) => {
  await s.apply(service(s, {selector: {app: 'web', tier: 'front'}, ports: [{port: 80}]}));
  const {address} = s.tf.outputs();
  await s.apply(service(s, {selector: {app: 'web'}, ports: [{port: 81}]}));
  const {spec, metadata} = await s.kube.get('Service', 'web');
  s.t.like(spec, {clusterIP: address, ports: [{port: 81, targetPort: 81}]});
  s.t.deepEqual(spec.selector, {app: 'web'});
  s.t.deepEqual(
    metadata.managedFields.map(({manager, operation}) => `${manager} ${operation}`),
    ['Terraform Apply'],
  );
  await s.reimport(() => `apiVersion=v1,kind=Service,namespace=${s.ns},name=web`);
});
