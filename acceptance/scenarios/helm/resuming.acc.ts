import {scenario} from '../../harness/index.ts';
import {namesOf} from '../objects.ts';
import {ADDRESS, configMap, hookJob, release, setUp, statuses, values, writeChart} from './support.ts';

const CHART = {
  'templates/a.yaml': `${configMap('{{ .Release.Name }}', '{word: "{{ .Values.word }}"}')}
{{- range .Values.claims }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ . }}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
{{- end }}
{{- if .Values.fails }}
${hookJob('verify', 'post-install', 'example/crash-7:1')}
{{- end }}`,
};
const FAILED = /post-install hook Job/;
const RECORD = 'sh.helm.release.v1.shop.v1';

scenario('an unfinished install loses no claim that its plan has not named', {simulated: true}, async (s) => {
  await setUp(s, CHART);
  const config = (claims: string[], more = '') => release(s, `wait = false\n${more}\n${values({claims, fails: true})}`);
  const claims = async () =>
    (await s.kube.list('PersistentVolumeClaim')).flatMap(({metadata}) =>
      metadata.deletionTimestamp ? [] : [metadata.name],
    );
  await s.fails('apply', config(['a', 'b']), FAILED);

  await s.kube.delete('Secret', RECORD);
  const {warnings, errors} = await s.try(
    'apply',
    config(['a'], 'prune_data = true\natomic = true').replace('wait = false', ''),
  );
  s.t.regex(warnings.join('\n'), /is unfinished.*It then prunes.*PersistentVolumeClaim ".*\/b"/s);
  s.t.regex(errors.join('\n'), FAILED);
  s.t.deepEqual([await claims(), await namesOf(s, 'ConfigMap')], [['a'], []], 'atomic spares what it found');

  await s.fails('apply', config(['a']), FAILED);
  await s.applyOnly(release(s, `wait = false\n${values({claims: ['c']})}`).replace('name = "shop"', 'name = "store"'));
  s.t.deepEqual([await claims(), await namesOf(s, 'ConfigMap')], [['a', 'c'], ['store']]);

  await s.tf.must(['taint', ADDRESS]);
  const replaced = await s.try('plan');
  s.t.regex(replaced.warnings.join('\n'), /PersistentVolumeClaim ".*\/c"/);
});

scenario(
  "an unfinished install is not another state's, and stays its own once mended",
  {simulated: true},
  async (s) => {
    const {helm} = await setUp(s, CHART);
    writeChart(s.tf.path('other'), {'templates/a.yaml': configMap('other')});
    await s.fails('apply', release(s, values({fails: true})), FAILED);
    const state = s.tf.read('terraform.tfstate');

    s.tf.remove('terraform.tfstate');
    await s.fails('apply', release(s, 'chart = "./other"'), /release ".*\/shop" already exists/);
    s.t.deepEqual([await namesOf(s, 'ConfigMap'), await statuses(s), s.tf.instances()], [['shop'], ['failed'], []]);

    s.tf.write('terraform.tfstate', state);
    await helm('upgrade', 'shop', './chart', '--set=word=hunter-1');
    const named = (n: number) =>
      release(s, `values = [sensitive("word: hunter-${n}")]\nsensitive_values = ["hunter-${n}"]`);
    await s.applyOnly(named(1));
    s.t.deepEqual(await statuses(s), ['superseded', 'deployed']);

    await helm('upgrade', 'shop', './chart', '--set=word=hunter-2');
    const {text} = await s.printedPlan(named(3));
    s.t.regex(text, /data.word: changes \(/);
    s.t.notRegex(text, /hunter/);
  },
);
