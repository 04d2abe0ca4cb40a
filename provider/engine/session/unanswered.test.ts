// Each place that goes on after a failed request either fails or says that it could not look.
import test from 'ava';
import {ApiError} from '../../kube/index.ts';
import {forbidden, json, notFound, ref, reset, serve, status} from '../../kube/testing/server.ts';
import {doubtfulAllocation} from '../writes/allocations.ts';
import {causesOfStall} from '../waits/causes.ts';
import {checkOnServer} from '../writes/dry-run.ts';
import {forcedReplacements} from '../replacement/replacement.ts';
import {schemaIfAny} from '../reads/schemas.ts';
import {standaloneSession} from './session.ts';
import {trySuccessor} from '../replacement/successor.ts';
import {completedUnseen} from '../waits/wait.ts';

const FAULTS = {throttling: status(429, 'TooManyRequests'), 'a reset': reset, 'a refusal': forbidden('get')};
const discovery = json({resources: [{name: 'configmaps', kind: 'ConfigMap', namespaced: true}]});
const object = {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'app', namespace: 'web'}};
const job = {...object, apiVersion: 'batch/v1', kind: 'Job', spec: {ttlSecondsAfterFinished: 0}};
const context = {action: 'write'};
const refusedAddress = new ApiError('', {status: 422, causes: [{message: 'failed to allocate IP 10.0.0.9: no'}]});
const candidates = () => [{path: ['data'], reason: 'immutable'}];

async function sessionWith(t, reply) {
  const route = (response, seen) => (seen.path === '/api/v1' ? discovery : reply)(response, seen);
  const {client, seen} = await serve(t, [route], {budget: {totalMs: 0}});
  const session = standaloneSession(client);
  return {session: {...session, settings: {...session.settings, dryRun: 'error'}}, seen};
}

const tryWrite = (session) =>
  checkOnServer({verb: 'update', ref, context}, session, (it) => it.client.mergePatch(ref, {}, it));

for (const [place, work, unanswered, refused = unanswered] of [
  ['a dry run', tryWrite, /has not tried the update of ConfigMap "web\/app"/],
  [
    "the trial of a replacement's new object",
    (session) => trySuccessor({value: object, unknownPaths: [], complete: true, context}, ref, session),
    /has not tried the create/,
  ],
  [
    'the read before a replacement',
    (session) => forcedReplacements({ref, candidates}, session),
    /must be replaced is judged from state alone/,
  ],
  [
    'the read of a schema',
    (session) => schemaIfAny({apiVersion: 'example.com/v1', kind: 'Widget'}, session),
    /schema of Widget is not known/,
  ],
  ['the look for a Job that is gone', (session) => completedUnseen(job, session), 'fails', /taken to have completed/],
  ['the read of address ranges', (session) => doubtfulAllocation(refusedAddress, session), 'fails', /^$/],
  [
    'the search for the cause of a stall',
    async (session) => session.diagnostics.warn('', await causesOfStall(job, session)),
    /The events could not be read/,
  ],
]) {
  for (const [fault, reply] of Object.entries(FAULTS)) {
    test(`${place} does not take ${fault} for an answer`, async (t) => {
      const {session} = await sessionWith(t, reply);
      const expected = fault === 'a refusal' ? refused : unanswered;
      if (expected === 'fails') return void (await t.throwsAsync(work(session)));
      await work(session);
      t.regex(session.diagnostics.all.map(({detail}) => detail).join(), expected);
      t.false(session.diagnostics.failed);
    });
  }
}

test('a refusal that the same apply may cure is no warning', async (t) => {
  const {session} = await sessionWith(t, notFound);
  await tryWrite(session);
  t.deepEqual(session.diagnostics.all, []);
});

test('a scope that may not be written is asked once, and each object warns', async (t) => {
  const {session, seen} = await sessionWith(t, forbidden('patch'));
  for (const name of ['a', 'b'])
    await checkOnServer({verb: 'update', ref: {...ref, name}, context}, session, (it) =>
      it.client.mergePatch(ref, {}, it),
    );
  t.deepEqual([seen.length, session.diagnostics.all.length], [1, 2]);
});

test("a warning names a webhook that is down, and quotes nothing else of a server's fault", async (t) => {
  const {session} = await sessionWith(t, status(500, '', 'failed calling webhook "policy": bad value "hunter2"'));
  await tryWrite(session);
  t.regex(session.diagnostics.all[0].detail, /calling webhook "policy"\.$/);
});
