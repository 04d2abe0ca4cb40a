import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {deployment, objectIn, podTemplate} from '../objects.ts';

scenario("partial resources hold through a manifest's updates, their own replacement and the object's", async (s) => {
  const target = `depends_on = [kubernetes_manifest.shop]\napi_version = "apps/v1"\nkind = "Deployment"\n${s.meta('shop')}`;
  const partials = `
    resource "kubernetes_env" "tracing" {
      ${target}
      container = "app"
      env {
        name  = "TRACING"
        value = "on"
      }
    }
    resource "kubernetes_annotations" "pager" {
      ${target}
      annotations = { pager = "storefront" }
      lifecycle {
        create_before_destroy = true
      }
    }`;
  const shop = (image, nodeSelector) =>
    manifest('shop', deployment(s, {template: podTemplate('shop', {nodeSelector}, image)})('shop'));
  const entries = async () => {
    const {metadata, spec} = await s.kube.get('Deployment', 'shop');
    return [metadata.annotations?.pager, spec.template.spec.containers[0].env?.[0].value];
  };

  await s.applyOnly(shop('app:1', {pool: 'spot'}) + partials);
  // Emptying a map takes a merge patch.
  await s.apply(shop('app:2', {}) + partials, ['-replace=kubernetes_annotations.pager']);
  s.t.deepEqual(await entries(), ['storefront', 'on']);

  await s.kube.delete('Deployment', 'shop');
  await s.apply();
  s.t.deepEqual(await entries(), ['storefront', 'on']);

  await s.applyOnly(shop('app:3', {}) + partials);
  await s.apply(shop('app:3', {}));
  s.t.deepEqual(await entries(), [undefined, undefined]);
});

scenario('an empty map that another manager applied is no conflict', async (s) => {
  const shop = (metadata) => objectIn(s, 'v1', 'ConfigMap', {}, metadata)('shop');
  await s.applyOnly(manifest('shop', shop()));
  const asOther = {...s.kube.options, fieldManager: 'other', force: false};
  const empty = {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'shop', labels: {}, annotations: {}}};
  await s.kube.client.apply(await s.kube.ref('ConfigMap', 'shop'), empty, asOther);

  await s.apply(`${manifest('shop', shop({annotations: {pager: 'storefront'}}))}
    resource "kubernetes_labels" "team" {
      api_version = "v1"
      kind        = "ConfigMap"
      ${s.meta('shop')}
      labels = { team = "storefront" }
    }`);
  s.t.like((await s.kube.get('ConfigMap', 'shop')).metadata, {
    annotations: {pager: 'storefront'},
    labels: {team: 'storefront'},
  });
});

scenario("a variable's earlier source goes back after a manifest's update let go of the value", async (s) => {
  const source = {name: 'MODE', valueFrom: {configMapKeyRef: {name: 'settings', key: 'mode', optional: true}}};
  const shop = (image) =>
    manifest('shop', deployment(s, {replicas: 0, template: podTemplate('shop', {}, image)})('shop'));
  const mode = `resource "kubernetes_env" "mode" {
    depends_on  = [kubernetes_manifest.shop]
    api_version = "apps/v1"
    kind        = "Deployment"
    ${s.meta('shop')}
    container = "app"
    force     = true
    env {
      name  = "MODE"
      value = "fast"
    }
  }`;
  const variables = async () => (await s.kube.get('Deployment', 'shop')).spec.template.spec.containers[0].env;

  await s.applyOnly(shop('app:1'));
  const spec = {template: {spec: {containers: [{name: 'app', env: [source]}]}}};
  const theirs = {apiVersion: 'apps/v1', kind: 'Deployment', metadata: {name: 'shop'}, spec};
  const asOther = {...s.kube.options, fieldManager: 'other', force: false};
  await s.kube.client.apply(await s.kube.ref('Deployment', 'shop'), theirs, asOther);
  await s.applyOnly(shop('app:1') + mode);
  await s.applyOnly(shop('app:2') + mode);
  s.t.deepEqual(await variables(), [{name: 'MODE', value: 'fast'}]);

  await s.apply(shop('app:2'));
  s.t.deepEqual(await variables(), [source]);
});
