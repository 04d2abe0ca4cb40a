import test from 'ava';
import {EVERY, follow, parsePath, refusedPath, valuesAt} from './path.ts';

for (const [text, expected] of [
  ['spec.ports[0].name', ['spec', 'ports', 0, 'name']],
  ['spec.ports[ * ]', ['spec', 'ports', EVERY]],
  ['metadata.labels["example.com/tier"]', ['metadata', 'labels', 'example.com/tier']],
  ['metadata.labels[example.com/tier]', ['metadata', 'labels', 'example.com/tier']],
  ['data["a\\"]b"]', ['data', 'a"]b']],
  ['data["0"]', ['data', '0']],
  ['spec.containers[web].env', ['spec', 'containers', 'web', 'env']],
  ['spec..type', undefined],
  ['.spec', undefined],
  ['spec type', undefined],
  ['data["open]', undefined],
  ['spec.ports[', undefined],
]) {
  test(`${text} is ${expected ? 'a' : 'no'} path`, (t) => t.deepEqual(parsePath(text), expected));
}

test("the server's path to a contested field keeps its depth", (t) => {
  t.deepEqual(refusedPath('.spec.containers[name="web"].image'), ['spec', 'containers', 'name="web"', 'image']);
  t.deepEqual(refusedPath(undefined), []);
});

const ports = [
  {name: 'dns', port: 53, protocol: 'UDP'},
  {name: 'dns-tcp', port: 53, protocol: 'TCP'},
];

for (const [title, step] of [
  ['index', 1],
  ['name', {key: 'dns-tcp'}],
  ['keys', {item: {port: 53, protocol: 'TCP'}}],
]) {
  test(`a path finds an item by its ${title}`, (t) => t.is(follow({ports}, ['ports', step]), ports[1]));
}

test("a user's path names an item by index, by name or with all others", (t) => {
  const found = (item) => valuesAt({ports}, parsePath(`ports[${item}].protocol`));
  t.deepEqual(['0', 'dns-tcp', '*', 'absent'].map(found), [['UDP'], ['TCP'], ['UDP', 'TCP'], []]);
});
