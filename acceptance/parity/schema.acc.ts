import {scenario} from '../harness/index.ts';

/** Every path of a type, with what a configuration or a reference may rely on there. */
function paths(block, prefix, found = new Map()) {
  const addType = (type, path) => {
    const [kind, inner] = [type].flat();
    found.set(path, {...found.get(path), type: kind});
    if (kind === 'object') for (const [name, member] of Object.entries(inner)) addType(member, `${path}.${name}`);
    else if (inner) addType(inner, `${path}[]`);
  };
  const addNested = (nesting, inner, path) => {
    found.set(path, {...found.get(path), type: nesting === 'single' ? 'object' : nesting});
    if (nesting !== 'single') found.set(`${path}[]`, {type: 'object'});
    paths(inner, nesting === 'single' ? path : `${path}[]`, found);
  };
  for (const [name, attribute] of Object.entries(block.attributes ?? {})) {
    const path = `${prefix}.${name}`;
    found.set(path, attribute);
    if (attribute.nested_type) addNested(attribute.nested_type.nesting_mode, attribute.nested_type, path);
    else addType(attribute.type, path);
  }
  for (const [name, nested] of Object.entries(block.block_types ?? {})) {
    found.set(`${prefix}.${name}`, {
      block: true,
      optional: true,
      min: nested.min_items ?? 0,
      max: nested.max_items ?? Infinity,
    });
    addNested(nested.nesting_mode, nested.block, `${prefix}.${name}`);
  }
  return found;
}

function shortfall(theirs, ours) {
  if (!ours) return 'is missing';
  if (theirs.type !== ours.type) return `is a ${ours.type}, not a ${theirs.type}`;
  if ((theirs.optional || theirs.required) && !ours.optional && !ours.required) return 'cannot be set';
  if (ours.required && !theirs.required) return 'is required';
  if (theirs.block && !(ours.block && ours.min <= theirs.min && ours.max >= theirs.max)) return 'is not the same block';
  return ['computed', 'sensitive', 'write_only']
    .filter((flag) => theirs[flag] && !ours[flag] && !ours.block)
    .map((flag) => `is not ${flag}`)[0];
}

const withoutProse = (value) =>
  JSON.parse(JSON.stringify(value, (key, inner) => (/^(description|summary)/.test(key) ? undefined : inner)));

scenario('every path, type and version of hashicorp/kubernetes 3.1.0 is there', {cli: 'terraform'}, async (s) => {
  const schema = async () =>
    Object.values(JSON.parse(await s.tf.must(['providers', 'schema', '-json'])).provider_schemas)[0];
  const ours = await schema();
  await s.tf.switchTo('3.1.0');
  const theirs = await schema();

  const faults = [];
  let compared = 0;
  const compare = (name, incumbent, bowline) => {
    if (incumbent.version !== bowline?.version) return faults.push(`${name} has version ${bowline?.version}`);
    const [expected, offered] = [paths(incumbent.block, name), paths(bowline.block, name)];
    for (const [path, facts] of expected) {
      compared++;
      const fault = shortfall(facts, offered.get(path));
      if (fault) faults.push(`${path} ${fault}`);
    }
    for (const [path, facts] of offered) {
      const parent = expected.get(path.replace(/\.\w+$/, ''));
      if (!expected.has(path) && parent && (facts.required || facts.min)) faults.push(`${path} is new and required`);
    }
  };
  compare('provider', theirs.provider, ours.provider);
  for (const section of ['resource_schemas', 'data_source_schemas', 'ephemeral_resource_schemas']) {
    for (const [name, type] of Object.entries(theirs[section])) compare(name, type, ours[section][name]);
  }
  s.t.deepEqual(faults, []);
  s.t.true(compared > 10_000);

  for (const section of ['resource_identity_schemas', 'functions']) {
    for (const [name, expected] of Object.entries(theirs[section]))
      s.t.deepEqual(withoutProse(ours[section][name]), withoutProse(expected), name);
  }
});
