import {scenario} from '../harness/index.ts';
import {compareSchemas, schemasIn, withoutProse} from './schemas.test-support.ts';

scenario('every path, type and version of hashicorp/kubernetes 3.1.0 is there', {cli: 'terraform'}, async (s) => {
  const ours = await schemasIn(s.tf);
  await s.tf.switchTo('3.1.0');
  const theirs = await schemasIn(s.tf);

  const sections = ['resource_schemas', 'data_source_schemas', 'ephemeral_resource_schemas'];
  const {faults, compared} = compareSchemas(theirs, ours, sections);
  s.t.deepEqual(faults, []);
  s.t.true(compared > 10_000);

  for (const section of ['resource_identity_schemas', 'functions']) {
    for (const [name, expected] of Object.entries(theirs[section]))
      s.t.deepEqual(withoutProse(ours[section][name]), withoutProse(expected), name);
  }
});
