import test from 'ava';
import {movedState} from './move.ts';

const common = {name: 'shop', namespace: 'web', chart: 'shop', version: '1.0.0', values: ['a: 1'], timeout: 60};

test('the blocks of hashicorp/helm 2.x become attributes, and its unmasked metadata is dropped', (t) => {
  const state = movedState('helm_release', 1, {
    ...common,
    metadata: [{revision: 3, values: '{"password":"hunter-two"}'}],
    postrender: [{binary_path: './edit', args: null}],
    set: [{name: 'a', value: '2', type: ''}],
    set_list: [],
    set_sensitive: [{name: 'password', value: 'hunter-two', type: ''}],
  });
  t.like(state, {
    ...common,
    metadata: null,
    postrender: {binary_path: './edit', args: null},
    set: [{name: 'a', value: '2', type: ''}],
    set_list: null,
    set_sensitive: [{name: 'password', value: 'hunter-two', type: null}],
    take_ownership: false,
  });
});

test('the state of 2.x before 2.9 moves', (t) => {
  t.like(movedState('helm_release', 0, {...common, set: [], postrender: []}), {...common, set: null, postrender: null});
});

test('another type, or a version that is not known, does not move', (t) => {
  t.is(movedState('kubernetes_manifest', 1, common), undefined);
  t.is(movedState('helm_release', 3, common), undefined);
});
