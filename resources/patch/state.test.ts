import test from 'ava';
import {editsOf} from '../../provider/engine/patch/fields/edits.ts';
import {toDynamic} from '../../provider/terraform/dynamic.ts';
import {errorContextOf, hiddenIn, shownIn} from './state.ts';

const api = {apiVersion: 'v1', kind: 'Pod'};
const removal = {env: [{name: 'PASSWORD', $patch: 'delete'}]};

for (const [title, container, path, expected] of [
  ['a value', {env: [{name: 'PASSWORD', value: 'new'}]}, 'env[*].value', true],
  ['a removed list', {env: null}, 'env[*].value', true],
  ['a removed item', removal, 'env[*].value', true],
  ['a removed item that holds the list', {$patch: 'delete'}, 'env[0].value', true],
  ['an item by its name', removal, 'env[PASSWORD].value', true],
  ['an item of another name', removal, 'env["USER"].value', false],
  ['another item', removal, 'env[1].value', false],
]) {
  test(`sensitive_fields ${expected ? 'hides' : 'shows'} ${title}`, (t) => {
    const patch = {spec: {containers: [{name: 'app', ...container}]}};
    const sensitive_fields = [`spec.containers[0].${path}`];
    const isHidden = hiddenIn({api_version: 'v1', kind: 'Pod', patch: toDynamic(patch), sensitive_fields});
    t.deepEqual(editsOf(patch, {api}).map(isHidden), [expected]);
  });
}

const found = {name: 'app', image: 'app:1', tty: true, args: ['serve', 'theirs']};

for (const [title, more, written, expected] of [
  ['all but free text', {}, undefined, {...found, args: ['(hidden)', '(hidden)']}],
  ['its own text', {}, {args: ['serve', 'ours']}, {...found, args: ['serve', '(hidden)']}],
  ['everything with show_values', {show_values: true}, undefined, found],
  [
    'no value without',
    {show_values: false},
    {name: 'app', args: found.args},
    {...found, image: '(hidden)', tty: '(hidden)'},
  ],
  [
    'nothing sensitive, whatever show_values says',
    {show_values: true, sensitive_fields: ['spec']},
    undefined,
    '(sensitive value)',
  ],
]) {
  test(`of what the cluster has, a patch shows ${title}`, (t) => {
    const edit = {at: ['spec', 'containers', {item: {name: 'app'}}], source: ['spec', 'containers', 0]};
    t.deepEqual(shownIn({api_version: 'v1', kind: 'Pod', ...more})(edit, found, written), expected);
  });
}

test("a patch's messages quote no free text, neither its own nor the object's", (t) => {
  const patch = toDynamic({spec: {containers: [{name: 'app', image: 'app:2', args: ['ours']}]}});
  const secretsWith = (more) =>
    errorContextOf('patch', {api_version: 'v1', kind: 'Pod', patch, ...more}, null, {spec: {containers: [found]}})
      .secrets;
  t.deepEqual([secretsWith({}), secretsWith({show_values: true})], [['ours', 'serve', 'theirs'], []]);
});
