import test from 'ava';
import {call, configMaps, json, serve, status} from '../../../kube/testing/server.ts';
import {standaloneSession} from '../../session/session.ts';
import {editsOf} from './edits.ts';
import {managerOf} from './record.ts';
import {writeFields} from './write.ts';

const stored = (resourceVersion, mode) => json({metadata: {name: 'app', uid: 'one', resourceVersion}, data: {mode}});
const conflict = status(409, 'Conflict', 'the object has been modified');
const write = {
  ref: {api: configMaps, name: 'app', namespace: 'default'},
  key: 'key',
  restore: true,
  edits: (live) => editsOf({data: {mode: 'ours'}}, {api: configMaps, live}),
};

for (const [title, answers, was] of [
  ['its own write, whose answer was lost', [stored('1', 'first'), conflict, stored('2', 'ours')], 'first'],
  ["another's write", [stored('1', 'first'), conflict, stored('2', 'newer'), stored('3', 'ours')], 'newer'],
]) {
  test(`a patch that meets a conflict with ${title} records the right earlier value`, async (t) => {
    const {client, seen} = await serve(t, answers);
    const result = await writeFields(write, undefined, standaloneSession(client, call));
    t.like(result?.written.record.fields, [{was}]);
    t.is(seen.filter(({body}) => body?.data).length, answers.length - 2);
  });
}

const owning = (manager) => ({manager, operation: 'Update', fieldsV1: {'f:data': {'f:mode': {}}}});

for (const [title, manager, force, isWritten] of [
  ["takes a field from the object's owner", 'helm', false, true],
  ["leaves another patch's field alone", managerOf('other'), false, false],
  ["takes another patch's field with force", managerOf('other'), true, true],
  ['takes its own field again', managerOf('key'), false, true],
]) {
  test(`a patch ${title}`, async (t) => {
    const live = {metadata: {name: 'app', uid: 'one', managedFields: [owning(manager)]}, data: {mode: 'theirs'}};
    const {client, seen} = await serve(t, [json(live)]);
    // The other patch has not let go by the time that the watch ends.
    client.watch = async function* () {};
    const writing = writeFields({...write, force}, undefined, standaloneSession(client, call));
    await (isWritten ? writing : t.throwsAsync(writing, {message: /Another kubernetes_patch has set data\.mode/}));
    t.is(
      seen.some(({body}) => body?.data?.mode === 'ours'),
      isWritten,
    );
  });
}

test('an object that goes between the read and the write is reported as absent', async (t) => {
  const gone = status(404, 'NotFound', 'configmaps "app" not found', {name: 'app', kind: 'configmaps'});
  const {client} = await serve(t, [stored('1', 'first'), gone]);
  t.is(await writeFields(write, undefined, standaloneSession(client, call)), undefined);
});
