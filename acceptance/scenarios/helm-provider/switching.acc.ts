import {dig} from '../../../provider/support/json.ts';
import {scenario, type Scenario} from '../../harness/index.ts';
import {configMap, identityOf, release, statuses, WEB} from '../helm/support.ts';
import {listed, MAJORS, nested, RELEASE, setting, setUpHelm, use, type Major} from './support.ts';

const CHART = {
  ...WEB,
  'templates/about.yaml': configMap('about', '{pick: "{{ .Values.pick }}", note: "{{ .Values.note }}"}'),
};

/** As modules write it: with empty values for what is unset, a name that is set twice, and `metadata` in an output. */
const config = (s: Scenario, major: Major, note: string) =>
  release(
    s,
    `wait = false
    repository = ""
    devel = false
    keyring = null
    version = "${major === 2 ? '~1.0' : '1.0.0'}"
    values = ["", sensitive("note: ${note}")]
    ${listed(major, 'set', [...['a', 'b', 'c', 'd', 'e'].map((it) => setting('pick', it)), setting('mode', '<&>')])}
    ${listed(major, 'set_sensitive', [setting('auth.password', 'hunter-two')])}
    ${listed(major, 'set_list', [])}
    ${nested(major, 'postrender', 'binary_path = "cat"')}`,
    'helm_release',
  ) + `output "metadata" { value = ${RELEASE}.metadata${major === 2 ? '[0]' : ''} }`;

const dataOf = async (s: Scenario) => (await s.kube.get('ConfigMap', 'about')).data;

for (const major of MAJORS) {
  scenario(`hashicorp/helm ${major}'s state plans only drift, and goes back after an upgrade`, async (s) => {
    await setUpHelm(s, CHART);
    await use(s, 'peer', major);
    await s.applyOnly(config(s, major, 'first'));
    const [web, data] = [await identityOf(s, 'Deployment', 'web'), await dataOf(s)];

    await use(s, 'bowline', major);
    await s.expectNoChanges();
    await s.kube.patch('ConfigMap', 'about', {data: {pick: 'edited'}});
    s.t.deepEqual((await s.applyOnly()).actions, {[RELEASE]: 'update'});
    s.t.deepEqual([await dataOf(s), await statuses(s)], [data, ['deployed']]);

    s.tf.write('main.tf', config(s, major, 'unprinted'));
    const plan = await s.tf.must(['plan', '-no-color']);
    s.t.regex(plan, /~ ConfigMap\/about/);
    s.t.notRegex(plan, /unprinted|hunter/);
    await s.apply();
    s.t.deepEqual(await dataOf(s), {pick: dig(data, 'pick'), note: 'unprinted'});
    s.t.like(JSON.parse(String(dig(s.tf.outputs(), 'metadata', 'values'))), {
      auth: {password: '(sensitive value)'},
      note: 'unprinted',
    });

    await use(s, 'peer', major);
    await s.expectNoChanges();
    s.t.deepEqual([await identityOf(s, 'Deployment', 'web'), await statuses(s)], [web, ['superseded', 'deployed']]);
  });
}

scenario('a release that Bowline made as 2.x is read by the peer, and by Bowline as 3.x', async (s) => {
  await setUpHelm(s, CHART, '4');
  const plain = (major: Major) =>
    release(s, `wait = false\n${listed(major, 'set', [setting('note', 'a'), setting('pick', 'b')])}`, 'helm_release');
  await use(s, 'bowline', 2);
  await s.applyOnly(plain(2));
  await use(s, 'peer', 2);
  await s.expectNoChanges();
  await use(s, 'bowline', 3);
  await s.expectNoChanges(plain(3));
  s.t.deepEqual(await statuses(s), ['deployed']);
});

scenario("a write-only value of the peer's stays out of state, through an upgrade that is rolled back", async (s) => {
  const refused = '{{ if .Values.broken }}{apiVersion: v1, kind: Service, metadata: {name: broken}}{{ end }}';
  await setUpHelm(s, {'templates/about.yaml': CHART['templates/about.yaml'], 'templates/refused.yaml': refused});
  const secret = `atomic = true\nset_wo_revision = 1\n${listed(3, 'set_wo', [setting('note', 'hunter-two')])}`;
  const withSet = (name: string) => release(s, secret + listed(3, 'set', [setting(name, 'a')]), 'helm_release');
  await use(s, 'peer', 3);
  await s.applyOnly(withSet('pick'));
  await use(s, 'bowline', 3);
  await s.expectNoChanges();
  await s.fails('apply', withSet('broken'), /Service.*broken/);
  s.t.notRegex(s.tf.read('terraform.tfstate'), /hunter/);
  s.t.deepEqual(await dataOf(s), {pick: 'a', note: 'hunter-two'});
  await use(s, 'peer', 3);
  await s.expectNoChanges(withSet('pick'));
});

scenario('as hashicorp/helm 2, a generated configuration keeps the values of a release', async (s) => {
  const helm = await setUpHelm(s, {'templates/about.yaml': CHART['templates/about.yaml']});
  await helm('install', 'shop', './chart', '--set=note=hunter-two');
  await use(s, 'bowline', 2);
  s.tf.write('imports.tf', `import {\nto = ${RELEASE}\nid = "${s.ns}/shop"\n}`);
  // It fails for want of the chart, which the cluster does not locate.
  const {stdout} = await s.tf.exec(['plan', '-generate-config-out=main.tf']);
  s.t.notRegex(stdout + s.tf.read('main.tf'), /hunter/);
  await s.applyOnly(s.tf.read('main.tf').replace(/(chart += )"shop"/, '$1"./chart"'));
  s.t.deepEqual([await dataOf(s), await statuses(s)], [{pick: '', note: 'hunter-two'}, ['deployed']]);
});
