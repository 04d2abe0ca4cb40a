import test from 'ava';
import {KindSchema} from './kind-schema.ts';

const thing = {
  properties: {
    count: {type: 'integer'},
    port: {format: 'int-or-string'},
    labels: {additionalProperties: {type: 'string'}},
    parent: {allOf: [{$ref: '#/components/schemas/Thing'}]},
    limits: {properties: {cpu: {type: 'string'}}},
  },
};
const schema = new KindSchema(thing, {Thing: thing});

test('scalars take the types of their fields, where they can', (t) => {
  t.deepEqual(schema.coerce({count: '3', port: '80', labels: {a: 1}, parent: {count: 'x', port: 'http'}, free: '1'}), {
    count: 3,
    port: 80,
    labels: {a: '1'},
    parent: {count: 'x', port: 'http'},
    free: '1',
  });
});

test('unset fields are null, also in a type that contains itself', (t) => {
  t.deepEqual(schema.fill({port: 80}), {count: null, port: '80', labels: null, parent: null, limits: {cpu: null}});
});

test('past the limit, unset objects are null themselves', (t) => {
  t.like(schema.fill({}, 1), {count: null, limits: {cpu: null}});
  t.like(schema.fill({}, 0), {count: null, limits: null});
});
