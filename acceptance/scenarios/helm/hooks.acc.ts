import {dig} from '../../../provider/support/json.ts';
import {scenario} from '../../harness/index.ts';
import {namesOf} from '../objects.ts';
import {configMap, containerOf, hookJob, release, setUp, statuses, values, WEB} from './support.ts';

const marker = (name: string, events: string, more = '') =>
  configMap(name, '{}', `{helm.sh/hook: "${events}", ${more}}`);

scenario('hooks run by event and weight, and go by their delete policies', {simulated: true}, async (s) => {
  await setUp(s, {
    'templates/a.yaml':
      configMap('object') +
      marker('a-second', 'pre-install', 'helm.sh/hook-weight: "10"') +
      marker('b-first', 'pre-install', 'helm.sh/hook-weight: "-5"') +
      hookJob('check', 'pre-install', 'example/job:1', 'helm.sh/hook-delete-policy: hook-succeeded') +
      marker('c-last', 'post-install') +
      marker('test', 'test') +
      marker('leaving', 'pre-delete') +
      marker('left', 'post-delete'),
  });
  const inOrder = async () =>
    (await s.kube.list('ConfigMap'))
      .sort((a, b) => Number(a.metadata.resourceVersion) - Number(b.metadata.resourceVersion))
      .map(({metadata}) => metadata.name)
      .filter((name) => name !== 'kube-root-ca.crt');
  await s.applyOnly(release(s));
  s.t.deepEqual(await inOrder(), ['b-first', 'a-second', 'object', 'c-last']);
  s.t.deepEqual(await namesOf(s, 'Job'), []);
  await s.destroy();
  s.t.deepEqual(await inOrder(), ['b-first', 'a-second', 'c-last', 'leaving', 'left']);
});

scenario("a failed hook gives its pod's cause, and atomic rolls back", {simulated: true}, async (s) => {
  const hooks =
    hookJob('verify', 'post-install,post-upgrade', '{{ .Values.job }}') + marker('rolled-back', 'post-rollback');
  const {helm} = await setUp(s, {...WEB, 'templates/hooks.yaml': hooks}, '3');
  const failing = release(
    s,
    `atomic = true\n${values({job: 'example/crash-7:1', image: 'example/web:2', extra: true})}`,
  );
  await s.fails('apply', failing, /post-install hook Job ".*\/verify" failed.*Pod verify-\w+: .*7/s);
  s.t.deepEqual([await statuses(s), await namesOf(s, 'Deployment'), s.tf.instances()], [[], [], []]);

  const working = release(s, `atomic = true\n${values({job: 'example/job:1'})}`);
  await s.applyOnly(working);
  await s.fails('apply', failing, /post-upgrade hook Job/);
  s.t.is(dig(await containerOf(s), 'image'), 'example/web:1');
  s.t.deepEqual(await namesOf(s, 'ConfigMap'), ['rolled-back']);
  s.t.regex(
    await helm('history', 'shop'),
    /1\s.*superseded.*\n2\s.*failed.*post-upgrade hook.*\n3\s.*deployed.*Rollback to 1/,
  );
  await s.expectNoChanges(working);
});
