// How an object is named: in code, in ids and in messages.
import {textIn, type JsonObject} from '../support/json.ts';

export const DEFAULT_NAMESPACE = 'default';
export const API_VERSION = /^([a-z0-9]([-a-z0-9.]*[a-z0-9])?\/)?[a-z0-9][-a-z0-9]*$/;

export type KindName = {apiVersion: string; kind: string};

/** A kind with what discovery or a declaration says of it. */
export type ApiKind = KindName & {plural: string; namespaced: boolean};

export interface ObjectRef<Api extends KindName = ApiKind> {
  api: Api;
  namespace?: string;
  /** Empty while it is unknown or yet to be generated. */
  name: string;
}

/** A reference whose kind has not been looked up yet. */
export type NamedRef = ObjectRef<KindName>;

export const namespaced = (apiVersion: string, kind: string, plural: string): ApiKind => ({
  apiVersion,
  kind,
  plural,
  namespaced: true,
});

export const clusterWide = (apiVersion: string, kind: string, plural: string): ApiKind => ({
  apiVersion,
  kind,
  plural,
  namespaced: false,
});

export const namespaceOf = ({api, namespace}: Omit<ObjectRef, 'name'>): string | undefined =>
  api.namespaced ? namespace || DEFAULT_NAMESPACE : undefined;

export const refTo = (api: ApiKind, name = '', namespace?: string): ObjectRef => ({
  api,
  name,
  namespace: namespaceOf({api, namespace}),
});

/** What an object or a manifest calls itself. A part that is missing or unknown is empty. */
export const refIn = (object: JsonObject): NamedRef => ({
  api: {apiVersion: textIn(object, 'apiVersion') ?? '', kind: textIn(object, 'kind') ?? ''},
  name: textIn(object, 'metadata', 'name') ?? '',
  namespace: textIn(object, 'metadata', 'namespace'),
});

export const shortId = ({namespace, name}: Omit<NamedRef, 'api'>): string =>
  namespace ? `${namespace}/${name}` : name;

export const longId = ({api, name, namespace}: NamedRef): string =>
  `apiVersion=${api.apiVersion},kind=${api.kind},${namespace ? `namespace=${namespace},` : ''}name=${name}`;

/** An import id, for an object in one of a fleet's clusters or else in the provider's own. */
export const idInCluster = (id: string, cluster: string | undefined): string =>
  cluster ? `cluster=${cluster},${id}` : id;

export const describeRef = (ref: NamedRef): string => (ref.name ? `${ref.api.kind} "${shortId(ref)}"` : ref.api.kind);

/** Reads `NAMESPACE/NAME`, or `NAME` for a cluster-wide kind. */
export function parseShortId(api: ApiKind, id: string): ObjectRef | undefined {
  const parts = id.split('/');
  return parts.length === (api.namespaced ? 2 : 1) && parts.every(Boolean)
    ? refTo(api, parts.at(-1), parts[0])
    : undefined;
}

/** Reads `apiVersion=…,kind=…,name=…` in any order. `extraKeys` are the further keys that the id may have. */
export function parseLongId(id: string, extraKeys: readonly string[] = []) {
  const pairs = id.split(',').map((pair) => /^\s*(\w+)=(.*?)\s*$/.exec(pair)?.slice(1) ?? []);
  const {
    apiVersion = '',
    kind,
    name,
    namespace,
    ...extra
  }: Record<string, string | undefined> = Object.fromEntries(pairs);
  const isValid =
    API_VERSION.test(apiVersion) && Object.keys(extra).every((key) => extraKeys.includes(key) && extra[key]);
  if (!isValid || !kind || !name || name.includes('/')) return undefined;
  return {ref: {api: {apiVersion, kind}, name, namespace} satisfies NamedRef, extra};
}
