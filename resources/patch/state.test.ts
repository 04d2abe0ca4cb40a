import test from 'ava';
import {editsOf} from '../../provider/engine/patch/fields/edits.ts';
import {hiddenIn} from './state.ts';

const api = {apiVersion: 'v1', kind: 'Pod'};
const removal = {env: [{name: 'PASSWORD', $patch: 'delete'}]};

for (const [title, container, path, expected] of [
  ['a value', {env: [{name: 'PASSWORD', value: 'new'}]}, 'env[*].value', true],
  ['a removed list', {env: null}, 'env[*].value', true],
  ['a removed item', removal, 'env[*].value', true],
  ['a removed item that holds the list', {$patch: 'delete'}, 'env[0].value', true],
  ['another item', removal, 'env[1].value', false],
]) {
  test(`sensitive_fields ${expected ? 'hides' : 'shows'} ${title}`, (t) => {
    const isHidden = hiddenIn({api_version: 'v1', kind: 'Pod', sensitive_fields: [`spec.containers[0].${path}`]});
    t.deepEqual(editsOf({spec: {containers: [{name: 'app', ...container}]}}, {api}).map(isHidden), [expected]);
  });
}
