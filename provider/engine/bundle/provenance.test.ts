import test from 'ava';
import {Masking} from './masking.ts';
import {Printing} from './printing.ts';
import {Provenance} from './provenance.ts';

const files = ['--level={{ .level }} admin may read v1.1 postgres://shop:{{ .password }}@db a="{{ .a }}"'];

for (const [title, given, text, printed] of [
  ["the chart's own", [], 'admin may read', 'admin may read'],
  ['a value', ['sesame'], '--level=sesame', '--level=(hidden)'],
  ['a value that the chart has too', ['admin'], 'ADMIN may read', '(hidden) may read'],
  ['a phrase of its words', ['may read'], 'admin may read', 'admin (hidden)'],
  ['a short value', ['1'], '--level=1 v1.1', '--level=(hidden) v1.1'],
  ['a respelled value', ['Zebra!Quartz'], 'postgres://shop:Zebra%21Quartz@db', 'postgres://(hidden)'],
  ['a value that starts like a flag', ['read=x9'], 'read=X9z', '(hidden)'],
  ['what was looked up or drawn', [], 'a="k3Jq"\nadmin', 'a="(hidden)"\nadmin'],
  ['nothing after a flag', [''], 'a="admin"', 'a="admin"'],
  ['punctuation', [], '!#$%&* ---------', '(hidden) ---------'],
  ["the release's name, cut short", [], 'storef', 'storef'],
])
  test(`what is printed of ${title}`, (t) =>
    t.is(new Provenance({files, names: ['storefront'], given}).printable(text), printed));

for (const [show, isPublic, printed] of [
  ['public', false, 'Invalid value: (sensitive): image "web:1" has no good name'],
  ['public', true, 'Invalid value: "good": image "web:1" has no good name'],
  ['all', false, 'Invalid value: "good": image "web:1" has no good name'],
  ['paths', true, 'Invalid value: (sensitive): image (sensitive) has no good name'],
])
  test(`a message about ${isPublic ? 'a file' : 'inline text'}, where ${show} is shown`, (t) => {
    const object = {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: {name: 'a'},
      spec: {containers: [{image: 'web:1', args: ['good']}]},
    };
    const printing = new Printing(new Masking({values: [], paths: [], show}, ''), []);
    t.is(printing.redact('Invalid value: "good": image "web:1" has no good name', {object, isPublic}), printed);
  });
