import {namespaceOf} from '../objects/reference.ts';
import type {ApiKind, ObjectRef} from './types.ts';

/** An empty name or a dot would turn a call about one object into one about its whole collection. */
function segment(text: string): string {
  if (/^\.{0,2}$/.test(text) || text.includes('/')) throw new Error(`"${text}" is not a valid Kubernetes name.`);
  return encodeURIComponent(text);
}

export const groupVersionPath = (apiVersion: string): string =>
  `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion.split('/').map(segment).join('/')}`;

/** Without a namespace, the collection across all of them. */
export function collectionPath(api: ApiKind, namespace: string | undefined): string {
  const scope = api.namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${groupVersionPath(api.apiVersion)}${scope}/${api.plural}`;
}

export const objectPath = (ref: ObjectRef, subresource?: string): string =>
  `${collectionPath(ref.api, namespaceOf(ref))}/${segment(ref.name)}${subresource ? `/${subresource}` : ''}`;
