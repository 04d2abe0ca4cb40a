import {eventually, scenario} from '../../harness/index.ts';
import {podTemplate} from '../workloads.ts';

const job = (s, name, {top = '', spec = '', image = 'app:1'}) => `resource "kubernetes_job_v1" "${name}" {
  run_once = true
  ${top}
  ${s.meta(name)}
  spec {
    ${spec}
    ${podTemplate({name, image})}
  }
}\n`;
const at = (name) => `kubernetes_job_v1.${name}`;

scenario('a Job with run_once stays done until its configuration changes', {simulated: true}, async (s) => {
  const fleeting = 'ttl_seconds_after_finished = 0';
  const config = (top, limit) =>
    job(s, 'waited', {top, spec: `${fleeting}\nbackoff_limit = ${limit}`}) +
    job(s, 'kept', {top, spec: `backoff_limit = ${limit}`}) +
    job(s, 'unwatched', {top: 'wait_for_completion = false', spec: fleeting});
  const removed = () => eventually('the time to live', async () => (await s.kube.list('Job')).length === 1);
  await s.applyOnly(config('', 1));
  await removed();
  await eventually('the event', async () =>
    (await s.kube.list('v1/Event')).some((it) => it.reason === 'Completed' && it.involvedObject.name === 'unwatched'),
  );
  await s.kube.patch('Job', 'kept', {metadata: {labels: {edited: 'by-hand'}}});
  await s.expectNoChanges();

  const timeouts = 'timeouts { create = "5m" }';
  const {uid} = (await s.kube.get('Job', 'kept')).metadata;
  s.t.deepEqual((await s.applyOnly(config(timeouts, 1))).actions, {[at('waited')]: 'update', [at('kept')]: 'update'});
  s.t.like(await s.kube.list('Job'), [{metadata: {uid}}]);

  s.t.deepEqual((await s.apply(config(timeouts, 2))).actions, {[at('waited')]: 'replace', [at('kept')]: 'replace'});
  s.t.not((await s.kube.get('Job', 'kept')).metadata.uid, uid);
  await removed();
  s.t.deepEqual(await s.plan(config(timeouts, 2).replace('run_once = true', '')), {[at('waited')]: 'replace'});
});

scenario('a Job with run_once that has gone runs again only if it never completed', {simulated: true}, async (s) => {
  const config = job(s, 'imported', {}) + job(s, 'slow', {top: 'wait_for_completion = false', image: 'slow-600:1'});
  await s.applyOnly(config);
  await s.tf.must(['state', 'rm', at('imported')]);
  await s.applyOnly(`${config}import {\nto = ${at('imported')}\nid = "${s.ns}/imported"\n}`);
  for (const name of ['imported', 'slow'])
    await s.kube.client.remove(await s.kube.ref('Job', name), {...s.kube.options, propagation: 'Background'});
  s.t.deepEqual(await s.plan(), {[at('slow')]: 'create'});
});

scenario('a plan warns that a tainted Job has completed, and untaint keeps it', {simulated: true}, async (s) => {
  const warningsOf = async (...args) => (await s.try('plan', undefined, args)).warnings;
  await s.applyOnly(job(s, 'done', {}));
  s.t.deepEqual(await warningsOf(`-replace=${at('done')}`), []);
  await s.tf.must(['taint', at('done')]);
  s.t.regex((await warningsOf()).join(), /has completed, and will run again.*untaint/);
  await s.tf.must(['untaint', at('done')]);
  s.t.deepEqual((await s.expectNoChanges()).warnings, []);
});
