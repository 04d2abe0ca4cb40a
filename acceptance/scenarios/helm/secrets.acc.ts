import {X509Certificate, createPrivateKey} from 'node:crypto';
import {dig} from '../../../provider/support/json.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {configMap, release, setUp, statuses, values} from './support.ts';

const secretOf = async (s: Scenario, name: string, key: string) =>
  Buffer.from(String(dig(await s.kube.get('Secret', name), 'data', key)), 'base64').toString();

scenario('what a chart draws at random stays until its input changes, and applies from a saved plan', async (s) => {
  await setUp(s, {
    'templates/tls.yaml': `{{ $pair := genSelfSignedCertWithKey "web" nil nil 1 (genPrivateKey "ecdsa") }}
apiVersion: v1
kind: Secret
metadata: {name: tls}
data: {key: {{ b64enc $pair.Key }}}
${configMap('public', '{certificate: {{ quote $pair.Cert }}, at: "{{ now | unixEpoch }}", tag: "{{ .Values.tag }}"}')}`,
  });
  async function certificateInStep(): Promise<string> {
    const certificate = String(dig(await s.kube.get('ConfigMap', 'public'), 'data', 'certificate'));
    s.t.true(new X509Certificate(certificate).checkPrivateKey(createPrivateKey(await secretOf(s, 'tls', 'key'))));
    return certificate;
  }
  await s.apply(release(s, values({tag: 1})));
  const first = await certificateInStep();

  await s.kube.delete('Secret', 'tls');
  await s.applyOnly(release(s, `timeout = 60\n${values({tag: 1})}`));
  s.t.is(await certificateInStep(), first);

  s.tf.write('main.tf', release(s, values({tag: 2})));
  await s.tf.must(['plan', '-out=saved']);
  await s.tf.must(['apply', 'saved']);
  s.t.not(await certificateInStep(), first);
  await s.expectNoChanges();

  s.tf.write('main.tf', release(s, values({tag: 3})));
  await s.tf.must(['plan', '-out=saved']);
  s.tf.write('chart/templates/more.yaml', configMap('more'));
  s.t.regex((await s.tf.exec(['apply', '-no-color', 'saved'])).stderr, /chart_digest/);
  s.t.deepEqual(await statuses(s), ['superseded', 'deployed']);
});

scenario('sensitive and write-only values are masked wherever they land', {cli: 'terraform'}, async (s) => {
  const {helm} = await setUp(s, {
    'templates/NOTES.txt': 'Log in with {{ .Values.password }}, {{ .Values.token }} or {{ .Values.plain }}.',
    'templates/a.yaml': `${configMap('settings', '{url: "db://{{ .Values.password }}@db", token: "{{ b64enc .Values.token }}", tag: "{{ .Values.tag }}"}')}---
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {token: "{{ .Values.token }}", plain: "{{ .Values.plain }}"}}`,
  });
  const config = (n: number, revision: number) => `
    variable "token" {\ndefault = "written-${n}"\nephemeral = true\n}
    ${release(
      s,
      `values = [sensitive("plain: marked-${n}"), "tag: ${n}"]
      set_sensitive = [{name = "password", value = "hunter-${n}"}]
      set_wo = [{name = "token", value = var.token}]
      set_wo_revision = ${revision}`,
    )}`;
  const leak = new RegExp(`hunter-|written-|marked-|${btoa('written-').slice(0, 10)}`);
  const applied = async (text: string) => {
    s.tf.write('main.tf', text);
    s.t.notRegex(await s.tf.must(['apply', '-auto-approve', '-no-color']), leak);
    s.t.notRegex(s.tf.read('terraform.tfstate'), /written-/);
    return secretOf(s, 'login', 'token');
  };
  s.t.is(await applied(config(1, 1)), 'written-1');
  await s.kube.patch('ConfigMap', 'settings', {data: {copy: 'x', tag: 'written-1'}});
  s.t.is(await applied(config(2, 1)), 'written-1', 'it stays until its revision changes');
  s.t.is(dig(await s.kube.get('ConfigMap', 'settings'), 'data', 'url'), 'db://hunter-2@db');

  s.tf.write('main.tf', config(2, 2));
  s.t.notRegex(await s.tf.must(['plan', '-var=token=written-early', '-out=saved', '-no-color']), leak);
  await s.tf.must(['apply', '-var=token=written-late', 'saved']);
  s.t.is(await secretOf(s, 'login', 'token'), 'written-late');
  await s.expectNoChanges();

  await helm('rollback', 'shop', '1');
  s.t.is(await applied(config(2, 2)), 'written-late', "another's revision does not decide what was sent");
  s.tf.write('main.tf', release(s, values({token: 'none'})));
  await s.tf.must(['apply', '-auto-approve']);
  await helm('rollback', 'shop', '1');
  await s.tf.must(['apply', '-auto-approve', '-refresh-only']);
  s.t.notRegex(s.tf.read('terraform.tfstate'), /written-/);
});
