import test from 'ava';
import {metadataOf, writeOnlyAmong} from './metadata.ts';

const templates = [{name: 'templates/NOTES.txt', data: btoa('Log in as {{ .user }} with {{ .key }}')}];
const config = {user: 'keeper', password: 'sesame', key: 'abracadabra'};
const setSensitive = (...names) => ({
  values: ['user: keeper'],
  set_sensitive: names.map((name) => ({name, value: 'sesame'})),
});

for (const [title, sensitive, state, values, notes] of [
  ['no value is write-only', [['password']], setSensitive('password'), config, 'Log in as keeper with ABRACA'],
  [
    'one is',
    [['password'], ['key']],
    setSensitive('password'),
    {user: 'keeper', password: 'sesame'},
    'Log in as keeper with (sensitive)',
  ],
  [
    'one wins over set_sensitive',
    [['key']],
    setSensitive('key'),
    {user: 'keeper', password: 'sesame'},
    'Log in as keeper with (sensitive)',
  ],
])
  test(`the metadata of a release where ${title}`, (t) => {
    const release = {
      name: 'shop',
      namespace: 'shop',
      version: 1,
      chart: {templates},
      config,
      info: {notes: 'Log in as keeper with ABRACA'},
    };
    const metadata = metadataOf(release, writeOnlyAmong(sensitive, release, state));
    t.deepEqual([JSON.parse(metadata.values), metadata.notes], [values, notes]);
  });
