// A plan tries the new object before anything deletes the old one.
import {scenario} from '../../harness/index.ts';
import {claim, configMap, deployment, objectIn, podTemplate, secret} from '../objects.ts';
import {addressesOf, expectActions, namedIn, twinNames, twins, uidsOf} from '../twins.ts';

const REFUSED = /would refuse the replacement/;
const invalid = {
  template: podTemplate('shop', {containers: [{name: 'app', image: 'app:1', ports: [80, 81].map(port)}]}),
};
const renamed = (make) => (name) => make(`${name}-next`);

/** Only the server knows that two ports may not share a name. */
function port(containerPort) {
  return {name: 'http', containerPort};
}

scenario('an invalid successor fails the plan, whatever asks for the replacement', async (s) => {
  const [built, unknown] = ['1', '${terraform_data.build.id}'].map((build) => ({annotations: {build}}));
  // The old object's metadata, and its successor.
  const rows = Object.entries({
    renamed: [built, renamed(deployment(s, invalid))],
    asked: [built, deployment(s, invalid)],
    tainted: [built, deployment(s, invalid)],
    moved: [built, deployment(s, invalid, {namespace: `${s.ns}-next`})],
    unknown: [built, renamed(deployment(s, invalid, unknown))],
    unknownandnew: [{}, renamed(deployment(s, invalid, unknown))],
    unknownandasked: [built, deployment(s, invalid, unknown)],
  });
  const labels = rows.map(([label]) => label);
  await s.applyOnly(rows.map(([label, [metadata]]) => twins(label, deployment(s, {}, metadata))).join(''));
  const before = await uidsOf(s, 'Deployment');
  for (const address of addressesOf(s, 'tainted')) await s.tf.must(['taint', address]);

  const {errors} = await s.try(
    'apply',
    'resource "terraform_data" "build" {}\n' + rows.map(([label, [, successor]]) => twins(label, successor)).join(''),
    addressesOf(s, 'asked', 'unknownandasked').map((address) => `-replace=${address}`),
  );
  s.t.deepEqual(namedIn(errors, REFUSED), twinNames(...labels));
  for (const error of errors) s.t.regex(error, /Duplicate value: "http"/);
  s.t.deepEqual(await uidsOf(s, 'Deployment'), before);
  // A destroy plans the configuration first.
  s.tf.write('main.tf', '');
});

scenario('a successor may need its own node port, or a namespace that the same apply makes', async (s) => {
  const service =
    (nodePorts, more = {}) =>
    (name) =>
      objectIn(s, 'v1', 'Service', {
        spec: {type: 'NodePort', ports: [{port: 80, nodePort: nodePorts[name]}], ...more},
      })(name);
  await s.applyOnly(twins('door', service({})) + twins('settings', configMap(s, {a: '1'})));
  const nodePorts = async () =>
    Object.fromEntries(
      (await s.kube.list('Service')).map(({metadata, spec}) => [metadata.name, spec.ports[0].nodePort]),
    );
  const [ports, before] = [await nodePorts(), await uidsOf(s, 'Service')];
  const replace = addressesOf(s, 'door').map((address) => `-replace=${address}`);
  const next = `${s.ns}-next`;
  s.t.teardown(() => s.kube.delete('Namespace', next));
  const moved =
    `resource "kubernetes_namespace_v1" "next" {\nmetadata { name = "${next}" }\n}\n` +
    twins('settings', configMap(s, {a: '1'}, {namespace: '${kubernetes_namespace_v1.next.metadata[0].name}'}));

  const wrong = await s.try('plan', twins('door', service(ports, {healthCheckNodePort: 30999})) + moved, replace);
  s.t.deepEqual(namedIn(wrong.errors, REFUSED), twinNames('door'), 'the taken port hides no other refusal');

  await s.applyOnly(twins('door', service(ports)) + moved, replace);
  s.t.deepEqual(await nodePorts(), ports);
  for (const [key, uid] of Object.entries(await uidsOf(s, 'Service'))) s.t.not(uid, before[key]);
  for (const name of twinNames('settings')) s.t.deepEqual((await s.kube.get('ConfigMap', name, next)).data, {a: '1'});
  // A namespace takes long to go, so the teardown deletes it without waiting.
  await s.tf.must(['state', 'rm', 'kubernetes_namespace_v1.next']);
});

scenario("the refusal of a Secret's successor quotes none of its values", async (s) => {
  const login = (type, key, value) => twins('login', secret(s, {type, stringData: {[key]: value}}));
  await s.applyOnly(login('Opaque', 'pin', 'made-up-alpha'));
  s.tf.env.TF_LOG_PROVIDER = 'trace';
  const {errors, stdout} = await s.try(
    'plan',
    login('kubernetes.io/dockerconfigjson', '.dockerconfigjson', 'made-up-bravo'),
  );
  s.t.deepEqual(namedIn(errors, REFUSED), twinNames('login'));
  const said = errors.map((text) => text.replace(/\nat: .*/, '')).join() + s.tf.read('terraform.log');
  s.t.regex(said, /POST/, 'the provider did log');
  s.t.notRegex(said, /made-up|bWFkZS11cC/);
  s.t.notRegex(stdout, /bWFkZS11cC/);
  expectActions(s, await s.try('plan', login('example.com/pin', 'pin', 'made-up-alpha')), {login: 'replace'});
});

scenario('an edit for which the cluster would drop a field deletes nothing', {simulated: true}, async (s) => {
  const restored = (namespace) => {
    const dataSourceRef = {apiGroup: 'example.com', kind: 'Backup', name: 'nightly', namespace};
    return twins('disk', claim(s, '1Gi', {storageClassName: 'absent', dataSourceRef}), {
      typed: 'wait_until_bound = false',
    });
  };
  await s.applyOnly(restored());
  const {errors} = await s.try('plan', restored('backups'));
  s.t.deepEqual(namedIn(errors, /would drop a field.*dataSourceRef/s), twinNames('disk'));
  s.tf.write('main.tf', '');
});
