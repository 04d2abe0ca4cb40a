import {readFileSync} from 'node:fs';
import {scenario} from '../harness/index.ts';

const secret = (s, body, metadata = '') =>
  `resource "kubernetes_secret_v1" "login" {\n${s.meta('login', metadata)}\n${body}\n}\n`;
const data = async (s) =>
  Object.fromEntries(
    Object.entries((await s.kube.get('Secret', 'login')).data ?? {}).map(([key, value]) => [key, atob(value)]),
  );

scenario('write-only data leaves the state, and appears in no log', {simulated: true}, async (s) => {
  Object.assign(s.tf.env, {TF_LOG_CORE: 'warn', TF_LOG_PROVIDER: 'trace'});
  await s.apply(secret(s, 'data = { password = "made-up-alpha" }'));

  await s.applyOnly(secret(s, 'data_wo = { password = "made-up-alpha", old = "made-up-bravo" }\ndata_wo_revision = 1'));
  const log = s.tf.read('terraform.log');
  s.t.regex(log, /PATCH/, 'the provider did log');
  s.t.deepEqual(await data(s), {password: 'made-up-alpha', old: 'made-up-bravo'});
  await s.expectNoChanges();
  s.t.notRegex(log + s.tf.read('terraform.tfstate') + s.tf.instances()[0].private, /made-up|bWFkZS11cC/);
  s.t.false(log.includes(JSON.parse(readFileSync(s.tf.kubeconfig, 'utf8')).users[0].user.token));

  await s.apply(secret(s, 'data_wo = { password = "made-up-charlie" }\ndata_wo_revision = 2'));
  s.t.deepEqual(await data(s), {password: 'made-up-charlie'});
  await s.apply(secret(s, 'data = { user = "app" }'));
  s.t.deepEqual(await data(s), {user: 'app'});
});

scenario('keys move between data and binary_data, and an immutable Secret is replaced', async (s) => {
  await s.apply(secret(s, 'data = { a = "1", b = "2" }'));
  await s.apply(
    secret(s, 'data = { a = "1" }\nbinary_data = { b = base64encode("3"), raw = "/w==" }\nimmutable = true'),
  );
  s.t.deepEqual(await data(s), {a: '1', b: '3', raw: '\xff'});
  await s.reimport();
  s.t.deepEqual((await s.apply(secret(s, 'data = { a = "4" }\nimmutable = true'))).actions, {
    'kubernetes_secret_v1.login': 'replace',
  });
  s.t.deepEqual(await data(s), {a: '4'});
});

scenario('data that was never configured is for others to fill, and can be read', async (s) => {
  const account = `resource "kubernetes_service_account_v1" "robot" {\n${s.meta('robot')}\n}\n`;
  const token = secret(
    s,
    'type = "kubernetes.io/service-account-token"',
    'annotations = { "kubernetes.io/service-account.name" = kubernetes_service_account_v1.robot.metadata[0].name }',
  );
  await s.apply(account + token);
  s.t.regex(s.attributes('kubernetes_secret_v1.login').data.token, /^ey/);

  await s.kube.patch('Secret', 'login', {data: {extra: btoa('1')}}, 'operator');
  await s.apply(account + token.replace('annotations', 'labels = { step = "two" }\nannotations'));
  s.t.like(await data(s), {extra: '1', namespace: s.ns});
});
