import test from 'ava';
import {parsePath} from '../../objects/path.ts';
import {Masking, withLiveForMasks} from './masking.ts';

const masking = (values = [], paths = [], key = 'key') =>
  new Masking({values, paths: paths.map(parsePath), show: 'public'}, key);
const plain = (json) => JSON.parse(JSON.stringify(json).replace(/\(sensitive [\w-]{10}\)/g, '*'));
const object = (rest, kind = 'ConfigMap') => ({apiVersion: 'v1', kind, metadata: {name: 'a'}, ...rest});
const PEM = 'BEGIN\nline one\nline two\nEND\n';

for (const [title, value, text, shown] of [
  ['alone', 'sesame', 'sesame', '*'],
  ['within a text', 'sesame', 'db://u:sesame@db/sesame', 'db://u:*@db/*'],
  ['in base64', 'sesame', btoa('sesame'), '*'],
  ...['u:', 'us:', 'use:'].map((start) => [
    `in base64 after ${start}`,
    'sesame',
    `Basic ${btoa(`${start}sesame!`)}`,
    '*',
  ]),
  ['in a URL', 'p@ss word', 'db://u:p%40ss%20word@db', '*'],
  ['in JSON', 'say "so"', JSON.stringify({text: 'say "so"'}), '*'],
  ['without its last line break', 'sesame\n', '--key=sesame', '--key=*'],
  ['indented', PEM, `key: |\n  ${PEM.replaceAll('\n', '\n  ')}`, '*'],
  ['as a number', '12345', 12345, '*'],
  ['short and alone', 'ab', 'ab', '*'],
  ['short and in a word, where it stays', 'ab', 'table', 'table'],
])
  test(`a sensitive value ${title}`, (t) => {
    const [it, given] = [masking([value]), object({data: {text}})];
    t.is(plain(it.mask(given)).data.text, shown);
    t.deepEqual(it.unmask(it.mask(given), given), given);
  });

test("a Secret's values and named paths are masked, and what names the object never is", (t) => {
  t.deepEqual(
    plain(masking().mask(object({data: {a: 'YQ=='}, type: 'Opaque'}, 'Secret'))),
    object({data: {a: '*'}, type: 'Opaque'}, 'Secret'),
  );
  const users = [
    {name: 'x', token: 1},
    {name: 'y', token: 2},
  ];
  t.deepEqual(plain(masking([], ['users[y].token']).mask(object({users}))).users, [users[0], {name: 'y', token: '*'}]);
  t.deepEqual(plain(masking([], ['users[*]']).mask(object({users}))).users[0], {name: 'x', token: '*'});
  t.deepEqual(plain(masking([], ['users[*].name']).mask(object({users}))).users[0], {name: '*', token: 1});
  t.deepEqual(plain(masking().mask(object({stringdata: {a: 'a'}}, 'Secret'))).stringdata, {a: '*'});
  t.deepEqual(masking(['a', 'ConfigMap']).mask(object({})), object({}));
});

test('a digest depends on the key and on the value', (t) => {
  const shown = (value, key) => masking([], [], key).mask(object({data: {value}}, 'Secret')).data.value;
  t.is(new Set([shown('a', 'one'), shown('a', 'one'), shown('b', 'one'), shown('a', 'two')]).size, 3);
});

test('a value is found again where it has moved, and one that is gone is never sent', (t) => {
  const it = masking(['sesame']);
  const masked = it.mask(object({args: ['sesame'], data: {key: 'sesame-2'}}));
  const live = object({args: ['--new', 'sesame'], data: {key: 'rotated'}});
  t.like(plain(it.unmask(masked, live)), {args: ['sesame'], data: {key: '*-2'}});
  t.is(withLiveForMasks(it.unmask(masked, live), live).data.key, 'rotated');
});

test('an edit of a masked value is masked, although the value is no longer known', (t) => {
  const given = object({args: ['--key=sesame'], data: {key: 'sesame', mode: 'slow'}});
  const edited = {...given, args: ['--key=sesame', '-v'], data: {key: 'sesame!', mode: 'fast'}};
  const masked = masking().maskEdit(edited, given, masking(['sesame']).mask(given));
  t.like(plain(masked), {args: ['*', '*'], data: {key: '*', mode: 'fast'}});
});
