// How an object is named in ids, identities and messages.
import type {ApiKind, ObjectRef} from '../kube/index.ts';
import {textAt} from '../schema/state.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {State} from '../terraform/value.ts';

export const DEFAULT_NAMESPACE = 'default';

export const idOf = ({namespace, name}: Omit<ObjectRef, 'api'>): string => (namespace ? `${namespace}/${name}` : name);

export const describeRef = (ref: ObjectRef): string => (ref.name ? `${ref.api.kind} "${idOf(ref)}"` : ref.api.kind);

export const refTo = (api: ApiKind, name: string, namespace?: string): ObjectRef => ({
  api,
  name,
  namespace: api.namespaced ? namespace || DEFAULT_NAMESPACE : undefined,
});

/** The object that a state or configuration names in its metadata. The name is empty while it is unknown. */
export const refOf = (api: ApiKind, state: State): ObjectRef =>
  refTo(api, textAt(state, 'metadata', 'name') ?? '', textAt(state, 'metadata', 'namespace'));

export function parseImport(api: ApiKind, from: {id: string} | {identity: State}): ObjectRef {
  if ('identity' in from) {
    const [kind, name] = [textAt(from.identity, 'kind'), textAt(from.identity, 'name')];
    if (name && kind?.toLowerCase() === api.kind.toLowerCase())
      return refTo(api, name, textAt(from.identity, 'namespace'));
    throw new Problem(
      'Invalid import identity',
      `This resource needs api_version = "${api.apiVersion}", kind = "${api.kind}" and a name.`,
    );
  }
  const parts = from.id.split('/');
  if (parts.length === (api.namespaced ? 2 : 1) && parts.every(Boolean))
    return refTo(api, parts.at(-1) ?? '', parts[0]);
  const form = api.namespaced ? '"NAMESPACE/NAME", such as "default/web"' : '"NAME", with no namespace';
  throw new Problem('Invalid import id', `The id of a ${api.kind} is ${form}. "${from.id}" is not.`);
}

export function alreadyExists(ref: ObjectRef, type: string, id: string, cluster?: string): Problem {
  const fullId = JSON.stringify(cluster ? `cluster=${cluster},${id}` : id);
  return new Problem(
    `${describeRef(ref)} already exists`,
    'It was left untouched. To manage it with this resource, import it:\n\n' +
      `  import {\n    to = ${type}.NAME\n    id = ${fullId}\n  }`,
  );
}
