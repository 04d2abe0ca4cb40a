// A larger claim template reaches a StatefulSet's claims, and no replica or claim is lost wherever that is cut short.
import {execFileSync} from 'node:child_process';
import {successorNonce} from '../../../provider/objects/managers.ts';
import {startFront} from '../../harness/front.ts';
import {eventually, scenario} from '../../harness/index.ts';
import {podTemplate, statefulSet} from '../objects.ts';
import {expectActions, twinNames, twins, uidsOf} from '../twins.ts';

const CLAIM = 'PersistentVolumeClaim';
const retention = {persistentVolumeClaimRetentionPolicy: {whenDeleted: 'Delete', whenScaled: 'Delete'}};
const sizes = async (s) => new Set((await s.kube.list(CLAIM)).map(({spec}) => spec.resources.requests.storage));

const untilBound = (s, count) =>
  eventually('the claims to bind and the pods to run', async () => {
    const objects = [...(await s.kube.list(CLAIM)), ...(await s.kube.list('Pod'))];
    return objects.filter(({status}) => ['Bound', 'Running'].includes(status.phase)).length === 2 * count;
  });

scenario('a set grows with its pods kept, and takes further edits', {simulated: true}, async (s) => {
  const config = (size, spec, metadata?) => twins('db', statefulSet(s, size, {...retention, ...spec}, metadata));
  await s.applyOnly(config('1Gi', {replicas: 2, minReadySeconds: 1}, {labels: {old: 'yes'}}));
  await untilBound(s, 4);
  const before = await uidsOf(s, 'Pod', CLAIM);

  const grown = await s.apply(config('3Gi', {replicas: 2, minReadySeconds: 1}, {labels: {old: 'yes', new: 'yes'}}));
  expectActions(s, grown, {db: 'update'});
  s.t.deepEqual([await uidsOf(s, 'Pod', CLAIM), await sizes(s), grown.warnings], [before, new Set(['3Gi']), []]);

  const edited = (name) => {
    const spec = {...retention, replicas: 3, template: podTemplate(name, {}, 'app:2')};
    return statefulSet(s, '3Gi', spec, {labels: {new: 'yes'}})(name);
  };
  s.t.deepEqual((await s.apply(twins('db', edited))).warnings, []);
  await untilBound(s, 6);
  s.t.deepEqual(await sizes(s), new Set(['3Gi']));
  for (const {metadata, spec} of await s.kube.list('StatefulSet'))
    s.t.deepEqual(
      [metadata.labels, spec.minReadySeconds, spec.template.spec.containers[0].image],
      [{new: 'yes'}, undefined, 'app:2'],
    );
});

/** Each pair of sets gets as many writes through as its number says. The last pair needs no more, which is checked. */
const LABELS = Array.from({length: 10}, (_, i) => `cut${i}`);
const NAMES = twinNames(...LABELS);
const ALL_AT_ONCE = [`-parallelism=${NAMES.length}`];

/** Sends the provider through a front that stops each set's resize at another write. */
async function cutShort(s, fault) {
  const sets = await s.kube.list('StatefulSet');
  const [writes, cut] = [new Map(), new Set()];
  const front = await startFront(s.tf.kubeconfig, ({method, url = ''}) => {
    // A create has the set's name only in its body.
    const {name} =
      sets.find(({metadata}) => url.includes(metadata.name) || url.includes(successorNonce(metadata.uid)))?.metadata ??
      {};
    if (!name || method === 'GET' || url.includes('dryRun')) return undefined;
    writes.set(name, (writes.get(name) ?? 0) + 1);
    if (writes.get(name) <= Number(name.at(-1))) return undefined;
    cut.add(name);
    return fault;
  });
  s.t.teardown(() => front.close());
  s.tf.provider(`host = "${front.url}"`);
  return cut;
}

scenario(
  'a resize that fails or is killed at any write loses no replica and no claim',
  {simulated: true},
  async (s) => {
    const config = (size, minReadySeconds?) =>
      LABELS.map((label) =>
        twins(label, statefulSet(s, size, {...retention, podManagementPolicy: 'Parallel', minReadySeconds}), {
          typed: 'wait_for_rollout = false',
        }),
      ).join('');
    await s.applyOnly(config('1Gi'));
    for (const name of NAMES) await s.kube.patch('StatefulSet', name, {spec: {replicas: 2}}, 'autoscaler');
    await untilBound(s, 2 * NAMES.length);
    const before = await uidsOf(s, 'Pod', CLAIM);

    async function expectResumed(cut, size, minReadySeconds) {
      s.tf.provider(`config_path = "${s.tf.kubeconfig}"`);
      s.t.deepEqual(
        twinNames('cut0', 'cut6', 'cut9').filter((name) => cut.has(name)),
        twinNames('cut0', 'cut6'),
      );
      s.t.deepEqual((await s.applyOnly(config(size), ALL_AT_ONCE)).warnings, []);
      s.t.deepEqual((await s.apply(config(size, minReadySeconds), ALL_AT_ONCE)).warnings, []);
      const sets = await s.kube.list('StatefulSet');
      s.t.deepEqual(
        sets.map(({metadata, spec}) => [metadata.name, spec.replicas, metadata.deletionTimestamp]),
        NAMES.map((name) => [name, 2, undefined]),
      );
      s.t.deepEqual([await uidsOf(s, 'Pod', CLAIM), await sizes(s)], [before, new Set([size])]);
    }

    const refused = await cutShort(s, 403);
    await s.try('apply', config('2Gi'), ALL_AT_ONCE);
    await expectResumed(refused, '2Gi', 1);

    const held = await cutShort(s, 'hold');
    s.tf.write('main.tf', config('3Gi', 1));
    let [terraform, output] = [0, ''];
    const applying = s.tf.command('apply', ALL_AT_ONCE, (child) => {
      terraform = child.pid;
      child.stdout.on('data', (text) => (output += text));
    });
    const finished = () => output.split('"type":"apply_complete"').length - 1;
    await eventually('each resize to be held or done', async () => held.size + finished() === NAMES.length);
    const plugins = execFileSync('pgrep', ['-P', String(terraform)], {encoding: 'utf8'});
    for (const pid of plugins.trim().split('\n')) process.kill(Number(pid), 'SIGKILL');
    s.t.is((await applying).code, 1);
    await expectResumed(held, '3Gi', 2);
  },
);
