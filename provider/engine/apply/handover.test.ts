import test from 'ava';
import {handedOver} from './handover.ts';

test('a manager keeps what it wrote in a lost version beside what it wrote in a served one', (t) => {
  const wrote = (version, field) => ({
    manager: 'operator',
    operation: 'Update',
    apiVersion: `example.com/${version}`,
    fieldsV1: {'f:spec': {[`f:${field}`]: {}}},
  });
  const manifest = {apiVersion: 'example.com/v2', kind: 'Widget', metadata: {name: 'a'}, spec: {interval: '60s'}};
  const live = {...manifest, metadata: {name: 'a', managedFields: [wrote('v1', 'interval'), wrote('v2', 'size')]}};
  const handover = {manager: 'Terraform', predecessors: [], before: manifest, after: manifest};
  const entries = handedOver(live, {...handover, lostVersions: ['example.com/v1']});
  t.deepEqual(
    entries.filter(({manager}) => manager === 'operator'),
    [{...wrote('v2', 'size'), fieldsV1: {'f:spec': {'f:interval': {}, 'f:size': {}}}}],
  );
});
