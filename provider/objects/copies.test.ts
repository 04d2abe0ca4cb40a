import test from 'ava';
import {gzipSync} from 'node:zlib';
import {holdsCopy} from './copies.ts';

const data = {user: btoa('postgres'), pin: btoa('1')};
const copy = JSON.stringify({kind: 'Secret', data: {pin: btoa('0')}});

for (const [title, kind, key, text, expected] of [
  ["kapp's, on any kind", 'ConfigMap', 'kapp.k14s.io/original', '{}', true],
  ["an unknown tool's JSON", 'Secret', 'example.com/seen', copy, true],
  ['the same in base64', 'Secret', 'example.com/seen', btoa(copy), true],
  ['the same packed', 'Secret', 'example.com/seen', gzipSync(copy).toString('base64'), true],
  ['YAML', 'Secret', 'example.com/seen', 'kind: Secret\nstringData:\n  pin: "0"', true],
  ['one stored value', 'Secret', 'example.com/seen', `user=${data.user}`, true],
  ['a name that a value repeats', 'Secret', 'meta.helm.sh/release-name', 'postgres', false],
  ["kapp's identity", 'Secret', 'kapp.k14s.io/identity', 'v1;shop//Secret/login;v1', false],
  ['JSON on another kind', 'ConfigMap', 'example.com/seen', copy, false],
]) {
  test(`${title} is ${expected ? 'a' : 'no'} copy`, (t) =>
    t.is(holdsCopy(key, {apiVersion: 'v1', kind, metadata: {annotations: {[key]: text}}, data}), expected));
}
