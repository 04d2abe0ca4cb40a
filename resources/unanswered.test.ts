// The hooks of single kinds after a request that failed.
import test from 'ava';
import {standaloneSession} from '../provider/engine/session/session.ts';
import {forbidden, serve, status} from '../provider/kube/testing/server.ts';
import {registry} from './index.ts';
import {claimHooks} from './storage/persistent-volume-claim.hooks.ts';

const THROTTLED = status(429, 'TooManyRequests');
const absent = status(404, 'NotFound', 'not found', {name: 'app'});
const metadata = {name: 'app', namespace: 'web', uid: 'ours'};

async function refreshJob(session) {
  const job = await registry.resources.kubernetes_job_v1();
  return job.read({state: {metadata: [metadata], run_once: true}}, session);
}
const createdClaim = (spec) => (session) => claimHooks.created({metadata, spec}, {}, session);

for (const [title, work, reply, expected] of [
  ['a Job that is gone does not run again for throttling', refreshJob, THROTTLED, 'fails'],
  ['a Job that is gone warns without the right to list events', refreshJob, forbidden('list'), /may have completed/],
  ['a claim warns of a volume that it cannot read', createdClaim({volumeName: 'disk'}), THROTTLED, /earlier claim/],
  ['a claim warns of a class that it cannot read', createdClaim({storageClassName: 'ssd'}), THROTTLED, /is waited for/],
]) {
  test(title, async (t) => {
    const route = (response, seen) => (seen.path.endsWith('/jobs/app') ? absent : reply)(response, seen);
    const session = standaloneSession((await serve(t, [route], {budget: {totalMs: 0}})).client);
    if (expected === 'fails') return void (await t.throwsAsync(work(session), {message: /whether Job .* completed/}));
    await work(session);
    t.regex(session.diagnostics.all.map(({detail}) => detail).join(), expected);
  });
}
