// Ways to connect, each as a user of the real server who may write ConfigMaps in one namespace and nothing else.
import {KeyObject, webcrypto} from 'node:crypto';
import {mkdirSync, readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {Pkcs10CertificateRequestGenerator} from '@peculiar/x509';
import {httpProxy, socksProxy} from '../../../provider/kube/testing/proxies.ts';
import {listen} from '../../../provider/kube/testing/server.ts';
import {scenario} from '../../harness/index.ts';
import {configMap} from '../workloads.ts';

const RBAC = 'rbac.authorization.k8s.io';

async function admit(s, user) {
  const metadata = {name: 'writer'};
  const rules = [{apiGroups: [''], resources: ['configmaps'], verbs: ['*']}];
  await s.kube.create({apiVersion: `${RBAC}/v1`, kind: 'Role', metadata, rules});
  await s.kube.create({
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata,
    roleRef: {apiGroup: RBAC, kind: 'Role', ...metadata},
    subjects: [{apiGroup: RBAC, kind: 'User', name: user}],
  });
  const {clusters, users} = JSON.parse(readFileSync(s.tf.kubeconfig, 'utf8'));
  const {server, 'certificate-authority-data': ca} = clusters[0].cluster;
  return {port: Number(new URL(server).port), ca: atob(ca), adminToken: users[0].user.token};
}

/** The server's refusal of a Secret says whom it saw. */
async function expectToBe(s, user) {
  const secret = `resource "kubernetes_secret_v1" "denied" {\n${s.meta('denied')}\n}\n`;
  await s.fails('apply', configMap(s, 'data = { a = "1" }') + secret, new RegExp(`User "${user}" cannot create`));
  s.t.deepEqual((await s.kube.get('ConfigMap', 'settings')).data, {a: '1'});
}

scenario('an inline client certificate, through a SOCKS proxy, with tls_server_name', {simulated: true}, async (s) => {
  const {port, ca} = await admit(s, 'carrier');
  const signingAlgorithm = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
  const keys = await webcrypto.subtle.generateKey(signingAlgorithm, true, ['sign', 'verify']);
  const request = await Pkcs10CertificateRequestGenerator.create(
    {name: 'CN=carrier', keys, signingAlgorithm},
    webcrypto,
  );
  await s.applyOnly(`resource "kubernetes_certificate_signing_request_v1" "login" {
    metadata { name = "${s.ns}" }
    spec {
      request     = ${JSON.stringify(request.toString('pem'))}
      signer_name = "kubernetes.io/kube-apiserver-client"
      usages      = ["client auth"]
    }
  }`);

  const asked = [];
  s.tf.provider(`
    host                   = "https://localhost:${port}"
    tls_server_name        = "kubernetes.default"
    proxy_url              = "socks5://127.0.0.1:${await listen(s.t, socksProxy(port, asked))}"
    cluster_ca_certificate = ${JSON.stringify(ca)}
    client_certificate     = ${JSON.stringify(s.attributes('kubernetes_certificate_signing_request_v1.login').certificate)}
    client_key             = ${JSON.stringify(KeyObject.from(keys.privateKey).export({type: 'pkcs8', format: 'pem'}))}`);
  await expectToBe(s, 'carrier');
  s.t.deepEqual([...new Set(asked)], ['localhost']);
});

scenario('merged kubeconfigs, with a token file, impersonation and an HTTP proxy', {simulated: true}, async (s) => {
  const {port, ca, adminToken} = await admit(s, 'understudy');
  const asked = [];
  const proxy = `http://u:p@127.0.0.1:${await listen(s.t, httpProxy(port, 'u:p', asked))}`;
  const savedOnWindows = (...lines) => `\uFEFF${lines.join('\r\n')}\r\n`;
  mkdirSync(s.tf.path('cluster'));
  mkdirSync(s.tf.path('user'));
  s.tf.write('cluster/ca.pem', ca);
  s.tf.write(
    'cluster/config',
    savedOnWindows(
      'current-context: elsewhere',
      'users:',
      'clusters:',
      `- {name: test, cluster: {server: "https://127.0.0.1:${port}", certificate-authority: ca.pem, proxy-url: "${proxy}"}}`,
      'contexts:',
      '- {name: work, context: {cluster: test, user: me}}',
    ),
  );
  s.tf.write('user/token', `${adminToken}\n`);
  s.tf.write('user/config', JSON.stringify({users: [{name: 'me', user: {tokenFile: 'token', as: 'understudy'}}]}));

  s.tf.provider('');
  Object.assign(s.tf.env, {KUBE_CONFIG_PATHS: 'cluster/config:absent:user/config', KUBE_CTX: 'work'});
  await expectToBe(s, 'understudy');
  s.t.deepEqual([...new Set(asked)], [`127.0.0.1:${port}`]);
});

scenario('an OIDC login is refreshed, and its new tokens are saved', {simulated: true}, async (s) => {
  const {port, ca, adminToken} = await admit(s, 'visitor');
  const issuer = createServer(({url}, response) => {
    const tokens = {id_token: adminToken, refresh_token: 'second'};
    response.end(JSON.stringify(url === '/token' ? tokens : {token_endpoint: `${issuerUrl}/token`}));
  });
  const issuerUrl = `http://127.0.0.1:${await listen(s.t, issuer)}`;
  const config = {'idp-issuer-url': issuerUrl, 'client-id': 'bowline', 'refresh-token': 'first'};
  s.tf.write(
    'config',
    JSON.stringify({
      'current-context': 'work',
      contexts: [{name: 'work', context: {cluster: 'test', user: 'me'}}],
      clusters: [
        {name: 'test', cluster: {server: `https://127.0.0.1:${port}`, 'certificate-authority-data': btoa(ca)}},
      ],
      users: [{name: 'me', user: {as: 'visitor', 'auth-provider': {name: 'oidc', config}}}],
    }),
  );
  s.tf.provider('config_path = "config"');
  await expectToBe(s, 'visitor');
  s.t.regex(readFileSync(s.tf.path('config'), 'utf8'), /refresh-token"?: "?second/);
});
