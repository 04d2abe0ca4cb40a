// Whether one provider's schemas, as "terraform providers schema -json" prints them, offer all that another's do.

export const schemasIn = async (workspace) =>
  Object.values(JSON.parse(await workspace.must(['providers', 'schema', '-json'])).provider_schemas)[0];

const MEMBER = {optional: true, computed: true};

/** Every path of a type, with what a configuration or a reference may rely on there. */
function paths(block, prefix, found = new Map()) {
  // The members of an attribute's type can be set wherever the attribute can.
  const addType = (type, path, outer) => {
    const [kind, inner] = [type].flat();
    found.set(path, {...outer, ...found.get(path), type: kind});
    if (kind === 'object')
      for (const [name, member] of Object.entries(inner)) addType(member, `${path}.${name}`, outer);
    else if (inner) addType(inner, `${path}[]`, kind === 'map' || typeof inner === 'string' ? undefined : outer);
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
    else addType(attribute.type, path, attribute.optional && attribute.computed ? MEMBER : undefined);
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
  // Terraform takes block syntax for such an attribute too. A data source's results are these, to be unknown until read.
  if (theirs.block && ours.optional && ours.computed && !ours.nested_type) return undefined;
  if (theirs.block && !(ours.block && ours.min <= theirs.min && ours.max >= theirs.max)) return 'is not the same block';
  return ['computed', 'sensitive', 'write_only']
    .filter((flag) => theirs[flag] && !ours[flag] && !ours.block)
    .map((flag) => `is not ${flag}`)[0];
}

export const withoutProse = (value) =>
  JSON.parse(JSON.stringify(value, (key, inner) => (/^(description|summary)/.test(key) ? undefined : inner)));

/** What `ours` lacks of the provider block and the given sections of `theirs`, and how many paths were compared. */
export function compareSchemas(theirs, ours, sections) {
  const faults = [];
  let compared = 0;
  const compare = (name, earlier, current) => {
    if (earlier.version !== current?.version) return faults.push(`${name} has version ${current?.version}`);
    const [expected, offered] = [paths(earlier.block, name), paths(current.block, name)];
    for (const [path, facts] of expected) {
      compared++;
      const fault = shortfall(facts, offered.get(path));
      if (fault) faults.push(`${path} ${fault}`);
    }
    for (const [path, facts] of offered) {
      const parent = path.replace(/\.\w+$/, '');
      const isAdded = !expected.has(path) && (parent === name || expected.has(parent));
      if (isAdded && (facts.required || facts.min)) faults.push(`${path} is new and required`);
    }
  };
  compare('provider', theirs.provider, ours.provider);
  for (const section of sections) {
    for (const [name, type] of Object.entries(theirs[section])) compare(name, type, ours[section][name]);
  }
  return {faults, compared};
}
