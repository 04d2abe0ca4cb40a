import test from 'ava';
import {findBlockers} from './references.ts';
import {SimulatedPod} from './simulated-pod.ts';

const podOf = (image, spec = {}, container = {}) => ({
  metadata: {uid: 'uid', namespace: 'ns'},
  spec: {containers: [{name: 'app', image, ...container}], ...spec},
});

/** Returns a function that runs the pod up to a time, stepping whenever it asks to, and gives its status. */
function simulate(pod) {
  const life = new SimulatedPod(0);
  let next = 0;
  return (time) => {
    for (let now = Math.min(next, time); ; now = Math.min(next, time)) {
      const step = life.step(pod, {environment: new Map()}, now);
      pod.status = step.status;
      next = step.changesAt ?? Infinity;
      if (now === time) return step.status;
    }
  };
}
const ready = (status) => status.conditions.find(({type}) => type === 'Ready').status === 'True';
const app = (status) => status.containerStatuses[0];

for (const [image, startsAt] of [
  ['app:1', 300],
  ['failover/zoom:crashless', 300],
  ['slow.example.test/app', 300],
  ['app:slow', 3300],
  ['team/slow-10:1', 10_300],
]) {
  test(`${image} is ready after ${startsAt} ms`, (t) => {
    const at = simulate(podOf(image));
    t.is(at(startsAt - 1).phase, 'Pending');
    t.true(ready(at(startsAt)));
  });
}

test('a pull fails, then backs off', (t) => {
  const at = simulate(podOf('app:missing'));
  t.is(app(at(400)).state.waiting.reason, 'ErrImagePull');
  t.is(app(at(1400)).state.waiting.reason, 'ImagePullBackOff');
});

test('init containers run in order, past a sidecar, which stops with the pod', (t) => {
  const initContainers = [
    {name: 'proxy', image: 'proxy', restartPolicy: 'Always'},
    {name: 'first', image: 'tools', command: ['sleep', '1']},
    {name: 'second', image: 'tools'},
  ];
  const at = simulate(podOf('app', {initContainers, restartPolicy: 'Never'}, {command: ['sleep', '5']}));
  const states = (status) => status.initContainerStatuses.map(({state}) => Object.keys(state)[0]);
  t.deepEqual(states(at(1000)), ['running', 'running', 'waiting']);
  t.true(ready(at(3000)));
  t.is(at(9000).phase, 'Succeeded');
  t.deepEqual(states(at(9000)), ['terminated', 'terminated', 'terminated']);
});

test('a crashing init container loops, or fails a pod that never restarts', (t) => {
  const initContainers = [{name: 'init', image: 'crash-3'}];
  const looping = simulate(podOf('app', {initContainers}))(4000);
  t.is(looping.phase, 'Pending');
  t.like(looping.initContainerStatuses[0], {restartCount: 2, lastState: {terminated: {exitCode: 3}}});
  t.is(app(looping).state.waiting.reason, 'PodInitializing');
  t.is(simulate(podOf('app', {initContainers, restartPolicy: 'Never'}))(4000).phase, 'Failed');
});

test('a bare pod ends only when its policy and its command both say so', (t) => {
  const phase = (restartPolicy, command) => simulate(podOf('app', {restartPolicy}, {command}))(5000).phase;
  t.is(phase('Never', ['serve']), 'Running');
  t.is(phase('Always', ['true']), 'Running');
  t.is(phase('OnFailure', ['true']), 'Succeeded');
  t.is(phase('OnFailure', ['false']), 'Running');
  t.is(phase('Never', ['false']), 'Failed');
});

test('a readiness gate holds until its condition is true', (t) => {
  const pod = podOf('app', {readinessGates: [{conditionType: 'example.test/gate'}]});
  const at = simulate(pod);
  t.false(ready(at(1000)));
  pod.status.conditions.push({type: 'example.test/gate', status: 'True'});
  t.true(ready(at(1001)));
});

test('a new image restarts the container', (t) => {
  const pod = podOf('app:1');
  const at = simulate(pod);
  at(1000);
  pod.spec.containers[0].image = 'app:2';
  t.false(ready(at(1001)));
  t.like(app(at(2000)), {image: 'app:2', ready: true, restartCount: 1});
});

test('a pod fails at its deadline', (t) => {
  const at = simulate(podOf('app', {activeDeadlineSeconds: 2}));
  t.is(at(1999).phase, 'Running');
  t.like(at(2000), {phase: 'Failed', reason: 'DeadlineExceeded'});
});

test('a missing key holds a container, unless it is optional', async (t) => {
  const hold = async (secretKeyRef) => {
    const pod = podOf('app', {}, {env: [{name: 'A', valueFrom: {secretKeyRef}}]});
    return (await findBlockers(pod, async () => ['user'])).environment.get('app');
  };
  t.is(await hold({name: 'db', key: 'password'}), "couldn't find key password in Secret ns/db");
  t.is(await hold({name: 'db', key: 'password', optional: true}), undefined);
  t.is(await hold({name: 'db', key: 'user'}), undefined);
});
