// Terraform's resource identity, for a resource that stands for one object.
import {parseShortId, refTo, type ApiKind, type NamedRef, type ObjectRef} from '../../objects/reference.ts';
import {textMapOf} from '../../schema/state.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import type {Identity} from '../../terraform/provider.ts';
import type {State} from '../../terraform/value.ts';

export const objectIdentity = (version: number, namespaced: boolean, refOf: (state: State) => NamedRef): Identity => ({
  version,
  attributes: {api_version: 'required', kind: 'required', name: 'required', ...(namespaced && {namespace: 'optional'})},
  of(state) {
    const {api, name, namespace} = refOf(state);
    return name ? {api_version: api.apiVersion, kind: api.kind, name, namespace} : undefined;
  },
});

/** A part that the identity lacks is empty. */
export function refOfIdentity(identity: State | undefined): NamedRef {
  const {api_version: apiVersion = '', kind = '', name = '', namespace} = textMapOf(identity);
  return {api: {apiVersion, kind}, name, namespace};
}

/** The object of a known kind that an import names, by identity or by id. */
export function importedRef(api: ApiKind, from: {id: string} | {identity: State}): ObjectRef {
  if ('identity' in from) {
    const {kind, name, namespace} = textMapOf(from.identity);
    if (name && kind?.toLowerCase() === api.kind.toLowerCase()) return refTo(api, name, namespace);
    throw new Problem(
      'Invalid import identity',
      `This resource needs api_version = "${api.apiVersion}", kind = "${api.kind}" and a name.`,
    );
  }
  const ref = parseShortId(api, from.id);
  if (ref) return ref;
  const form = api.namespaced ? '"NAMESPACE/NAME", such as "default/web"' : '"NAME", with no namespace';
  throw new Problem('Invalid import id', `The id of a ${api.kind} is ${form}. "${from.id}" is not.`);
}
