// A claim that an autoscaler has grown is neither shrunk nor replaced.
import {eventually, scenario} from '../../harness/index.ts';
import {claim} from '../objects.ts';
import {expectActions, importTwins, twinNames, twins, uidsOf} from '../twins.ts';

const KIND = 'PersistentVolumeClaim';

scenario('a grown claim keeps its size through plans, an import and later edits', {simulated: true}, async (s) => {
  const config = (size, metadata?, more?) =>
    ['made', 'found'].map((label) => twins(label, claim(s, size, {}, metadata), more)).join('');
  const sizes = async () => (await s.kube.list(KIND)).map(({spec}) => spec.resources.requests.storage);
  await s.applyOnly(twins('made', claim(s, '2Gi')));
  for (const name of twinNames('found')) await s.kube.create(claim(s, '2Gi')(name));
  for (const name of twinNames('made', 'found')) {
    await eventually('the claim to bind', async () => (await s.kube.get(KIND, name)).status.phase === 'Bound');
    await s.kube.patch(KIND, name, {spec: {resources: {requests: {storage: '8Gi'}}}}, 'volume-autoscaler');
    await eventually(
      'the volume to grow',
      async () => (await s.kube.get(KIND, name)).status.capacity.storage === '8Gi',
    );
  }
  const before = await uidsOf(s, KIND);
  const expectKept = async (size) =>
    s.t.deepEqual([await uidsOf(s, KIND), await sizes()], [before, Array(4).fill(size)]);

  const {actions} = await s.apply(config('2Gi') + importTwins(s, 'found', 'v1', KIND));
  s.t.deepEqual(
    Object.keys(actions).filter((address) => address.endsWith('.made')),
    [],
  );
  await expectKept('8Gi');

  const labels = {tier: 'gold'};
  expectActions(s, await s.apply(config('2Gi', {labels})), {made: 'update', found: 'update'});
  await expectKept('8Gi');
  for (const {metadata} of await s.kube.list(KIND)) s.t.deepEqual(metadata.labels, labels);

  await s.apply(config('4Gi', {labels}));
  await expectKept('8Gi');
  // The size is the autoscaler's field now, so a manifest has to take it.
  const forced = {manifest: 'field_manager { force_conflicts = true }'};
  await s.apply(config('16Gi', {labels}, forced));
  await expectKept('16Gi');
});
