import test from 'ava';
import {appliedBy} from './ownership.ts';

const entry = (manager, fieldsV1, operation = 'Apply', subresource = undefined) => ({
  manager,
  operation,
  subresource,
  fieldsV1,
});
const object = (spec, ...managedFields) => ({metadata: {managedFields}, spec});

test('keyed items, set members and atomic values are taken with their live values', (t) => {
  const spec = {
    ports: [
      {port: 53, protocol: 'TCP', name: 'theirs'},
      {port: 53, protocol: 'UDP', name: 'dns', nodePort: 1},
    ],
    tags: ['ours', 'theirs'],
    selector: {app: 'web'},
  };
  const fields = {
    'f:ports': {'k:{"port":53,"protocol":"UDP"}': {'.': {}, 'f:name': {}}},
    'f:tags': {'v:"ours"': {}},
    'f:selector': {},
    'f:gone': {},
  };
  t.deepEqual(appliedBy(object(spec, entry('Terraform', {'f:spec': fields})), 'Terraform'), {
    spec: {ports: [{port: 53, protocol: 'UDP', name: 'dns'}], tags: ['ours'], selector: {app: 'web'}},
  });
});

test("a map that was applied empty does not bring in another manager's keys", (t) => {
  const live = object({a: 'theirs'}, entry('Terraform', {'f:spec': {}}), entry('helm', {'f:spec': {'f:a': {}}}));
  t.deepEqual(appliedBy(live, 'Terraform'), {spec: {}});
});

test('updates and subresources under the same name are not ours to apply', (t) => {
  const fields = {'f:spec': {'f:replicas': {}}};
  const live = object(
    {replicas: 2},
    entry('Terraform', fields, 'Update'),
    entry('Terraform', fields, 'Apply', 'scale'),
  );
  t.deepEqual(appliedBy(live, 'Terraform'), {});
});
