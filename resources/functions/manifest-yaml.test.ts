import test from 'ava';
import fc from 'fast-check';
import {sameJson} from '../../provider/support/json.ts';
import {toDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import {decodeFunction as decode, decodeMultiFunction, encodeFunction as encode} from './manifest-yaml.ts';

const HEAD = 'apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n';
const many = (text) => toJson(decodeMultiFunction().call([text]));
const value = (text) => toJson(decode.call([`${HEAD}value: ${text}`])).value;

test('scalars are read as kubectl reads them', (t) => {
  const expected = {
    '0644': 420,
    '0o17': 15,
    '0x1F': 31,
    '-0b11': -3,
    '08': 8,
    '1_000': 1000,
    '1e3': 1000,
    '.5': 0.5,
    yes: true,
    Off: false,
    n: false,
    '~': null,
    '2024-01-02': '2024-01-02',
    '12:30': '12:30',
    '1.2.3': '1.2.3',
    '1e999': '1e999',
    '=': '=',
    '"yes"': 'yes',
    '!!str 5': '5',
    '!!int "5"': 5,
    '!!binary aGk=': 'hi',
  };
  for (const [text, result] of Object.entries(expected)) t.is(value(text), result, text);
  t.deepEqual(value('{on: 1, 010: 2}'), {true: 1, 8: 2});
});

for (const [title, text, expected] of [
  ['a wrapped list', '["sh", "-c",\n"date"]', ['sh', '-c', 'date']],
  ['wrapped quotes', "'[\n  1, 2\n]'", '[ 1, 2 ]'],
  ['a comment right after a quote', '"x"# why', 'x'],
  ['a repeated key', '{a: 1, a: 2}', {a: 2}],
  ['a merge between keys', '{a: 1, <<: {a: 2, 80: 2}, 80: 3}', {a: 2, 80: 3}],
  ['pairs and empty values', '[a: 1, {b, c: }]', [{a: 1}, {b: null, c: null}]],
  ['anchors on lines of their own', '\n- &a\n  010\n- &b\n-\n  *a\n- *b', [8, null, 8, null]],
  ['an anchor and a tag above a block', '\n- &a !!binary\n  |\n  aGk=\n- *a', ['hi', 'hi']],
  [
    'an empty last item',
    '\n- args:\n  - a\n  - # none\n- name: b\n  args: []',
    [{args: ['a', null]}, {name: 'b', args: []}],
  ],
  ['empty items at several levels', '\n- - -\n  -\n-\n- |\n  a', [[[null], null], null, 'a\n']],
  ['tags', '\n- !!str\n  5\n- !!str\n- !own {a: !own 1}', ['5', '', {a: '1'}]],
]) {
  test(`what kubectl reads is read: ${title}`, (t) => t.deepEqual(value(text), expected));
}

test('a 64-bit integer is exact in any base', (t) => {
  for (const text of ['9223372036854775807', '0x7FFFFFFFFFFFFFFF', '0777777777777777777777', `0b${'1'.repeat(63)}`])
    t.is(String(value(text)), '9223372036854775807', text);
  t.is(String(value('-0x8000000000000000')), '-9223372036854775808');
});

test('line ends, byte-order marks, comments and empty documents do not matter', (t) => {
  const plain = `${HEAD}text: |\n  a\n  ---\n`;
  const saved = `\uFEFF# note\n---\n---\n${plain}...\n--- # none\n{}\n---\n\uFEFF${plain}`.replaceAll('\n', '\r\n');
  t.deepEqual(many(saved), [...many(plain), ...many(plain)]);
  t.is(many(saved)[1].text, 'a\n---\n');
  t.deepEqual(many('# nothing\n'), []);
});

test('anchors and merge keys are expanded', (t) => {
  const [, , merged, quoted] = value('[&a {x: 1, y1: 1}, &b {x: 2, z: 2}, {<<: [*a, *b], y1: 3}, {"<<": 1}]');
  t.deepEqual([merged, quoted], [{x: 1, y1: 3, z: 2}, {'<<': 1}]);
  t.deepEqual(Object.keys(value('{__proto__: 1}')), ['__proto__']);
});

test('a list gives its items, with their implied kind', (t) => {
  t.deepEqual(many('apiVersion: v1\nkind: SecretList\nitems: [{metadata: {name: a}}]'), [
    {apiVersion: 'v1', kind: 'Secret', metadata: {name: 'a'}},
  ]);
});

test('an error gives the document, the line and the column, and no value', (t) => {
  const cases = [
    [`${HEAD}---\n${HEAD}a: b: hunter2\n---\n${HEAD}`, /YAML in document 2, line 8, column 5/],
    [`${HEAD}a: |hunter2\n`, /document 1, line 4/],
    [`${HEAD}a: "\\Uhunter2x"\n`, /document 1, line 4/],
    [`${HEAD}---\n${HEAD}a: *hunter2`, /document 2, line 8, column \d+: an alias/],
    [`${HEAD}a: &a [*a]`, /line 4, column 8: an alias/],
    [`${HEAD}a: .inf`, /line 4, column 4: .*infinite/],
    [`${HEAD}a: {{ hunter2 }}`, /line 4, column 5: a key must be/],
    [`${HEAD}~: hunter2`, /line 4, column 1: a key must be/],
    [`${HEAD}a: !hunter2!x 1`, /line 4, column \d+: undeclared tag handle/],
    [`${HEAD}a: !hunter2^ 1`, /line 4, column \d+: tag name/],
    [`${HEAD}a:\n\tb: hunter2`.replaceAll('\n', '\r\n'), /line 5, column 1: tab/],
    [`${HEAD}---\nkind: A`, /document 2, line 5: it has no apiVersion and no metadata/],
    [`\`\`\`yaml\n${HEAD}`, /line 1, column 1: a Markdown code fence/],
    [HEAD.replace(' ', '\u00a0'), /line 1, column 12: a no-break space/],
    ['hunter2', /not an object/],
  ];
  for (const [text, message] of cases) t.notRegex(t.throws(() => many(text), {message}).message, /hunter2/);
  t.throws(() => decode.call([`${HEAD}---\n${HEAD}`]), {message: /manifest_decode_multi/});
});

test('input past the limits is refused', (t) => {
  const nested = (depth, inner = '') => '['.repeat(depth) + inner + ']'.repeat(depth);
  t.notThrows(() => value(nested(199, '1')));
  for (const text of [nested(200), nested(100_000), `[&a ${nested(150)}, ${nested(150, '*a')}]`])
    t.throws(() => value(text), {message: /document 1, line 4, column \d+: .*200 levels/});
  const laughs = Array.from({length: 12}, (_, i) => `&a${i + 1} [${`*a${i},`.repeat(9)}]`);
  t.throws(() => value(`[&a0 x, ${laughs}]`), {message: /aliases expand/});
  t.throws(() => value(`[&a ${'x'.repeat(100_000)}, ${'*a,'.repeat(1000)}]`), {message: /aliases expand/});
  t.throws(() => value(`[${'1,'.repeat(8_000_000)}]`), {message: /line 4, .*more than a million values/});
  t.throws(() => many('---\n'.repeat(1_000_001)), {message: /more than a million values/});
  t.throws(() => many('#'.repeat(64 * 2 ** 20 + 1)), {message: /64 MB/});
});

test('encoding sorts keys and quotes what would be misread', (t) => {
  const object = {metadata: {}, kind: 'A', apiVersion: 'v1', list: ['yes', '0644', '', '*', 'a\nb\n'], a10: 1, a9: 2};
  t.is(
    encode.call([toDynamic([object])]),
    `---\na9: 2\na10: 1\napiVersion: v1\nkind: A\nlist:\n- "yes"\n- "0644"\n- ""\n- '*'\n- |\n  a\n  b\nmetadata: {}\n`,
  );
});

test('encoding escapes the control characters that kubectl refuses', (t) => {
  const object = {apiVersion: 'v1', kind: 'A', metadata: {}, 'x\x80': '\x7f\x85\x9f\n\xa1\uffff'};
  const text = encode.call([toDynamic(object)]);
  t.is(text, 'apiVersion: v1\nkind: A\nmetadata: {}\n"x\\x80": "\\x7F\\N\\x9F\\n\xa1\\uFFFF"\n');
  t.deepEqual(many(text), [object]);
});

test('decoding undoes encoding', (t) => {
  const text = fc.string({unit: fc.constantFrom(...'ay01e_.:#-<~\'" \t\r\n\uFEFF\u0085é')});
  const tree = fc.letrec((tie) => ({
    json: fc.oneof(
      {maxDepth: 3},
      text,
      fc.integer(),
      fc.boolean(),
      fc.array(tie('json'), {maxLength: 3}),
      fc.dictionary(text, tie('json'), {maxKeys: 3}),
    ),
  }));
  const property = fc.property(tree.json, (spec) => {
    const object = {apiVersion: 'v1', kind: 'A', metadata: {}, spec};
    return sameJson(many(encode.call([toDynamic(object)])), [object]);
  });
  t.notThrows(() => fc.assert(property, {seed: 4, numRuns: 300}));
});
