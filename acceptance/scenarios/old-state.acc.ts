import {scenario} from '../harness/index.ts';
import {configMap, deployment} from './workloads.ts';

const amounts = (asBlocks) => `resources {\nlimits ${asBlocks ? '' : '='} {\ncpu = "0.5"\n}\n}`;

const controller = (s, template) => `
  resource "kubernetes_replication_controller" "queue" {
    ${s.meta('queue', 'labels = { app = "queue" }')}
    spec {
      selector = { app = "queue" }
      template {
        ${template}
      }
    }
  }
`;

const pod = (asBlocks) =>
  `node_selector = { "kubernetes.io/os" = "linux" }\ncontainer {\nname = "app"\nimage = "app:1"\n${amounts(asBlocks)}\n}`;

const others = (s, asBlocks) =>
  configMap(s, 'data = { a = "1" }').replace('_v1', '') +
  deployment(s, {container: `${amounts(asBlocks)}\nsecurity_context {\nread_only_root_filesystem = true\n}`}).replace(
    '_v1',
    '',
  ) +
  `\nresource "kubernetes_service" "web" {\n${s.meta('web')}\nspec {\nport {\nport = 80\n}\n}\n}` +
  `\nresource "kubernetes_secret" "login" {\n${s.meta('login')}\ndata = { a = "1" }\n}` +
  `\nresource "kubernetes_pod" "shell" {\n${s.meta('shell')}\nspec {\n${pod(asBlocks)}\n}\n}\n`;

const generations = async (s) => {
  const objects = [
    await s.kube.get('ReplicationController', 'queue'),
    await s.kube.get('Deployment', 'web'),
    await s.kube.get('Pod', 'shell'),
  ];
  return objects.map(({metadata}) => [metadata.uid, metadata.generation]);
};

scenario(
  'state from hashicorp/kubernetes 1.13.3 upgrades whole, with the flat template too',
  {simulated: true},
  async (s) => {
    await s.tf.switchTo('1.13.3');
    await s.apply(controller(s, pod(true)) + others(s, true));
    const before = await generations(s);

    await s.tf.switchTo();
    await s.expectNoChanges(controller(s, pod(false)) + others(s, false));
    await s.apply();
    s.t.like(s.attributes('kubernetes_replication_controller.queue').spec[0].template[0], {
      node_selector: {'kubernetes.io/os': 'linux'},
      container: [{resources: [{limits: {cpu: '500m'}}]}],
    });

    await s.apply(
      controller(s, `metadata {\nlabels = { app = "queue" }\n}\nspec {\n${pod(false)}\n}`) + others(s, false),
    );
    s.t.deepEqual(await generations(s), before);
  },
);

scenario('the plugin serves Terraform 1.5', {cli: 'terraform@1.5', everyLaunch: true}, async (s) => {
  await s.apply(configMap(s, 'data = { a = "1" }') + deployment(s));
  await s.apply(configMap(s, 'data = { a = "2" }') + deployment(s, {image: 'app:2'}));
  s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {a: '2'});
  await s.reimport();
});
