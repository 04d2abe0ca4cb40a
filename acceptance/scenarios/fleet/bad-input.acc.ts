import {readFileSync} from 'node:fs';
import {kubeconfig, scenario} from '../../harness/index.ts';

const member = (name, body = `config_path = "${kubeconfig}"`) => `cluster {\nname = "${name}"\n${body}\n}\n`;
const settings = (s, cluster) =>
  `resource "kubernetes_config_map_v1" "a" {\ncluster = "${cluster}"\n${s.meta('a')}\n}\n`;
const placement = (name, body) => `data "kubernetes_placement" "${name}" {\nreplicas = 4\n${body}\n}\n`;
const preference = (cluster, body) => `preference {\ncluster = "${cluster}"\n${body}\n}`;
const NOWHERE = 'cluster_selector { match_labels = { tier = "none" } }';

scenario('impossible placements and unknown or duplicate names are errors at plan', async (s) => {
  s.tf.provider(member('eu') + member('us'));
  const config =
    settings(s, 'mars') +
    placement('typo', preference('ue', '')) +
    placement('greedy', preference('*', 'min_replicas = 3')) +
    placement('tight', preference('*', 'max_replicas = 1')) +
    placement('empty', NOWHERE);
  const text = await s.fails('plan', config, /No cluster is named "mars". The provider's clusters are "eu", "us"/);
  s.t.regex(text, /No cluster is named "ue". The provider's clusters are "eu", "us"/);
  s.t.regex(text, /min_replicas of the selected clusters add up to 6 \(eu 3, us 3\), and replicas is 4/);
  s.t.regex(text, /max_replicas of the selected clusters add up to 2 \(eu 1, us 1\), and replicas is 4/);
  s.t.regex(text, /No cluster is selected.*allow_empty = true/);

  s.tf.provider('dynamic "cluster" {\nfor_each = var.names\ncontent { name = cluster.value }\n}');
  await s.fails(
    'plan',
    `variable "names" { default = ["eu", "eu"] }\n${placement('p', '')}`,
    /Two cluster blocks are named "eu"/,
  );
});

scenario('a placement is known while connections are not, and a cluster stays until its objects go', async (s) => {
  const late = member('late', 'config_path = terraform_data.cluster.output');
  const base = `resource "terraform_data" "cluster" { input = "${kubeconfig}" }\n`;
  s.tf.provider(late + member('other'));
  await s.applyOnly(`${base}
    ${placement('p', '')}${placement('none', `${NOWHERE}\nallow_empty = true`)}
    resource "kubernetes_config_map_v1" "a" {
      for_each = data.kubernetes_placement.p.replicas_by_cluster
      cluster = each.key
      ${s.meta('${each.key}')}
      data = { share = each.value }
    }
    output "none" { value = data.kubernetes_placement.none.replicas_by_cluster }`);
  s.t.deepEqual((await s.kube.get('ConfigMap', 'late')).data, {share: '2'});
  s.t.deepEqual(s.tf.outputs(), {none: {}});

  s.tf.provider(late);
  await s.fails(
    'apply',
    undefined,
    /Cluster "other" was removed while state has objects in it: Put its cluster block back/,
  );
  s.t.truthy(await s.kube.find('ConfigMap', 'other'));
  s.tf.provider(late + member('other'));
});

scenario("a cluster gets neither the environment's credentials nor another's", {simulated: true}, async (s) => {
  const {clusters, users} = JSON.parse(readFileSync(kubeconfig, 'utf8'));
  const {server, 'certificate-authority-data': authority} = clusters[0].cluster;
  const {token} = users[0].user;
  const address = `host = "${server}"\ncluster_ca_certificate = base64decode("${authority}")`;
  Object.assign(s.tf.env, {KUBE_TOKEN: token, KUBE_CONFIG_PATH: kubeconfig});
  s.tf.provider(`token = "${token}"\n${member('trusted', `${address}\ntoken = "${token}"`)}${member('bare', address)}`);
  const {errors} = await s.try(
    'plan',
    `data "kubernetes_all_namespaces" "trusted" { cluster = "trusted" }
    data "kubernetes_all_namespaces" "bare" {
      cluster = "bare"
      depends_on = [data.kubernetes_all_namespaces.trusted]
    }`,
  );
  s.t.is(errors.length, 1);
  s.t.regex(errors[0], /Cannot list namespaces in cluster "bare".*(anonymous|Unauthorized|credentials)/s);
});
