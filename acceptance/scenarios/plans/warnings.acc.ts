import {scenario} from '../../harness/index.ts';
import {manifest} from '../manifest/manifests.ts';
import {deployment, objectIn, podTemplate} from '../objects.ts';
import {twins} from '../twins.ts';

scenario('warnings about one matter share a summary, which says what the matter is', async (s) => {
  const app = (container) =>
    deployment(s, {template: podTemplate('shop', {containers: [{name: 'app', image: 'app:1', ...container}]})});
  const repeated = (name) => ({env: ['1', '2'].map((value) => ({name, value}))});
  const config =
    twins('memory', (name, form) => app({resources: {requests: {memory: form === 'typed' ? '100m' : '200m'}}})(name)) +
    manifest('zone', app(repeated('ZONE'))('zone')) +
    manifest('region', app(repeated('REGION'))('region')) +
    manifest(
      'legacy',
      objectIn(
        s,
        'v1',
        'Service',
        {spec: {ports: [{port: 80}]}},
        {annotations: {'service.kubernetes.io/topology-aware-hints': 'auto'}},
      )('legacy'),
    ) +
    `resource "kubernetes_role" "old" {\n${s.meta('old')}\nrule {\napi_groups = [""]\nresources = ["pods"]\nverbs = ["get"]\n}\n}\n` +
    `data "kubernetes_namespace" "old" {\nmetadata {\nname = "${s.ns}"\n}\n}\n`;
  const {stdout} = await s.applyOnly(config);

  const warnings = stdout
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .flatMap((line) => JSON.parse(line).diagnostic ?? []);
  const summariesOf = (pattern) => {
    const matching = warnings.filter(({detail}) => pattern.test(detail));
    s.t.true(matching.length > 1, `several warnings match ${pattern}`);
    return [...new Set(matching.map(({summary}) => summary))];
  };
  s.t.deepEqual(summariesOf(/fractional byte/), ['The cluster warns: fractional byte value "…" is invalid']);
  s.t.deepEqual(summariesOf(/ZONE|REGION/), ['The cluster warns: hides previous definition of "…"']);
  for (const name of ['kubernetes_role', 'kubernetes_namespace', 'topology-aware-hints'])
    s.t.true(
      warnings.some(({detail}) => detail.includes(name)),
      name,
    );
  s.t.is(summariesOf(/deprecated/).length, 1);
});
