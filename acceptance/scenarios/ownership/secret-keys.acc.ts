// The keys of a Secret that someone else rotates or adds.
import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {secret} from '../objects.ts';
import {uidsOf} from '../twins.ts';

const dataOf = async (s, name) =>
  Object.fromEntries(
    Object.entries((await s.kube.get('Secret', name)).data ?? {}).map(([key, value]) => [key, atob(value)]),
  );
const ignoring = (path) => `lifecycle {\nignore_changes = [${path}]\n}`;

const WAYS = {
  'computed-data': ['data', 'computed_fields = ["data.token"]'],
  'computed-text': ['stringData', 'computed_fields = ["stringData.token"]'],
  'computed-text-as-data': ['stringData', 'computed_fields = ["data.token"]'],
  'ignored-data': ['data', ignoring('manifest.data.token')],
  'ignored-text': ['stringData', ignoring('manifest.stringData.token')],
};
const NAMES = [...Object.keys(WAYS), 'typed'];

function rotated(s, user, type = 'Opaque') {
  const values = {stringData: {user, token: 'initial'}, data: {user: btoa(user), token: btoa('initial')}};
  return (
    Object.entries(WAYS)
      .map(([name, [section, more]]) => manifest(name, secret(s, {type, [section]: values[section]})(name), more))
      .join('') +
    `resource "kubernetes_secret_v1" "typed" {\n${s.meta('typed')}\ntype = "${type}"\ndata = ${JSON.stringify(values.stringData)}\n${ignoring('data["token"]')}\n}\n`
  );
}

scenario('a rotated value outlives edits, and never reaches state', async (s) => {
  const rotate = async (token) => {
    for (const name of NAMES) await s.kube.patch('Secret', name, {data: {token: btoa(token)}}, 'rotator');
  };
  const expectAll = async (data) => {
    for (const name of NAMES) s.t.deepEqual({name, ...(await dataOf(s, name))}, {name, ...data});
  };
  await s.applyOnly(rotated(s, 'ann'));
  await rotate('made-up-alpha');
  await s.expectNoChanges();
  await s.apply(rotated(s, 'bob'));
  await expectAll({user: 'bob', token: 'made-up-alpha'});

  const manifests = JSON.stringify(s.tf.instances().filter(({type}) => type === 'kubernetes_manifest'));
  s.t.regex(manifests, /"token":null/);
  s.t.notRegex(manifests, /made-up|bWFkZS11cC/);

  await rotate('made-up-bravo');
  await s.applyOnly(rotated(s, 'cy'), ['-refresh=false']);
  await expectAll({user: 'cy', token: 'made-up-bravo'});

  // Terraform plans a new object from the configuration, without ignore_changes.
  await s.applyOnly(rotated(s, 'cy', 'example.com/login'));
  await expectAll({user: 'cy', token: 'initial'});

  await rotate('made-up-charlie');
  await s.applyOnly(
    undefined,
    s.tf.instances().map(({address}) => `-replace=${address}`),
  );
  await expectAll({user: 'cy', token: 'initial'});
});

scenario("a write-only Secret keeps others' keys, and an immutable one its object", {simulated: true}, async (s) => {
  const writeOnly = (name, data, revision, more = '') =>
    `resource "kubernetes_secret_v1" "${name}" {\n${s.meta(name)}\ndata_wo = ${JSON.stringify(data)}\ndata_wo_revision = ${revision}\n${more}\n}\n`;
  const frozen = writeOnly('frozen', {key: 'one'}, 1, 'immutable = true');
  const config = (data, revision) => writeOnly('made', data, revision) + writeOnly('found', data, revision) + frozen;
  await s.applyOnly(writeOnly('made', {key: 'one', spare: 'one'}, 1));
  await s.kube.patch('Secret', 'made', {data: {chain: btoa('theirs')}}, 'issuer');
  await s.kube.create(secret(s, {stringData: {key: 'one', chain: 'theirs'}})('found'), 'issuer');
  await s.kube.create(secret(s, {immutable: true, stringData: {key: 'one', chain: 'theirs'}})('frozen'), 'issuer');
  const before = await uidsOf(s, 'Secret');

  const imports = ['found', 'frozen'].map(
    (name) => `import {\nto = kubernetes_secret_v1.${name}\nid = "${s.ns}/${name}"\n}\n`,
  );
  await s.apply(config({key: 'one', spare: 'one'}, 1) + imports.join(''));
  await s.apply(config({key: 'two'}, 2));
  s.t.deepEqual(await uidsOf(s, 'Secret'), before);
  s.t.deepEqual(await Promise.all(['made', 'found', 'frozen'].map((name) => dataOf(s, name))), [
    {key: 'two', chain: 'theirs'},
    {key: 'two', chain: 'theirs'},
    {key: 'one', chain: 'theirs'},
  ]);

  const next = config({key: 'two'}, 2).replace(frozen, writeOnly('frozen', {key: 'two'}, 2, 'immutable = true'));
  s.t.deepEqual(await s.plan(next), {'kubernetes_secret_v1.frozen': 'replace'});
});
