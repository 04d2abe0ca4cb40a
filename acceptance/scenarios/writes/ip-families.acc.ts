// A headless Service without a selector gets both IP families, which this cluster refuses once it has a selector.
import {scenario} from '../../harness/index.ts';
import {expectActions, twinNames, twins} from '../twins.ts';

const selector = {app: 'web'};

const headless = (s, label, spec = {}) =>
  twins(label, (name) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: {name, namespace: s.ns},
    spec: {clusterIP: 'None', ports: [{port: 80}], ...spec},
  }));

const familiesOf = async (s, label) =>
  (await Promise.all(twinNames(label).map((name) => s.kube.get('Service', name)))).map(
    ({spec}) => `${spec.ipFamilyPolicy} ${spec.ipFamilies}`,
  );

scenario('a headless Service that gains a selector gives up the family that the cluster lacks', async (s) => {
  const edits = {
    plain: [{}, {}, 'SingleStack IPv4'],
    dropped: [{ipFamilyPolicy: 'RequireDualStack'}, {}, 'SingleStack IPv4'],
    preferring: [{}, {ipFamilyPolicy: 'PreferDualStack'}, 'PreferDualStack IPv4'],
    named: [{}, {ipFamilies: ['IPv4']}, 'SingleStack IPv4'],
    both: [{}, {ipFamilyPolicy: 'PreferDualStack', ipFamilies: ['IPv4']}, 'PreferDualStack IPv4'],
    other: [{ipFamilyPolicy: 'SingleStack', ipFamilies: ['IPv6']}, {}, 'SingleStack IPv4'],
  };
  const labels = Object.keys(edits);
  const config = (spec) => labels.map((label) => headless(s, label, spec(edits[label]))).join('');
  const updates = Object.fromEntries(labels.map((label) => [label, 'update']));
  await s.apply(config(([before]) => before));
  for (const more of [{selector}, {selector, publishNotReadyAddresses: true}, {}]) {
    expectActions(s, await s.apply(config(([, after]) => ({...after, ...more}))), updates);
    if (!more.selector) continue;
    for (const label of labels) s.t.deepEqual(await familiesOf(s, label), Array(2).fill(edits[label][2]), label);
  }
});

scenario('a headless Service without a selector takes any families in place, as a create would', async (s) => {
  const [six, four] = [{ipFamilies: ['IPv6']}, {ipFamilyPolicy: 'SingleStack', ipFamilies: ['IPv4']}];
  const rows = Object.entries({
    reordered: [{}, six, 'RequireDualStack IPv6,IPv4'],
    narrowed: [six, four, 'SingleStack IPv4'],
    widened: [four, {ipFamilies: ['IPv4', 'IPv6']}, 'RequireDualStack IPv4,IPv6'],
  });
  const config = (step) => rows.map(([label, row]) => headless(s, label, row[step])).join('');
  await s.applyOnly(config(0));
  expectActions(s, await s.apply(config(1)), Object.fromEntries(rows.map(([label]) => [label, 'update'])));
  for (const [label, [, , expected]] of rows) s.t.deepEqual(await familiesOf(s, label), [expected, expected], label);
});

scenario('a family that the configuration or another manager asks for is not given up', async (s) => {
  const required = {ipFamilyPolicy: 'RequireDualStack'};
  const config = (more = {}) => headless(s, 'stated', {...required, ...more}) + headless(s, 'theirs', more);
  await s.apply(config());
  for (const ipFamilyPolicy of ['PreferDualStack', 'RequireDualStack'])
    for (const name of twinNames('theirs')) await s.kube.patch('Service', name, {spec: {ipFamilyPolicy}}, 'mesh');
  const {errors} = await s.try('apply', config({selector}));
  s.t.is(errors.filter((error) => /not configured for dual-stack/.test(error)).length, 4);
  for (const label of ['stated', 'theirs'])
    s.t.deepEqual(await familiesOf(s, label), Array(2).fill('RequireDualStack IPv4,IPv6'));
});
