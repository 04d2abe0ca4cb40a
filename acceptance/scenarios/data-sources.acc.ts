import {lookups} from '../../resources/data-sources/lookups.ts';
import {scenario} from '../harness/index.ts';
import {example} from './catalogue/examples.ts';

scenario('each typed data source reads its object, with everything in it', {simulated: true}, async (s) => {
  const names = Object.keys(lookups);
  const resources = names.map((name) => example(s, name)).join('\n');
  await s.applyOnly(resources);
  const sources = s.tf.instances().map(({type, attributes}) => {
    const {name, namespace} = attributes.metadata[0];
    const metadata = `metadata {\nname = "${name}"\n${namespace ? `namespace = "${namespace}"` : ''}\n}`;
    const more = type === 'kubernetes_secret_v1' ? 'binary_data = { password = "" }' : '';
    return `data "${type}" "it" {\n${metadata}\n${more}\n}\noutput "${type.slice(11, -3)}" {\nvalue = data.${type}.it\nsensitive = true\n}`;
  });
  const absent = `data "kubernetes_config_map_v1" "absent" {\n${s.meta('absent')}\n}\noutput "absent" {\nvalue = data.kubernetes_config_map_v1.absent\n}`;
  await s.applyOnly([resources, ...sources, absent].join('\n'));

  const read = s.tf.outputs();
  for (const name of names) s.t.truthy(read[name.slice(0, -3)].metadata[0].uid, name);
  s.t.like(read, {
    absent: {data: null},
    config_map: {data: {mode: 'live'}},
    namespace: {
      spec: [{finalizers: ['kubernetes']}],
      metadata: [{labels: {'kubernetes.io/metadata.name': `${s.ns}-staging`}}],
    },
    persistent_volume_claim: {spec: [{resources: [{requests: {storage: '10Gi'}}]}]},
    pod: {status: 'Running', spec: [{subdomain: ''}]},
    secret: {data: {username: 'app', password: undefined}, binary_data: {password: btoa('change-me')}},
    service_account: {image_pull_secret: [{name: 'registry'}]},
    storage_class: {storage_provisioner: 'pd.csi.storage.gke.io'},
  });
  s.t.regex(read.service.status[0].load_balancer[0].ingress[0].ip, /^\d/);
});
