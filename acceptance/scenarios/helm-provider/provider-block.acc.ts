import {copyFileSync} from 'node:fs';
import {scenario} from '../../harness/index.ts';
import {LOGIN, startRepositories} from '../helm/repositories.ts';
import {configMap, release, statuses, writeChart} from '../helm/support.ts';
import {listed, nested, RELEASE, setUpHelm, use} from './support.ts';

const login = (url: string, password = JSON.stringify(LOGIN.password)) =>
  `url = "${url}"\nusername = "${LOGIN.username}"\npassword = ${password}`;

scenario('the logins of the provider block stay out of state, and a new token changes no plan', async (s) => {
  await setUpHelm(s, {}, '4');
  const server = await startRepositories(s.tf.directory);
  s.t.teardown(server.close);
  await server.publish('1.0.0');
  const connection = `config_path = ${JSON.stringify(s.tf.kubeconfig)}\n`;
  const config = `${release(s, `chart = "shop"\nrepository = "${server.plainOci}"`)}
    resource "terraform_data" "token" { input = "${LOGIN.password}" }`;

  s.tf.provider(connection);
  await s.fails('plan', config, /^Cannot load the chart: .* wants a login\. Give it one in the provider block.*\nat: /);
  s.tf.provider(connection + listed(3, 'registries', [login(server.plainOci, '"expired"')]));
  await s.fails('plan', config, /refused the provider's login/);
  s.tf.provider(connection + listed(3, 'registries', [login(server.plainOci, 'terraform_data.token.output')]));
  await s.applyOnly();
  s.t.deepEqual((await s.kube.get('ConfigMap', 'about')).data, {version: '1.0.0'});
  s.t.notRegex(JSON.stringify(s.attributes('kubernetes_helm_release.shop')), /hunter/);
  s.tf.provider(connection + listed(3, 'registries', [login(server.plainOci, '"another"')]));
  await s.expectNoChanges();
});

scenario("as hashicorp/helm 2, the provider block's registry and paths serve charts and dependencies", async (s) => {
  const helm = await setUpHelm(s, {});
  const server = await startRepositories(s.tf.directory);
  s.t.teardown(server.close);
  await server.publish('1.0.0');
  s.tf.env.SSL_CERT_FILE = server.caFile;
  const [repositories, cache] = [s.tf.path('my-repositories.yaml'), s.tf.path('my-cache')];
  await helm(
    'repo',
    'add',
    'team',
    `${server.url}/open`,
    `--repository-config=${repositories}`,
    `--repository-cache=${cache}`,
  );
  writeChart(s.tf.path('chart'), {
    'Chart.yaml': JSON.stringify({
      apiVersion: 'v2',
      name: 'outer',
      version: '1.0.0',
      dependencies: [{name: 'shop', version: '1.0.0', repository: server.oci}],
    }),
  });
  const block = `${nested(2, 'kubernetes', `config_path = ${JSON.stringify(s.tf.kubeconfig)}`)}
    ${listed(2, 'registry', [login(server.oci)])}
    repository_config_path = "${repositories}"\nrepository_cache = "${cache}"\nburst_limit = 300`;
  await use(s, 'bowline', 2, block);
  const {warnings} = await s.applyOnly(`${release(s, 'dependency_update = true', 'helm_release')}
    data "helm_template" "named" {\nname = "named"\nchart = "team/shop"\n}
    output "named" { value = data.helm_template.named.manifest }`);
  s.t.deepEqual((await s.kube.get('ConfigMap', 'about')).data, {version: '1.0.0'});
  s.t.regex(String(s.tf.outputs().named), /name: about/);
  s.t.regex(warnings.join(), /burst_limit is ignored/);
});

scenario('as hashicorp/helm 3, another driver is refused, and a kubeconfig may come with the apply', async (s) => {
  await setUpHelm(s, {'templates/a.yaml': configMap('about')});
  await use(s, 'bowline', 3, nested(3, 'kubernetes', 'config_path = "./later"'));
  s.tf.env.HELM_DRIVER = 'configmap';
  await s.fails('plan', release(s, '', 'helm_release'), /HELM_DRIVER is "configmap", and Bowline reads releases only/);
  delete s.tf.env.HELM_DRIVER;
  await s.tf.must(['plan', '-out=saved']);
  copyFileSync(s.tf.kubeconfig, s.tf.path('later'));
  await s.tf.must(['apply', 'saved']);
  s.t.deepEqual([await statuses(s), s.attributes(RELEASE).status], [['deployed'], 'deployed']);
});
