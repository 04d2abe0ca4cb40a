import {scenario} from '../../harness/index.ts';
import {podTemplate} from '../workloads.ts';

const controller = (s, template, metadata = '') => `
  resource "kubernetes_replication_controller" "web" {
    ${s.meta('web', metadata)}
    spec {
      replicas = 1
      selector = { app = "web" }
      ${template}
    }
  }`;

const container = 'container {\nname = "app"\nimage = "app:1"\n}';
const flat = `template {\n${container}\n}`;
const live = (s) => s.kube.get('ReplicationController', 'web');

scenario("a template's metadata is the user's own, and labels that the server copies are no diff", async (s) => {
  const template = podTemplate({podMetadata: 'annotations = { scrape = "yes" }'}).replace(
    '{ app',
    '{ tier = "front", app',
  );
  await s.apply(controller(s, template));
  const {metadata, spec} = await live(s);
  s.t.deepEqual(spec.template.metadata.labels, {app: 'web', tier: 'front'});
  s.t.deepEqual(
    [metadata.labels, spec.template.metadata.annotations],
    [spec.template.metadata.labels, {scrape: 'yes'}],
  );
  await s.reimport();
});

scenario("labels that were left to the server follow the template's next labels", async (s) => {
  await s.apply(controller(s, podTemplate({}), 'labels = { app = "web" }'));
  await s.apply(controller(s, podTemplate({}).replace('{ app', '{ tier = "front", app')));
  s.t.deepEqual((await live(s)).metadata.labels, {app: 'web', tier: 'front'});
});

scenario('the deprecated form works with a warning, and rewriting it changes nothing in the cluster', async (s) => {
  const {warnings} = await s.apply(controller(s, flat));
  s.t.true(warnings.some((text) => text.includes('container is deprecated')));
  const before = await live(s);
  s.t.like(before.spec.template, {
    metadata: {labels: {app: 'web'}},
    spec: {enableServiceLinks: true, terminationGracePeriodSeconds: 30},
  });

  await s.apply(controller(s, podTemplate({})));
  s.t.like((await live(s)).metadata, {uid: before.metadata.uid, generation: before.metadata.generation});
  s.t.like(s.attributes('kubernetes_replication_controller.web').spec[0].template[0], {
    container: [],
    dns_policy: null,
  });
});
