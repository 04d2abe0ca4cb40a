// Managed fields as the API server records them for a create, a patch or an edit.

/** The fields that tell the items of a list apart. A list that is not named here is owned whole. */
const LIST_KEYS = {
  containers: ['name'],
  initContainers: ['name'],
  env: ['name'],
  volumes: ['name'],
  volumeMounts: ['mountPath'],
  imagePullSecrets: ['name'],
  ownerReferences: ['uid'],
  ports: ['containerPort', 'port', 'protocol'],
};
const OWNED_WHOLE = /^(selector|podSelector|nodeSelector|roleRef|claimRef)$/;
/** Every object has these, so nobody owns their presence. */
const ALWAYS_PRESENT = /^(metadata|spec|template|strategy)$/;
const UNTRACKED =
  /^f:(apiVersion|kind|status)$|^f:metadata\nf:(name|namespace|uid|resourceVersion|generation|managedFields)$/;

/** Each path that can be owned, with its value. The steps of a path are joined by line breaks. */
function ownable(object) {
  const found = new Map();
  const visit = (steps, name, value) => {
    const path = steps.join('\n');
    if (UNTRACKED.test(path)) return;
    const children = childrenOf(name, value);
    if (!children) found.set(path, JSON.stringify(value));
    else if (!ALWAYS_PRESENT.test(name)) found.set(path, '');
    for (const [step, childName, child] of children ?? []) visit([...steps, step], childName, child);
  };
  for (const [name, value] of Object.entries(object)) visit([`f:${name}`], name, value);
  return found;
}

function childrenOf(name, value) {
  if (typeof value !== 'object' || OWNED_WHOLE.test(name)) return undefined;
  if (!Array.isArray(value)) return Object.entries(value).map(([key, child]) => [`f:${key}`, key, child]);
  if (name === 'finalizers') return value.map((item) => [`v:${JSON.stringify(item)}`, '', item]);
  return LIST_KEYS[name] && value.map((item) => [`k:${JSON.stringify(item, LIST_KEYS[name])}`, '', item]);
}

function fieldsV1(paths) {
  const root = {};
  const nodes = paths.map((path) => path.split('\n').reduce((node, step) => (node[step] ??= {}), root));
  for (const node of nodes) if (Object.keys(node).length) node['.'] = {};
  return root;
}

export class FieldOwners {
  owners = new Map();

  /** The writer takes over what it adds or changes, and what it removes has no owner. */
  record(manager, before, after) {
    const [was, is] = [ownable(before), ownable(after)];
    for (const path of was.keys()) if (!is.has(path)) this.owners.delete(path);
    for (const [path, value] of is) if (was.get(path) !== value) this.owners.set(path, manager);
  }

  entries(apiVersion) {
    return [...new Set(this.owners.values())].map((manager) => ({
      manager,
      operation: 'Update',
      apiVersion,
      fieldsType: 'FieldsV1',
      fieldsV1: fieldsV1([...this.owners].filter(([, owner]) => owner === manager).map(([path]) => path)),
    }));
  }
}
