// A configuration or a reference that the release accepts is still valid.
import test from 'ava';
import {resolveCli} from '../../../test-cluster/tools/terraform.ts';
import {Workspace} from '../../harness/index.ts';
import {compareSchemas, schemasIn, withoutProse} from '../../parity/schemas.test-support.ts';
import {mirrorOf, RELEASES} from './build.ts';

const SECTIONS = ['resource_schemas', 'data_source_schemas', 'ephemeral_resource_schemas', 'list_resource_schemas'];

const releases = {};
let today;
test.before(async () => {
  const tf = new Workspace();
  // OpenTofu prints no list resources.
  tf.cli = await resolveCli('terraform');
  today = await schemasIn(tf);
  for (const [version, commit] of Object.entries(RELEASES)) {
    tf.useMirror(await mirrorOf(commit));
    releases[version] = await schemasIn(tf);
  }
});

for (const version of Object.keys(RELEASES)) {
  test(`every path of ${version} is there with its type, and nothing has become required`, (t) => {
    for (const section of SECTIONS) t.notDeepEqual(releases[version][section], {}, section);
    const {faults, compared} = compareSchemas(releases[version], today, SECTIONS);
    t.deepEqual(faults, []);
    t.true(compared > 10_000);
  });

  for (const section of ['resource_identity_schemas', 'functions']) {
    test(`the ${section} of ${version} are unchanged`, (t) => {
      for (const [name, expected] of Object.entries(releases[version][section]))
        t.deepEqual(withoutProse(today[section][name]), withoutProse(expected), name);
    });
  }
}

for (const [change, fault] of [
  [({attributes}) => delete attributes.immutable, 'immutable is missing'],
  [({attributes}) => (attributes.immutable.type = 'string'), 'immutable is a string, not a bool'],
  [({attributes}) => (attributes.immutable.required = true), 'immutable is required'],
  [({attributes}) => (attributes.owner = {type: 'string', required: true}), 'owner is new and required'],
  [({block_types}) => (block_types.timeouts.min_items = 1), 'timeouts is not the same block'],
]) {
  test(`the comparison notices that ${fault}`, (t) => {
    const [type, released] = ['kubernetes_config_map_v1', releases['0.1.0']];
    const only = (schema) => ({provider: released.provider, resource_schemas: {[type]: schema}});
    const changed = structuredClone(released.resource_schemas[type]);
    change(changed.block);
    const {faults} = compareSchemas(only(released.resource_schemas[type]), only(changed), ['resource_schemas']);
    t.deepEqual(faults, [`${type}.${fault}`]);
  });
}

test('a commit that the checkout lacks is a failure', async (t) => {
  await t.throwsAsync(mirrorOf('f'.repeat(40)), {message: /lacks commit f{40}.*git fetch --unshallow/});
});
