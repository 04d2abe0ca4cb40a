// One application over a fleet: replicas are divided among the clusters, and each gets its settings and its pods.
// The first cluster also gets a queue, which is a custom resource.
import {Bundle} from 'bowline-cdktf/lib/bundle';
import {DataKubernetesPlacement} from 'bowline-cdktf/lib/data-kubernetes-placement';
import {Manifest} from 'bowline-cdktf/lib/manifest';
import {KubernetesProvider} from 'bowline-cdktf/lib/provider';
import {ReplicationControllerV1} from 'bowline-cdktf/lib/replication-controller-v1';
import {QueueV1} from 'bowline-cdktf/lib/shop.example.com/queue-v1';
import {App, TerraformAsset, TerraformOutput, TerraformStack, Token} from 'cdktf';
import type {Construct} from 'constructs';

interface Site {
  name: string;
  kubeconfig: string;
  namespace: string;
  weight: number;
}

class Shop extends TerraformStack {
  constructor(scope: Construct, id: string, sites: [Site, ...Site[]]) {
    super(scope, id);
    new KubernetesProvider(this, 'kubernetes', {
      cluster: sites.map(({name, kubeconfig}) => ({name, configPath: kubeconfig})),
    });
    const placement = new DataKubernetesPlacement(this, 'placement', {
      replicas: 3,
      preference: sites.map(({name, weight}) => ({cluster: name, weight})),
    });
    for (const site of sites) this.deploy(site, placement.replicasByCluster.lookup(site.name));
    this.addQueue(sites[0]);
    new TerraformOutput(this, 'clusters', {value: Token.asList(placement.clusters)});
  }

  private addQueue({name: cluster, namespace}: Site): void {
    const queues = new Bundle(this, 'queues', {
      cluster,
      name: 'queues',
      namespace,
      files: [new TerraformAsset(this, 'queue-crd', {path: 'queue-crd.yaml'}).path],
      manifests: [{apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name: 'queue-operator'}}],
    });
    new QueueV1(this, 'orders', {
      cluster,
      dependsOn: [queues],
      manifest: {metadata: {name: 'orders', namespace}, spec: {partitions: 3, durable: true}},
    });
  }

  private deploy({name: cluster, namespace}: Site, replicas: number): void {
    const labels = {app: 'web'};
    const settings = new Manifest(this, `settings-${cluster}`, {
      cluster,
      manifest: {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'settings', namespace}, data: {SITE: cluster}},
    });
    new ReplicationControllerV1(this, `web-${cluster}`, {
      cluster,
      dependsOn: [settings],
      metadata: {name: 'web', namespace},
      spec: {
        replicas,
        selector: labels,
        template: {
          metadata: {labels, annotations: {'prometheus.io/scrape': 'true'}},
          spec: {container: [{name: 'web', image: 'nginx:1.27', envFrom: [{configMapRef: {name: 'settings'}}]}]},
        },
      },
    });
  }
}

const site = (name: string, weight: number): Site => ({
  name,
  weight,
  kubeconfig: process.env[`${name.toUpperCase()}_KUBECONFIG`] ?? `~/.kube/${name}`,
  namespace: process.env[`${name.toUpperCase()}_NAMESPACE`] ?? 'default',
});

const app = new App();
new Shop(app, 'shop', [site('east', 2), site('west', 1)]);
app.synth();
