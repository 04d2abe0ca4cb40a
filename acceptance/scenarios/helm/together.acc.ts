// Several releases in one apply, with no `depends_on` among them.
import {scenario} from '../../harness/index.ts';
import {configMap, definition, release, setUp, values, writeChart} from './support.ts';

/** Its plan takes longer than that of the chart which needs it. */
const SLOW = '{{ range until 3000 }}{{ range until 1000 }}{{ end }}{{ end }}';
const MISSED_LOOKUP = '{{ $_ := lookup "v1" "Secret" .Release.Namespace "absent" }}';

for (const [title, template] of [
  ['', SLOW],
  [', although its own objects are unknown', MISSED_LOOKUP],
]) {
  scenario(`an upgrade is planned with the CRD that a new release brings${title}`, async (s) => {
    const group = `${s.ns}.example.com`;
    s.t.teardown(() => s.kube.delete('CustomResourceDefinition', `queues.${group}`));
    const queue = `{apiVersion: ${group}/v1, kind: Queue, metadata: {name: orders}}`;
    await setUp(s, {
      'templates/all.yaml': `${configMap('settings')}{{ if .Capabilities.APIVersions.Has "${group}/v1" }}\n---\n${queue}\n{{ end }}`,
    });
    writeChart(s.tf.path('operator'), {'crds/queues.yaml': definition(group), 'templates/all.yaml': template});
    await s.applyOnly(release(s));

    const operator = release(s, 'chart = "./operator"').replaceAll('"shop"', '"operator"');
    const {changes} = await s.printedPlan(release(s, values({edited: true})) + operator);
    s.t.regex(changes.join('\n'), /^\+ Queue.*orders/m);
    await s.apply();
    s.t.truthy(await s.kube.find(`${group}/v1/Queue`, 'orders'));
  });
}
