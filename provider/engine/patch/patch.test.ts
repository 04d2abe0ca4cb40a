import test from 'ava';
import {call, configMaps, json, serve, status} from '../../kube/testing/server.ts';
import {standaloneSession} from '../session/session.ts';
import {patchEntries} from './patch.ts';

const owning = (manager, key) => ({manager, operation: 'Apply', fieldsV1: {'f:data': {[`f:${key}`]: {}}}});
const stored = (resourceVersion, data, ...managedFields) =>
  json({metadata: {name: 'app', resourceVersion, managedFields}, data});
const contested = status(409, 'Conflict', 'Apply failed', {
  causes: [{reason: 'FieldManagerConflict', field: '.data.moved', message: 'conflict with "team"'}],
});

const sessions = new Map();

function adding(key, client, force = false) {
  if (!sessions.has(client)) sessions.set(client, standaloneSession(client, call));
  const change = {before: [], after: [{path: ['data'], entries: {[key]: 'x'}}]};
  return patchEntries({api: configMaps, name: 'app'}, change, {manager: 'Terraform', force}, {}, sessions.get(client));
}

test('an entry that changes hands between the read and the write is no conflict', async (t) => {
  const moved = stored('2', {moved: 'new'}, owning('team', 'moved'));
  const {client, seen} = await serve(t, [stored('1', {moved: 'old'}, owning('Terraform', 'moved')), contested, moved]);
  await adding('ours', client);
  t.deepEqual(
    seen.filter(({method}) => method === 'PATCH').map(({body}) => body.data),
    [{moved: 'old', ours: 'x'}, {ours: 'x'}],
  );
});

test('a conflict on an object that has not changed is reported at once', async (t) => {
  const live = stored('1', {moved: 'theirs'}, owning('team', 'moved'));
  const {client, seen} = await serve(t, [live, contested, live]);
  await t.throwsAsync(adding('moved', client), {message: /data\.moved: conflict with "team"/});
  t.is(seen.length, 3);
});

for (const force of [false, true]) {
  test(`an entry is ${force ? 'taken with force' : 'not taken without force'}`, async (t) => {
    const live = stored('1', {moved: 'theirs'}, owning('team', 'moved'));
    const server = (response, request) =>
      (request.body?.data && request.query.force !== 'true' ? contested : live)(response, request);
    const {client} = await serve(t, [server]);
    const writing = adding('moved', client, force);
    await (force ? t.notThrowsAsync(writing) : t.throwsAsync(writing, {message: /conflict with "team"/}));
  });
}

test('writes into one object take turns', async (t) => {
  const {client, seen} = await serve(t, [stored('1', {})]);
  await Promise.all(['a', 'b', 'c'].map((key) => adding(key, client)));
  t.is(seen.map(({method}) => method).join(' '), 'GET PATCH GET PATCH GET PATCH');
});
