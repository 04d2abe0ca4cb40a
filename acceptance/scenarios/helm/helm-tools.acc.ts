import {dig} from '../../../provider/support/json.ts';
import {scenario} from '../../harness/index.ts';
import {namesOf} from '../objects.ts';
import {ADDRESS, containerOf, HELM_VERSIONS, release, setUp, values, WEB} from './support.ts';

for (const version of HELM_VERSIONS) {
  scenario(
    `Helm ${version} works on a release, and its revision shows in the next plan`,
    {simulated: true},
    async (s) => {
      const {helm} = await setUp(s, WEB, version);
      await s.applyOnly(release(s, `wait = false\ndescription = "By the team"\n${values({mode: 'fast'})}`));
      s.t.is(await helm('list', '--deployed', '--short'), 'shop\n');
      s.t.like(JSON.parse(await helm('get', 'values', 'shop', '--all', '--output=json')), {mode: 'fast', debug: true});
      s.t.regex(await helm('history', 'shop'), /deployed.*shop-1.0.0.*By the team/);

      await helm('upgrade', 'shop', './chart', '--set=extra=true,image=example/web:2');
      const plan = await s.tf.must(['plan', '-no-color']);
      s.t.regex(plan, /example\/web:2 -> example\/web:1 \(drift, by revision 2\)/);
      s.t.regex(plan, /- ConfigMap\/extra/);
      await s.apply();
      s.t.deepEqual([dig(await containerOf(s), 'image'), await namesOf(s, 'ConfigMap')], ['example/web:1', []]);

      await helm('rollback', 'shop', '2');
      s.t.is(dig(await containerOf(s), 'image'), 'example/web:2');
      await helm('uninstall', 'shop');
      s.t.deepEqual([await namesOf(s, 'Deployment'), await namesOf(s, 'ConfigMap')], [[], []]);
      s.t.deepEqual(await s.plan(), {[ADDRESS]: 'create'});
    },
  );
}
