import {webcrypto, X509Certificate} from 'node:crypto';
import {Pkcs10CertificateRequestGenerator} from '@peculiar/x509';
import {eventually, scenario} from '../../harness/index.ts';

const algorithm = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
const keys = await webcrypto.subtle.generateKey(algorithm, false, ['sign', 'verify']);
const pem = (
  await Pkcs10CertificateRequestGenerator.create({name: 'CN=tester', keys, signingAlgorithm: algorithm}, webcrypto)
).toString('pem');

const CLIENT = 'signer_name = "kubernetes.io/kube-apiserver-client"\nusages = ["client auth"]';
const request = (spec = CLIENT) => `spec {\nrequest = ${JSON.stringify(pem)}\n${spec}\n}`;
const signing = (s, type, more = '', spec = CLIENT) =>
  `resource "kubernetes_certificate_signing_request${type}" "c" {\nmetadata { name = "${s.ns}" }\n${request(spec)}\n${more}\n}\n`;
const token = (s, name, spec = '') =>
  `resource "kubernetes_token_request_v1" "${name}" {\n${s.meta('robot')}\n${spec}\n}\n`;
const claimsOf = (text) => JSON.parse(Buffer.from(text.split('.')[1], 'base64url').toString());
const robot = (s) => s.kube.create({apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name: 'robot'}});

scenario('tokens and certificates switch from the incumbent and back', async (s) => {
  await robot(s);
  const config = (audience) =>
    token(s, 'plain') +
    token(s, 'narrow', `spec { audiences = ["${audience}"] }`) +
    signing(s, '_v1', '', `${CLIENT}\nexpiration_seconds = ${audience === 'vault' ? 3600 : 7200}`);
  await s.tf.switchTo('3.1.0');
  await s.apply(config('vault'));
  await s.tf.switchTo();
  await s.expectNoChanges();

  const {actions} = await s.apply(config('bank') + token(s, 'ours'));
  s.t.deepEqual(actions, {
    'kubernetes_certificate_signing_request_v1.c': 'replace',
    'kubernetes_token_request_v1.narrow': 'replace',
    'kubernetes_token_request_v1.ours': 'create',
  });
  const {aud, sub} = claimsOf(s.attributes('kubernetes_token_request_v1.narrow').token);
  s.t.deepEqual([aud, sub], [['bank'], `system:serviceaccount:${s.ns}:robot`]);
  s.t.is(s.attributes('kubernetes_token_request_v1.ours').spec[0].expiration_seconds, 3600);
  s.t.is(
    new X509Certificate(s.attributes('kubernetes_certificate_signing_request_v1.c').certificate).subject,
    'CN=tester',
  );
  s.t.is(await s.kube.find('CertificateSigningRequest', s.ns), undefined);

  await s.tf.switchTo('3.1.0');
  await s.expectNoChanges();
});

scenario('the old signing request works, and moves to _v1 with its certificate', async (s) => {
  await s.fails(
    'plan',
    signing(s, '', '', ''),
    /Move to kubernetes_certificate_signing_request_v1 and set signer_name/,
  );
  s.t.regex((await s.applyOnly(signing(s, ''))).warnings.join('\n'), /is deprecated/);
  const {certificate} = s.attributes('kubernetes_certificate_signing_request.c');
  s.t.is(new X509Certificate(certificate).subject, 'CN=tester');
  const moved =
    'moved {\nfrom = kubernetes_certificate_signing_request.c\nto = kubernetes_certificate_signing_request_v1.c\n}';
  await s.apply(signing(s, '_v1') + moved);
  s.t.is(s.attributes('kubernetes_certificate_signing_request_v1.c').certificate, certificate);
});

scenario('a request that is denied or ignored says so and leaves nothing behind', async (s) => {
  const manual = (limit) => signing(s, '_v1', `auto_approve = false\ntimeouts { create = "${limit}" }`);
  await s.fails('apply', manual('1s'), /not ready within 1s[^]*nobody has approved it/);
  s.t.is(await s.kube.find('CertificateSigningRequest', s.ns), undefined);

  const denied = s.fails('apply', manual('1m'), /It was denied \(Policy: not today\)/);
  const live = await eventually('the request', () => s.kube.find('CertificateSigningRequest', s.ns));
  const status = {conditions: [{type: 'Denied', status: 'True', reason: 'Policy', message: 'not today'}]};
  const ref = await s.kube.ref('CertificateSigningRequest', s.ns);
  await s.kube.client.replace(ref, {...live, status}, {...s.kube.options, subresource: 'approval'});
  await denied;
  s.t.is(await s.kube.find('CertificateSigningRequest', s.ns), undefined);
  s.t.deepEqual(s.tf.instances(), []);
});

scenario("someone else's request is left alone, and can be imported once it is signed", async (s) => {
  const spec = {request: btoa(pem), signerName: 'kubernetes.io/kube-apiserver-client', usages: ['client auth']};
  const live = await s.kube.create({
    apiVersion: 'certificates.k8s.io/v1',
    kind: 'CertificateSigningRequest',
    metadata: {name: s.ns},
    spec,
  });
  s.t.teardown(() => s.kube.delete('CertificateSigningRequest', s.ns));
  await s.fails('apply', signing(s, '_v1'), /already exists: It was left untouched/);

  const ref = await s.kube.ref('CertificateSigningRequest', s.ns);
  const status = {conditions: [{type: 'Approved', status: 'True'}]};
  await s.kube.client.replace(ref, {...live, status}, {...s.kube.options, subresource: 'approval'});
  const issued = await eventually(
    'a certificate',
    async () => (await s.kube.get('CertificateSigningRequest', s.ns)).status.certificate,
  );
  const address = 'kubernetes_certificate_signing_request_v1.c';
  const {actions} = await s.applyOnly(`${signing(s, '_v1')}import {\nto = ${address}\nid = "${s.ns}"\n}`);
  s.t.deepEqual(actions, {[address]: 'import'});
  s.t.is(s.attributes(address).certificate, atob(issued));
});

scenario('ephemeral credentials reach a Secret and stay out of state', async (s) => {
  await robot(s);
  await s.applyOnly(`
    ephemeral "kubernetes_token_request_v1" "t" {
      ${s.meta('robot')}
      spec { expiration_seconds = 900 }
    }
    ephemeral "kubernetes_certificate_signing_request_v1" "c" {
      metadata { name = "${s.ns}" }
      ${request()}
    }
    resource "kubernetes_secret_v1" "s" {
      ${s.meta('credentials')}
      data_wo_revision = 1
      data_wo = {
        token = ephemeral.kubernetes_token_request_v1.t.token
        expiry = ephemeral.kubernetes_token_request_v1.t.expiration_timestamp
        certificate = ephemeral.kubernetes_certificate_signing_request_v1.c.certificate
      }
    }`);
  const {data} = await s.kube.get('Secret', 'credentials');
  const {exp, iat} = claimsOf(atob(data.token));
  s.t.deepEqual([exp - iat, exp * 1000], [900, Date.parse(atob(data.expiry))]);
  s.t.is(new X509Certificate(atob(data.certificate)).subject, 'CN=tester');
  s.t.false(s.tf.read('terraform.tfstate').includes(atob(data.token)));
});
