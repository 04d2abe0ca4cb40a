import {scenario} from '../../harness/index.ts';
import {configMap, deployment} from '../workloads.ts';

scenario('what refers to resource_version or generation follows in the same apply', async (s) => {
  const config = ({pin = '1', image = 'app:1', metadata = '', top = ''}) =>
    `resource "kubernetes_secret_v1" "login" {\n${s.meta('login')}\ndata = { pin = "${pin}" }\n${top}\n}\n` +
    deployment(s, {image, metadata, spec: 'replicas = 0'}) +
    configMap(s, 'data = { seen = kubernetes_secret_v1.login.metadata[0].resource_version }', 'version') +
    configMap(s, 'data = { seen = kubernetes_deployment_v1.web.metadata[0].generation }', 'generation');
  const updatedBy = async (parts) => {
    const {actions} = await s.applyOnly(config(parts));
    const seen = async (name) => (await s.kube.get('ConfigMap', name)).data.seen;
    s.t.is(await seen('version'), (await s.kube.get('Secret', 'login')).metadata.resourceVersion);
    s.t.is(await seen('generation'), String((await s.kube.get('Deployment', 'web')).metadata.generation));
    return Object.keys(actions)
      .map((address) => address.split('.')[1])
      .sort();
  };

  await s.applyOnly(config({}));
  const edited = {pin: '2', image: 'app:2'};
  s.t.deepEqual(await updatedBy(edited), ['generation', 'login', 'version', 'web']);
  // A label moves no generation, and a time limit writes nothing.
  const labelled = {...edited, metadata: 'labels = { team = "web" }', top: 'timeouts {\ncreate = "2m"\n}'};
  s.t.deepEqual(await updatedBy(labelled), ['login', 'web']);
  const annotated = {...labelled, metadata: `${labelled.metadata}\nannotations = { pager = "web" }`};
  s.t.deepEqual(await updatedBy(annotated), ['generation', 'web']);
  await s.expectNoChanges();
});
