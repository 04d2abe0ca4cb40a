import {scenario} from '../../harness/index.ts';

scenario('the data sources about a cluster say what the incumbent says', {simulated: true}, async (s) => {
  const node = 'gke-bowline-default-pool-000';
  const config = `
    data "kubernetes_all_namespaces" "all" {}
    data "kubernetes_server_version" "v" {}
    data "kubernetes_nodes" "all" {}
    data "kubernetes_nodes" "one" {
      metadata { labels = { "kubernetes.io/hostname" = "${node}" } }
    }
    output "listed" { value = contains(data.kubernetes_all_namespaces.all.namespaces, "${s.ns}") }
    output "several" { value = length(data.kubernetes_nodes.all.nodes) > 1 }
    output "server" { value = { for name, value in data.kubernetes_server_version.v : name => value if name != "cluster" } }
    output "nodes" { value = data.kubernetes_nodes.one.nodes }`;
  await s.applyOnly(config);
  const ours = s.tf.outputs();
  s.t.like(ours, {listed: true, several: true});
  s.t.deepEqual(
    ours.nodes.map(({metadata}) => metadata[0].name),
    [node],
  );

  s.tf.remove('terraform.tfstate');
  await s.tf.switchTo('3.1.0');
  await s.applyOnly();
  s.t.deepEqual(ours, s.tf.outputs());
});
