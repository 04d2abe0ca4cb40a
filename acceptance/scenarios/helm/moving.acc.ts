import {dig, type JsonObject} from '../../../provider/support/json.ts';
import {decodeRelease, encodeRelease, withStatus} from '../../../provider/helm/record.ts';
import {scenario} from '../../harness/index.ts';
import {namesOf} from '../objects.ts';
import {
  ADDRESS,
  configMap,
  containerOf,
  identityOf,
  release,
  setUp,
  statuses,
  values,
  variablesOf,
  WEB,
  withHashicorpHelm,
} from './support.ts';

/** As real charts do, it keeps a key that it finds, and has a checksum of another draw of that key. */
const DRAWING = {
  ...WEB,
  'templates/_key.tpl': `{{ define "key" }}{{ dig "data" "key" (randAlpha 9) (lookup "v1" "ConfigMap" .Release.Namespace "kept") }}{{ end }}`,
  'templates/kept.yaml': configMap('kept', '{key: {{ include "key" . }}, sum: "{{ include "key" . | sha256sum }}"}'),
  'templates/drawn.yaml':
    configMap('drawn', '{key: {{ randAlpha 9 }}}') +
    configMap('ran-{{ .Release.Revision }}', '{}', '{helm.sh/hook: pre-upgrade}'),
};

scenario('a move from helm_release changes nothing, and a field that is dropped afterwards leaves', async (s) => {
  await setUp(s, DRAWING);
  await withHashicorpHelm(s);
  const more =
    'wait = false\nset = [{name = "mode", value = "12345678"}]\nset_sensitive = [{name = "unused", value = "hunter-two"}]';
  await s.applyOnly(release(s, more, 'helm_release'));
  const [web, drawn] = [await identityOf(s, 'Deployment', 'web'), await s.kube.get('ConfigMap', 'drawn')];

  const {actions} = await s.apply(`${release(s, more)}moved {\nfrom = helm_release.shop\nto = ${ADDRESS}\n}`);
  s.t.deepEqual(actions, {[ADDRESS]: 'move'});
  s.t.deepEqual([await identityOf(s, 'Deployment', 'web'), await s.kube.get('ConfigMap', 'drawn')], [web, drawn]);
  s.t.is(JSON.parse(s.attributes(ADDRESS).metadata.values).unused, 'hunter-two');

  await s.apply(release(s, `${more}\n${values({debug: false})}`));
  s.t.like(await containerOf(s), {env: [{name: 'MODE', value: '12345678'}]});
  s.t.deepEqual([await variablesOf(s), await statuses(s)], [['MODE'], ['superseded', 'deployed']]);
});

scenario("a release moves from hashicorp/helm 2, and goes back to that provider's 3 by an import", async (s) => {
  await setUp(s, WEB);
  await withHashicorpHelm(s, '2.17.0');
  await s.applyOnly(release(s, 'wait = false\nset {\nname = "mode"\nvalue = "fast"\n}', 'helm_release'));
  const web = await identityOf(s, 'Deployment', 'web');

  const more = 'wait = false\nset = [{name = "mode", value = "fast"}]';
  const {actions} = await s.apply(`${release(s, more)}moved {\nfrom = helm_release.shop\nto = ${ADDRESS}\n}`);
  s.t.deepEqual([actions, await statuses(s)], [{[ADDRESS]: 'move'}, ['deployed']]);
  await s.apply(release(s, `${more}\n${values({extra: true})}`));

  await withHashicorpHelm(s);
  s.tf.write(
    'main.tf',
    `${release(s, more, 'helm_release')}import {\nto = helm_release.shop\nid = "${s.ns}/shop"\n}
    removed {\nfrom = ${ADDRESS}\nlifecycle { destroy = false }\n}`,
  );
  await s.tf.must(['init', '-upgrade']);
  await s.tf.must(['apply', '-auto-approve']);
  s.t.deepEqual([await identityOf(s, 'Deployment', 'web'), await namesOf(s, 'ConfigMap')], [web, []]);
});

scenario(
  'an import takes over an upgrade that helm left pending long ago, and prints none of its values',
  async (s) => {
    const {helm} = await setUp(s, DRAWING, '3');
    await helm('install', 'shop', './chart', '--set=extra=true');
    await helm('upgrade', 'shop', './chart', '--set=mode=hunter-two');
    for (const [revision, status] of [
      [1, 'deployed'],
      [2, 'pending-upgrade'],
    ] as const) {
      const name = `sh.helm.release.v1.shop.v${revision}`;
      const stored = await decodeRelease(String(dig(await s.kube.get('Secret', name), 'data', 'release')));
      const patch: JsonObject = {
        metadata: {labels: {status, modifiedAt: '1'}},
        data: {release: stored && (await encodeRelease(withStatus(stored, status)))},
      };
      await s.kube.patch('Secret', name, patch);
    }
    const web = await identityOf(s, 'Deployment', 'web');

    const more = 'wait = false\nset_sensitive = [{name = "mode", value = "hunter-two"}]';
    s.tf.write('main.tf', `${release(s, more)}import {\nto = ${ADDRESS}\nid = "${s.ns}/shop"\n}`);
    s.t.notRegex(await s.tf.must(['apply', '-auto-approve', '-no-color']), /hunter/);
    await s.expectNoChanges();
    s.t.is(await identityOf(s, 'Deployment', 'web'), web);
    s.t.deepEqual(await statuses(s), ['superseded', 'failed', 'deployed']);
  },
);
