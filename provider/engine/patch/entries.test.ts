import test from 'ava';
import fc from 'fast-check';
import {Ownership} from '../../objects/ownership.ts';
import {follow} from '../../objects/path.ts';
import {replaceEntries} from './entries.ts';

const path = ['containers', {key: 'app'}, 'env'];
const named = (names) => [...names].map((name) => ({name}));
const env = (names) => [{field: 'env', path, entries: named(names)}];
const exchange = (object, before, after, others) =>
  replaceEntries(
    object,
    {before, after},
    Ownership.of({metadata: {managedFields: others.map((fieldsV1) => ({fieldsV1}))}}),
  );
const applied = (names) => ({containers: [{name: 'app', env: named(names)}]});

test("our items take their configured order, and a neighbour's all stay in theirs", (t) => {
  const ours = fc.shuffledSubarray([...'abcd']);
  const property = fc.property(fc.shuffledSubarray([...'abcdXYZ']), ours, (present, after) => {
    const isOurs = (name) => 'abcd'.includes(name);
    const next = exchange(applied(present), env(present.filter(isOurs)), env(after), []);
    const names = follow(next, path).map(({name}) => name);
    t.deepEqual(names.filter(isOurs), after);
    t.deepEqual(
      names.filter((name) => !isOurs(name)),
      present.filter((name) => !isOurs(name)),
    );
  });
  fc.assert(property, {seed: 3});
});

test('a container is let go with its last variable only if someone else holds it', (t) => {
  const helm = {'f:containers': {'k:{"name":"app"}': {'.': {}, 'f:env': {'k:{"name":"X"}': {}}}}};
  t.deepEqual(exchange(applied('a'), env('a'), [], [helm]), {});
  t.deepEqual(exchange(applied('a'), env('a'), [], []), applied(''));
});
