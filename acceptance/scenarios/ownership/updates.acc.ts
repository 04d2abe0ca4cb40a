// An update writes only what its plan changed.
import {scenario} from '../../harness/index.ts';
import {configMap, deployment, podTemplate} from '../objects.ts';
import {expectActions, twinNames, twins} from '../twins.ts';

scenario('a saved plan and -refresh=false leave alone what others wrote since', async (s) => {
  const config = (step) =>
    twins('flags', configMap(s, {step: String(step), beta: 'off', banner: 'hello'})) +
    twins('web', deployment(s, {minReadySeconds: step, revisionHistoryLimit: 5, template: podTemplate('shop')}));
  async function editByHand(n) {
    for (const name of twinNames('flags'))
      await s.kube.patch('ConfigMap', name, {data: {beta: `on-${n}`, banner: null}});
    for (const name of twinNames('web'))
      await s.kube.patch('Deployment', name, {
        spec: {revisionHistoryLimit: n, template: podTemplate('shop', {}, `hotfix:${n}`)},
      });
  }
  async function expectLive(step, data, limit, image) {
    for (const name of twinNames('flags'))
      s.t.deepEqual((await s.kube.get('ConfigMap', name)).data, {step: String(step), ...data}, name);
    for (const {metadata, spec} of await s.kube.list('Deployment'))
      s.t.deepEqual(
        [spec.minReadySeconds, spec.revisionHistoryLimit, spec.template.spec.containers[0].image],
        [step, limit, image],
        metadata.name,
      );
  }
  await s.applyOnly(config(1));

  await s.try('plan', config(2), ['-out=saved']);
  await editByHand(7);
  await s.applyOnly(undefined, ['saved']);
  await expectLive(2, {beta: 'on-7'}, 7, 'hotfix:7');

  await editByHand(8);
  await s.applyOnly(config(3), ['-refresh=false']);
  await expectLive(3, {beta: 'on-8'}, 8, 'hotfix:8');

  const forced = config(3).replaceAll('\nmanifest =', '\nfield_manager { force_conflicts = true }\nmanifest =');
  expectActions(s, await s.apply(forced), {flags: 'update', web: 'update'});
  await expectLive(3, {beta: 'off', banner: 'hello'}, 5, 'app:1');
});
