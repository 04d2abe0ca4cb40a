import {setImmediate} from 'node:timers/promises';
import test from 'ava';
import {connect} from '../../kube/index.ts';
import {standaloneSession} from '../session/session.ts';
import {withObjectLock} from './object-lock.ts';

const api = {apiVersion: 'v1', kind: 'ConfigMap'};

async function stepsOfTwoWrites(first, second) {
  const session = standaloneSession(connect({}, {ambient: false}));
  const steps = [];
  const write = (ref) =>
    withObjectLock(ref, session, async () => {
      steps.push('read');
      await setImmediate();
      steps.push('write');
    });
  await Promise.all([write(first), write(second)]);
  return steps.join(' ');
}

test('writes of one object take turns, whether or not they spell out the default namespace', async (t) => {
  t.is(await stepsOfTwoWrites({api, name: 'app'}, {api, name: 'app', namespace: 'default'}), 'read write read write');
});

test('writes of two objects run side by side', async (t) => {
  t.is(await stepsOfTwoWrites({api, name: 'app'}, {api, name: 'app', namespace: 'shop'}), 'read read write write');
});
