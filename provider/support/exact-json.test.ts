import test from 'ava';
import fc from 'fast-check';
import {parseExactly, stringifyExactly, terraformNumber} from './exact-json.ts';

test('64-bit integers come back as they were, wherever they stand and whatever the text around them says', (t) => {
  const integer = fc.bigInt({min: -(2n ** 63n), max: 2n ** 63n - 1n});
  const text = fc.oneof(
    fc.string(),
    fc.constantFrom('":9007199254740993', '\\', '[12345678901234567890]', '\0number\x001'),
  );
  const property = fc.property(integer, text, (number, value) => {
    const quoted = JSON.stringify(value);
    const source = `{"a":${quoted},"b":${number},"c":[${number},${quoted},0.5]}`;
    const json = parseExactly(source);
    t.is(json.a, value);
    t.is(stringifyExactly(json), source);
  });
  fc.assert(property, {seed: 3});
});

test('Kubernetes rounds what is beyond 64 bits, and Terraform keeps every digit', (t) => {
  const source = '[18446744073709551615,0.33333333333333333333333,1234567890123456]';
  t.deepEqual(parseExactly(source), [2 ** 64, 1 / 3, 1234567890123456]);
  t.is(stringifyExactly(parseExactly(source, terraformNumber)), source);
});
