// A resource stands for the object that it made or imported, not for whichever has the name.
import {scenario} from '../../harness/index.ts';
import {configMap} from '../objects.ts';
import {addressesOf, expectActions, importTwins, namedIn, twinNames, twins, uidsOf} from '../twins.ts';

const ANOTHER = /re-created outside Terraform/;
const LABELS = ['destroyed', 'renamed', 'updated', 'imported'];

scenario('another object under the name is reported by every plan, and taken over only on request', async (s) => {
  const settings = (label, data = {a: '1'}) => twins(label, configMap(s, data));
  await s.applyOnly(LABELS.map((label) => settings(label)).join(''));
  const made = await uidsOf(s, 'ConfigMap');
  for (const name of twinNames(...LABELS)) {
    await s.kube.delete('ConfigMap', name);
    await s.kube.create(configMap(s, {a: '1'})(name), 'restorer');
  }
  const theirs = await uidsOf(s, 'ConfigMap');

  await s.applyOnly(undefined, ['-refresh-only']);
  const state = s.tf.read('terraform.tfstate');
  for (const name of twinNames(...LABELS)) s.t.true(state.includes(made[`ConfigMap ${name}`]), name);
  for (const args of [[], ['-refresh-only'], ['-destroy'], ['-refresh=false'], ['-destroy', '-refresh=false']]) {
    const {warnings} = await s.try('plan', undefined, args);
    s.t.deepEqual([...new Set(namedIn(warnings, ANOTHER))], twinNames(...LABELS), `plan ${args.join(' ')}`);
  }

  await s.tf.must(['state', 'rm', ...addressesOf(s, 'imported')]);
  const outcome = await s.applyOnly(
    twins('renamed', (name) => configMap(s, {a: '1'})(`${name}-next`)) +
      settings('updated', {a: '1', b: '2'}) +
      settings('imported') +
      importTwins(s, 'imported', 'v1', 'ConfigMap'),
  );
  expectActions(s, outcome, {destroyed: 'delete', renamed: 'replace', updated: 'update', imported: 'import'});
  s.t.like(await uidsOf(s, 'ConfigMap'), theirs);
  s.t.deepEqual((await s.expectNoChanges()).warnings, []);

  await s.destroy();
  const left = (await s.kube.list('ConfigMap')).map(({metadata}) => metadata.name);
  s.t.deepEqual(
    left.filter((name) => name !== 'kube-root-ca.crt'),
    twinNames('destroyed', 'renamed'),
  );
});
