import {eventually, scenario} from '../../harness/index.ts';

const taints = (s, name, body, ...texts) =>
  `resource "kubernetes_node_taint" "${name}" {\nmetadata { name = "${s.ns}" }\n${body}\n${texts
    .map((text) => text.split(/[=:]/))
    .map(([key, value, effect]) => `taint {\nkey = "${key}"\nvalue = "${value}"\neffect = "${effect}"\n}\n`)
    .join('')}}\n`;

scenario('node_taint touches only its own taints, also after a switch', {simulated: true}, async (s) => {
  await s.kube.create({apiVersion: 'v1', kind: 'Node', metadata: {name: s.ns}, spec: {unschedulable: true}});
  s.t.teardown(() => s.kube.delete('Node', s.ns));
  const all = async () =>
    ((await s.kube.get('Node', s.ns)).spec.taints ?? []).map(
      ({key, value = '', effect}) => `${key}=${value}:${effect}`,
    );
  const present = async () => (await all()).filter((text) => !text.startsWith('node.kubernetes.io/')).sort();

  await s.tf.switchTo('3.1.0');
  await s.apply(taints(s, 'a', 'force = true', 'gpu=yes:NoSchedule'));
  await eventually('the taint of a cordoned node', async () =>
    (await all()).some((text) => text.includes('unschedulable')),
  );
  await s.kube.edit('Node', s.ns, ({spec}) => spec.taints.push({key: 'theirs', value: 'kept', effect: 'NoSchedule'}));
  await s.applyOnly(undefined, ['-refresh-only']);
  s.t.true(s.attributes('kubernetes_node_taint.a').taint.length > 1, 'the incumbent stores foreign taints');

  await s.tf.switchTo();
  await s.expectNoChanges();
  const first = taints(s, 'a', '', 'gpu=no:NoSchedule', 'gpu=:PreferNoSchedule');
  await s.apply(first + taints(s, 'b', '', 'spot=yes:NoSchedule'));
  s.t.deepEqual(await present(), [
    'gpu=:PreferNoSchedule',
    'gpu=no:NoSchedule',
    'spot=yes:NoSchedule',
    'theirs=kept:NoSchedule',
  ]);
  s.t.is(s.attributes('kubernetes_node_taint.a').id, `${s.ns},gpu=no:NoSchedule,gpu=:PreferNoSchedule`);

  await s.fails(
    'apply',
    first + taints(s, 'b', '', 'theirs=mine:NoSchedule'),
    /taint theirs:NoSchedule: conflict with[^]*force = true/,
  );
  await s.destroy();
  s.t.deepEqual(await present(), ['theirs=kept:NoSchedule']);
});
