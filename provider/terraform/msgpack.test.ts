import test from 'ava';
import fc from 'fast-check';
import {decodeValue} from './msgpack-decode.ts';
import {encodeValue} from './msgpack-encode.ts';
import {Dynamic, ExactNumber, UNKNOWN} from './value.ts';

const key = fc.oneof(fc.string({unit: 'grapheme', maxLength: 40}), fc.constantFrom('__proto__', 'constructor'));
const objectOf = (keys, values) => Object.fromEntries(keys.map((name, i) => [name, values[i]]));

const {type: anyType} = fc.letrec((tie) => ({
  type: fc.oneof(
    {maxDepth: 3},
    fc.constantFrom('string', 'number', 'bool', 'dynamic'),
    fc.tuple(fc.constantFrom('list', 'set', 'map'), tie('type')),
    fc.array(tie('type'), {maxLength: 3}).map((types) => ['tuple', types]),
    fc.array(fc.tuple(key, tie('type')), {maxLength: 3}).map((entries) => ['object', Object.fromEntries(entries)]),
  ),
}));

function known(type) {
  if (type === 'string') return fc.string({unit: 'grapheme', maxLength: 70});
  if (type === 'bool') return fc.boolean();
  if (type === 'number')
    return fc.oneof(
      fc.integer(),
      fc.maxSafeInteger(),
      fc.double({noNaN: true}).map((n) => n + 0),
      fc.constant(new ExactNumber('9007199254740993')),
    );
  if (type === 'dynamic')
    return fc
      .constantFrom('string', ['list', 'number'])
      .chain((inner) => known(inner).map((value) => new Dynamic(inner, value)));
  const [kind, inner] = type;
  if (kind === 'tuple') return fc.tuple(...inner.map(valueOf));
  if (kind === 'object')
    return fc.tuple(...Object.values(inner).map(valueOf)).map((values) => objectOf(Object.keys(inner), values));
  if (kind === 'map')
    return fc.array(fc.tuple(key, valueOf(inner)), {maxLength: 18, size: 'max'}).map(Object.fromEntries);
  return fc.array(valueOf(inner), {maxLength: 18, size: 'max'});
}

const valueOf = (type) =>
  fc.oneof({arbitrary: known(type), weight: 6}, {arbitrary: fc.constantFrom(null, UNKNOWN), weight: 1});

test('any value of any type comes back as it was', (t) => {
  const typed = anyType.chain((type) => fc.tuple(fc.constant(type), valueOf(type)));
  fc.assert(
    fc.property(typed, ([type, value]) => void t.deepEqual(decodeValue(encodeValue(value, type), type), value)),
    {seed: 1, numRuns: 150},
  );
});

for (const [title, hex, type, expected] of [
  ['a refined unknown', 'c7030c8101c2', 'string', UNKNOWN],
  ['a decimal sent as text', 'a3302e31', 'number', 0.1],
  ['digits that are a string', 'a3302e31', 'string', '0.1'],
  ['an integer beyond a double', 'cf0020000000000001', 'number', new ExactNumber('9007199254740993')],
  ['a negative integer', 'd1ff38', 'number', -200],
  ['a double', 'cb3fe0000000000000', 'number', 0.5],
]) {
  test(`reads ${title}`, (t) => t.deepEqual(decodeValue(Buffer.from(hex, 'hex'), type), expected));
}

test('a truncated value or one of another type is an error', (t) => {
  t.throws(() => decodeValue(Buffer.from('a5616263', 'hex'), 'string'), {message: /truncated/});
  t.throws(() => decodeValue(Buffer.from('c3', 'hex'), ['list', 'bool']), {message: /does not fit/});
  t.throws(() => encodeValue('secret', 'bool'), {message: 'Cannot write a string as a Terraform bool.'});
});
