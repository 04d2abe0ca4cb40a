// A value that only apply reveals never replaces an object that holds data.
import {scenario} from '../../harness/index.ts';
import {claim, configMap, statefulSet} from '../objects.ts';
import {expectActions, namedIn, twinNames, twins, uidsOf} from '../twins.ts';

const later = (name) => `\${terraform_data.later.output.${name}}`;
const config = (s, round, values) =>
  `resource "terraform_data" "later" {\ninput = ${JSON.stringify(values)}\ntriggers_replace = ${round}\n}\n` +
  twins('disk', claim(s, '1Gi', {volumeMode: later('mode')})) +
  twins('store', statefulSet(s, '1Gi', {replicas: 0, podManagementPolicy: later('policy')})) +
  twins('named', (name) => configMap(s, {a: '1'})(`${name}-${later('suffix')}`));

scenario(
  'an unknown is planned in place with a warning, and loses nothing if it differs',
  {simulated: true},
  async (s) => {
    const values = {mode: 'Filesystem', policy: 'Parallel', suffix: 'a'};
    await s.applyOnly(config(s, 1, values));
    const holders = () => uidsOf(s, 'PersistentVolumeClaim', 'StatefulSet');
    const before = await holders();

    const same = await s.apply(config(s, 2, values));
    expectActions(s, same, {disk: 'update', store: 'update', named: 'replace'});
    s.t.deepEqual(namedIn(same.warnings, /is not known yet/), twinNames('disk', 'store'));
    s.t.deepEqual(await holders(), before);

    const differing = await s.try('apply', config(s, 3, {...values, mode: 'Block', policy: 'OrderedReady'}));
    s.t.deepEqual(
      new Set(differing.errors.map((text) => text.split(':')[0])),
      new Set(['Provider produced inconsistent final plan']),
    );
    s.t.deepEqual(await holders(), before);
    for (const {metadata} of await s.kube.list('PersistentVolumeClaim')) s.t.falsy(metadata.deletionTimestamp);

    const next = await s.try('plan');
    expectActions(s, next, {disk: 'replace', store: 'replace'});
    s.t.deepEqual(namedIn(next.warnings, /deletes data/), twinNames('disk'));
  },
);
