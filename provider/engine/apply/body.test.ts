import test from 'ava';
import {updateBody} from './body.ts';
import {recordOfWrite} from './drift.ts';

const options = {manager: 'Terraform'};
const pod = (containers) => ({apiVersion: 'v1', kind: 'Pod', metadata: {name: 'a'}, spec: {containers}});
const [proxy, app] = [{name: 'proxy'}, {name: 'app', stdinOnce: false}];

/** The server leaves out a false. */
function stored(containers) {
  const items = Object.fromEntries(containers.map(({name}) => [`k:{"name":"${name}"}`, {'.': {}, 'f:name': {}}]));
  const managedFields = [{manager: 'Terraform', operation: 'Apply', fieldsV1: {'f:spec': {'f:containers': items}}}];
  return {...pod(containers.map(({name}) => ({name}))), metadata: {name: 'a', managedFields}};
}

for (const [title, before, after] of [
  ['stays in its place', [app], [app, proxy]],
  ['moves up', [proxy, app], [app]],
  ['moves down', [app], [proxy, app]],
])
  test(`what the server dropped from an item that ${title} is not kept as someone's edit`, (t) => {
    const live = stored(before);
    const record = recordOfWrite(pod(before), live, options);
    const {body, keptEdits} = updateBody({before: pod(before), after: pod(after)}, live, options, record);
    t.deepEqual(body.spec.containers, after);
    t.deepEqual(keptEdits, []);
  });
