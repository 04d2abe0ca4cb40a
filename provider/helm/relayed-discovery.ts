// The cluster's kinds as helm gets them: with those whose definitions will be there before the chart's objects are.
import type {Session} from '../engine/session/session.ts';
import {ApiError, hasStatus, type ApiKind} from '../kube/index.ts';
import {isBuiltInApi, groupOf} from '../objects/built-in.ts';
import {arrayOf, dig, objectOf, type Json, type JsonObject} from '../support/json.ts';

export const GROUP_VERSION = /^\/apis\/([^/]+\/[^/]+)$/;

/** All groups with their kinds in one answer. Without it, each run of helm asks for each group. */
export const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

export const isAggregated = (body: Json): boolean => dig(body, 'kind') === 'APIGroupDiscoveryList';

const VERBS = ['get', 'list'];

/** `onClosed` is told of each API version that is down. Before Kubernetes 1.30, the answer is a plain list of groups. */
export async function readAggregated(
  path: '/api' | '/apis',
  coming: readonly ApiKind[],
  onClosed: (apiVersion: string) => void,
  session: Session,
): Promise<Json> {
  const list = await session.client.getJson(path, session, `${AGGREGATED},application/json`);
  if (path === '/api') return list;
  if (!isAggregated(list)) return withGroups(list, coming);
  const groups = new Map(
    arrayOf(dig(list, 'items')).map((group) => [
      dig(group, 'metadata', 'name'),
      arrayOf(dig(group, 'versions')).map(objectOf),
    ]),
  );
  for (const api of coming) groups.set(groupOf(api), withKind(groups.get(groupOf(api)) ?? [], api));
  for (const [group, versions] of groups) {
    for (const {version} of versions.filter(({freshness}) => freshness === 'Stale')) {
      const apiVersion = `${group}/${version}`;
      if (isBuiltInApi(apiVersion)) throw new ApiError(`The kinds of ${apiVersion} are not available.`, {status: 503});
      onClosed(apiVersion);
    }
  }
  return {...objectOf(list), items: [...groups].map(([name, versions]) => ({metadata: {name}, versions}))};
}

function withKind(versions: JsonObject[], api: ApiKind): JsonObject[] {
  const [group, version] = api.apiVersion.split('/');
  const found = versions.find((other) => other.version === version);
  const resources = arrayOf(found?.resources);
  if (resources.some((resource) => dig(resource, 'resource') === api.plural)) return versions;
  const added = {
    resource: api.plural,
    responseKind: {group, version, kind: api.kind},
    scope: api.namespaced ? 'Namespaced' : 'Cluster',
    verbs: VERBS,
  };
  const served = {version, freshness: 'Current', resources: [...resources, added]};
  return found ? versions.with(versions.indexOf(found), served) : [...versions, served];
}

/** Any other path is read as it is. */
export async function readWithComing(path: string, coming: readonly ApiKind[], session: Session): Promise<Json> {
  if (path === '/apis') return withGroups(await session.client.getJson(path, session), coming);
  const groupVersion = GROUP_VERSION.exec(path)?.[1];
  if (!groupVersion) return session.client.getJson(path, session);

  const added = coming.filter(({apiVersion}) => apiVersion === groupVersion);
  // An aggregated API whose backend is down answers 503 for as long as that lasts.
  const served = await session.client.getJson(path, {...session, retry: 'short'}).catch((error: unknown) => {
    if (added.length && hasStatus(error, 404)) return {};
    throw error;
  });
  const resources = arrayOf(dig(served, 'resources'));
  const more = added
    .filter(({plural}) => !resources.some((resource) => dig(resource, 'name') === plural))
    .map(({plural, kind, namespaced}) => ({name: plural, kind, namespaced, verbs: VERBS}));
  return {apiVersion: 'v1', kind: 'APIResourceList', groupVersion, resources: [...resources, ...more]};
}

function withGroups(list: Json, coming: readonly ApiKind[]): Json {
  const groups = new Map(arrayOf(dig(list, 'groups')).map((group) => [dig(group, 'name'), objectOf(group)]));
  for (const api of coming) {
    const name = groupOf(api);
    const version = {groupVersion: api.apiVersion, version: api.apiVersion.slice(name.length + 1)};
    const versions = arrayOf(groups.get(name)?.versions);
    if (!versions.some((other) => dig(other, 'version') === version.version))
      groups.set(name, {name, preferredVersion: version, ...groups.get(name), versions: [...versions, version]});
  }
  return {...objectOf(list), groups: [...groups.values()]};
}

/** What an answer of discovery shows, as a chart asks for it: "group/version" or "group/version/Kind". */
export function apisIn(body: Json): string[] {
  const listed = arrayOf(dig(body, 'groups')).flatMap((group) => arrayOf(dig(group, 'versions')));
  const kinds = arrayOf(dig(body, 'resources')).map((it) => `${dig(body, 'groupVersion')}/${dig(it, 'kind')}`);
  const aggregated = arrayOf(dig(body, 'items')).flatMap((group) =>
    arrayOf(dig(group, 'versions')).flatMap((version) => {
      if (dig(version, 'freshness') === 'Stale') return [];
      const apiVersion = `${dig(group, 'metadata', 'name')}/${dig(version, 'version')}`;
      const resources = arrayOf(dig(version, 'resources'));
      return [apiVersion, ...resources.map((it) => `${apiVersion}/${dig(it, 'responseKind', 'kind')}`)];
    }),
  );
  return [...listed.map((version) => String(dig(version, 'groupVersion'))), ...kinds, ...aggregated];
}
