import {brotliCompressSync} from 'node:zlib';
import test from 'ava';
import {trackingOf as bundleTracking} from '../../resources/bundle/state.ts';
import {trackingOf as releaseTracking} from '../../resources/helm/state.ts';
import {trackingOf as patchTracking} from '../../resources/patch/state.ts';
import {decodePrivateState} from '../engine/typed/private-state.ts';
import {withEntry} from './stored.ts';

const packed = (json, version = 1) => `v${version}:${brotliCompressSync(JSON.stringify(json)).toString('base64')}`;
const member = {manifest: {metadata: {name: 'a'}}, record: {mutated: [], authors: []}};
const set = {key: 'k', members: [['a', member]], adoptedByOthers: [], notes: {owner: 'o', attempt: 'a'}};
const bundle = (tracking) => () => bundleTracking({tracking});
const patch = (json) => () => patchTracking({tracking: JSON.stringify(json)});

for (const [title, read, detail] of [
  ['a record that is cut short', bundle(packed(set).slice(0, 30)), /^Its tracking attribute cannot be decoded/],
  [
    'a member without its object',
    bundle(packed({...set, members: [['a', {...member, manifest: 'hunter2'}]]})),
    /has no valid members\.0\.1\.manifest\./,
  ],
  ["a bundle's record in a release", () => releaseTracking({tracking: packed(set)}), /has no valid notes\.sensitive/],
  ["a patch's record without its fields", patch({v: 1, record: {key: 'hunter2'}}), /has no valid record\.fields/],
  [
    'private data of another type',
    () => decodePrivateState(withEntry({}, 'bowline/v1', {foreign: 'hunter2'})),
    /^Its private data has no valid foreign/,
  ],
  [
    'private data that is no JSON',
    () => decodePrivateState(Buffer.from('{"bowline/v1": hunter2')),
    /cannot be decoded/,
  ],
  ["a later release's set", bundle(packed({}, 2)), /has version 2/],
  ["a later release's patch", patch({v: 2}), /has version 2/],
]) {
  test(`${title} is refused, and not quoted`, (t) => {
    const problem = t.throws(read);
    t.regex(problem.detail, detail);
    t.notRegex(problem.detail, /hunter2/);
  });
}

test('a record keeps what this release does not know of', (t) => {
  const {record, progress} = bundle(packed({...set, members: [['a', {...member, recovered: true}]]}))();
  t.deepEqual([record.members.get('a'), progress], [{...member, recovered: true}, set.notes]);
});
