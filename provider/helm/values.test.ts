import test from 'ava';
import {ExactNumber, type JsonObject} from '../support/json.ts';
import {SetSyntaxError} from './set-syntax.ts';
import {helmInput, mergeValues, NO_VALUES, sameValues, textsAt, valuesFromYaml, withSetting} from './values.ts';

const settings: [name: string, value: string, expected: JsonObject, type?: string][] = [
  ['a.b', 'x', {a: {b: 'x'}}],
  ['a\\.b', 'x\\,y', {'a.b': 'x,y'}],
  ['a', '1,b=TRUE,c=null', {a: 1, b: true, c: null}],
  ['a', '007', {a: '007'}],
  ['a', '1.5', {a: '1.5'}],
  ['a', '-3', {a: -3}],
  ['a', '9223372036854775807', {a: new ExactNumber('9223372036854775807')}],
  ['a', '9223372036854775808', {a: '9223372036854775808'}],
  ['a', '', {a: ''}],
  ['a', 'x=y', {a: 'x=y'}],
  ['a', '{x,2},b=c', {a: ['x', 2], b: 'c'}],
  ['a', '{}', {a: ['']}],
  ['a[1].b', 'x', {a: [null, {b: 'x'}]}],
  ['a[0][1]', 'x', {a: [[null, 'x']]}],
  ['__proto__.a', 'x', JSON.parse('{"__proto__": {"a": "x"}}') as JsonObject],
  ['a', 'true', {a: 'true'}, 'string'],
  ['a', '{b: [1, 2]}', {a: {b: [1, 2]}}, 'literal'],
];
for (const [name, value, expected, type] of settings) {
  test(`set ${name}=${value} as ${type ?? 'auto'}`, (t) =>
    t.deepEqual(withSetting(NO_VALUES, {name, value, type}).tree, expected));
}

const faults: [name: string, value: string, cause: RegExp][] = [
  ['a', 'hunter,two', /comma starts another key/],
  ['a', '{hunter', /no "}"/],
  ['a[x]', 'hunter', /list index/],
  ['a[70000]', 'hunter', /list index/],
  ['a[0]b', 'hunter', /followed by/],
  ['text.a', 'hunter', /not a map/],
  ['text[0]', 'hunter', /not a list/],
];
for (const [name, value, cause] of faults) {
  test(`set ${name}=${value} is refused without quoting the value`, (t) => {
    const set = () => withSetting(valuesFromYaml('text: x'), {name, value});
    t.notRegex(t.throws(set, {instanceOf: SetSyntaxError, message: cause}).message, /hunter|two/);
  });
}

test('maps merge, while lists and null replace', (t) => {
  const [base, over] = ['{a: {b: 1, c: 2}, l: [1, 2], gone: x}', '{a: {c: 3}, l: [3], gone: null}'].map(valuesFromYaml);
  t.deepEqual(mergeValues(base!, over!).tree, {a: {b: 1, c: 3}, l: [3], gone: null});
});

test('a values file may be empty, but not a list', (t) => {
  t.deepEqual(valuesFromYaml('# nothing').tree, {});
  t.throws(() => valuesFromYaml('- a'), {message: /must be a YAML map/});
});

test('only integers that are not sensitive go on the command line', (t) => {
  let values = withSetting(valuesFromYaml('float: 1'), {name: 'a\\.b[0]', value: '12345678,later=1,later=x'});
  values = withSetting(values, {name: 'pin', value: '87654321,port=5432'}, true);
  t.deepEqual(helmInput(values), {
    input: {float: 1, 'a.b': [12345678], later: 'x', pin: 87654321, port: 5432},
    hiddenIntegers: [['pin'], ['port']],
    args: ['--set=a\\.b[0]=12345678'],
  });
  t.deepEqual(textsAt(values.tree, values.sensitive), ['87654321', '5432']);
});

test('a long integer equals the float that helm made of it', (t) => {
  t.true(sameValues({a: new ExactNumber('9007199254740993')}, {a: 9007199254740992}));
  t.false(sameValues({a: 1}, {a: '1'}));
});
