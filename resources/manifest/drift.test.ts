import test from 'ava';
import {manifestDifferences, pathHash} from '../../provider/engine/apply/differences.ts';
import {handedOver} from '../../provider/engine/apply/handover.ts';
import {toDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import {importedState, refreshedState} from './refresh.ts';
import {formatTracking} from './tracking.ts';

const thing = (spec, metadata = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Thing',
  metadata: {name: 'a', ...metadata},
  spec,
});
const entry = (manager, fields, section = 'f:spec') => ({
  manager,
  operation: manager === 'Terraform' ? 'Apply' : 'Update',
  fieldsV1: {[section]: fields},
});
const live = (spec, ...managedFields) => thing(spec, {uid: 'u', managedFields});
const item = (name, fields = {}) => ({[`k:{"name":"${name}"}`]: {'.': {}, 'f:name': {}, ...fields}});

/** The spec that state holds after a refresh, given what the server answered to our write. */
function seen(spec, now, answer = thing(spec), more = {}) {
  const mutated = manifestDifferences(thing(spec), answer, (manager) => manager === 'Terraform').map(pathHash);
  const state = {manifest: toDynamic(thing(spec)), tracking: formatTracking({mutated, authors: []}), ...more};
  return toJson(refreshedState(state, now).manifest).spec;
}

test('what admission changed is silent until someone else changes it', (t) => {
  const answer = live({size: 2}, entry('Terraform', {'f:size': {}}));
  t.deepEqual(seen({size: 1, off: false}, answer, answer), {size: 1, off: false});
  t.deepEqual(seen({size: 1}, live({size: 3}, entry('kubectl-edit', {'f:size': {}})), answer), {size: 3});
  t.deepEqual(seen({size: 1}, live({}), answer), {});
});

test('a removed false, a respelled version and a second writer of our name are edits', (t) => {
  t.deepEqual(seen({off: false, emptyDir: {}}, live({})), {});
  t.deepEqual(seen({version: '1.10'}, live({version: '1.1'}, entry('Terraform', {'f:version': {}}))), {version: '1.1'});
});

test("an operator's respelling stays silent once the server has forgotten who wrote it", (t) => {
  t.deepEqual(seen({interval: '60s'}, live({interval: '1m0s'})), {interval: '60s'});
  t.deepEqual(seen({interval: '60s'}, live({interval: '2m0s'})), {interval: '2m0s'});
});

test('items of a keyed list match by key, and a missing one keeps its place', (t) => {
  const list = [{name: 'a'}, {name: 'b'}];
  const owners = entry('Terraform', {'f:list': {...item('a'), ...item('b')}});
  t.deepEqual(seen({list}, live({list: [{name: 'sidecar'}, ...list]}, owners)), {list});
  t.deepEqual(seen({list}, live({list: [{name: 'b'}]}, owners)), {list: [null, {name: 'b'}]});
});

test('an addition shows in a value that is owned whole, and not elsewhere', (t) => {
  const edited = {selector: {a: '1', b: '2'}, other: 1};
  const now = live(edited, entry('kubectl-patch', {'f:selector': {}, 'f:other': {}}));
  t.deepEqual(seen({selector: {a: '1'}}, now), {selector: edited.selector});
  t.deepEqual(seen({selector: {a: '1'}}, now, undefined, {computed_fields: ['spec.selector']}), {selector: {a: '1'}});
});

test("by default a controller may change a label, and kubectl's change shows", (t) => {
  const labelAfter = (manager) => {
    const managedFields = [entry(manager, {'f:labels': {'f:a': {}}}, 'f:metadata')];
    const {manifest} = refreshedState(
      {manifest: toDynamic(thing({}, {labels: {a: '1'}}))},
      thing({}, {labels: {a: '2'}, managedFields}),
    );
    return toJson(manifest).metadata.labels.a;
  };
  t.deepEqual([labelAfter('operator'), labelAfter('kubectl-label')], ['1', '2']);
});

test('a hidden value reaches no part of state, wherever its item has moved', (t) => {
  const list = [{name: 'sidecar'}, {name: 'a', token: 'hunter2'}];
  const now = live({list}, entry('kubectl-edit', {'f:list': item('a', {'f:token': {}})}));
  now.metadata.annotations = {'kubectl.kubernetes.io/last-applied-configuration': 'hunter2'};
  const manifest = toDynamic(thing({list: [{name: 'a', token: 'ours'}]}));
  const state = refreshedState({manifest, sensitive_fields: ['spec.list[0].token']}, now);
  t.notRegex(JSON.stringify(state), /hunter2/);
  t.deepEqual(toJson(state.manifest).spec, {list: [{name: 'a', token: null}]});
});

for (const [title, args] of [
  ['another argument is put before it', ['-v', '--password', 'hunter2']],
  ['the one before it is removed', ['hunter2']],
  ['it swaps places with another', ['hunter2', '--password']],
]) {
  test(`a hidden item of a plain list stays hidden when ${title}`, (t) => {
    const manifest = toDynamic(thing({args: ['--password', 'ours']}));
    for (const manager of ['kubectl-edit', 'Terraform']) {
      const state = refreshedState(
        {manifest, sensitive_fields: ['spec.args[1]']},
        live({args}, entry(manager, {'f:args': {}})),
      );
      t.notRegex(JSON.stringify(state), /hunter2/);
      t.notDeepEqual(state.manifest, manifest);
    }
  });
}

test("an import takes the author's fields and leaves a controller's", (t) => {
  const now = live({a: 1, b: 2, c: 3}, entry('helm', {'f:a': {}, 'f:b': {}}), entry('operator', {'f:c': {}}));
  t.deepEqual(toJson(importedState(now).manifest), thing({a: 1, b: 2}));

  const note = 'example.com/a-long-note-that-outweighs-the-spec';
  for (const author of ['helm', 'Terraform']) {
    const annotated = live(
      {a: 1},
      entry(author, {'f:a': {}}),
      entry('operator', {'f:annotations': {[`f:${note}`]: {}}}, 'f:metadata'),
    );
    annotated.metadata.annotations = {[note]: 'x'};
    t.deepEqual(toJson(importedState(annotated).manifest), thing({a: 1}));
  }
  const job = live(
    {template: {metadata: {labels: {uid: 'u'}}, spec: {}}},
    entry('Terraform', {'f:template': {'f:metadata': {}}}),
  );
  t.deepEqual(toJson(importedState(job).manifest), thing({template: {metadata: {}}}));
});

test('a handover takes what leaves the manifest, and lets go of what it never named', (t) => {
  const now = live(
    {kept: 1, dropped: 1, ceded: 1, unnamed: 1},
    entry('Terraform', {'f:kept': {}, 'f:unnamed': {}}),
    entry('kubectl-edit', {'f:dropped': {}}),
    entry('operator', {'f:ceded': {}}),
  );
  const handover = {
    manager: 'Terraform',
    predecessors: [],
    before: thing({kept: 1, dropped: 1, ceded: 1}),
    after: thing({kept: 1}),
  };
  const managedFields = handedOver(now, handover);
  t.deepEqual(
    managedFields.map(({manager, fieldsV1}) => [manager, ...Object.keys(fieldsV1['f:spec'])]),
    [
      ['Terraform', 'f:kept', 'f:dropped'],
      ['operator', 'f:ceded'],
    ],
  );
  t.is(handedOver(live(now.spec, ...managedFields), handover), undefined);
});
