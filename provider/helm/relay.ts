// Lets helm read the cluster through the provider's own client. So helm has exactly that connection, whatever its
// credentials are, holds none of them, and can write nothing.
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import type {Session} from '../engine/session/session.ts';
import {ApiError, hasStatus, type ApiKind} from '../kube/index.ts';
import {isBuiltInApi, isDefinition} from '../objects/built-in.ts';
import {stringifyExactly} from '../support/exact-json.ts';
import {arrayOf, dig, objectOf, textIn, type Json, type JsonObject} from '../support/json.ts';
import {AGGREGATED, apisIn, GROUP_VERSION, isAggregated, readAggregated, readWithComing} from './relayed-discovery.ts';

export interface Relay {
  server: string;
  /** The paths of the lookups that found nothing. */
  missed: Set<string>;
  /** The API versions that are down or forbidden, and that helm therefore takes for absent. */
  closed: Set<string>;
  /** The APIs that helm was shown, as `apisIn` gives them. */
  shown: Set<string>;
}

const LOOKUP = /^\/(api\/v1|apis\/[^/]+\/[^/]+)\/./;

/** Helm leaves out any group that it cannot read. That is right only where the server lastingly refuses one that is not its own. */
function closedGroupIn(error: unknown, path: string): string | undefined {
  const apiVersion = GROUP_VERSION.exec(path)?.[1];
  return apiVersion && hasStatus(error, 403, 503) && !isBuiltInApi(apiVersion) ? apiVersion : undefined;
}

/** How the cluster that helm sees differs from the real one. */
export interface View {
  /** Kinds whose definitions will be there before the chart's objects are. They are shown as served. */
  coming: readonly ApiKind[];
  /** The objects of crds/, which Helm installs before it renders. A lookup finds them. */
  definitions?: readonly JsonObject[];
  /** Objects that a lookup is not to find. */
  isHidden?(object: Json): boolean;
}

export async function withRelay<T>(
  session: Session,
  {coming, definitions = [], isHidden}: View,
  work: (relay: Relay) => Promise<T>,
): Promise<T> {
  // Other users of this machine can reach the port, but do not know the path.
  const prefix = `/${randomUUID()}`;
  const [missed, closed, shown] = [new Set<string>(), new Set<string>(), new Set<string>()];
  // Renders that are to be compared must see the same cluster.
  const answers = new Map<string, Promise<[status: number, body: Json]>>();
  let fault: unknown;

  const read = (path: string, accept = '') =>
    (path === '/api' || path === '/apis') && accept.includes(AGGREGATED)
      ? readAggregated(path, coming, (apiVersion) => closed.add(apiVersion), session)
      : withDefinitions(path, definitions, () => readWithComing(path, coming, session));

  async function answer(path: string, accept?: string): Promise<[number, Json]> {
    try {
      const found = await read(path, accept);
      const body = isHidden && LOOKUP.test(path) ? withoutHidden(found, isHidden) : found;
      if (LOOKUP.test(path) && Array.isArray(dig(body, 'items')) && !dig(body, 'items', 0)) missed.add(path);
      return [200, body];
    } catch (error) {
      // A group is listed a moment before it is served, which is no lookup of the chart's.
      if (hasStatus(error, 404) && LOOKUP.test(path)) missed.add(path);
      const group = closedGroupIn(error, path);
      if (group) closed.add(group);
      // A lookup that is refused stops its template, and helm says which.
      else if (!hasStatus(error, 404) && !(LOOKUP.test(path) && hasStatus(error, 403, 405))) fault ??= error;
      const {status = 500, reason, message} = error instanceof ApiError ? error : ({} as Partial<ApiError>);
      return [status, {apiVersion: 'v1', kind: 'Status', status: 'Failure', code: status, reason, message}];
    }
  }

  const server = createServer(({method, headers, url = ''}, response) => {
    if (method !== 'GET' || !url.startsWith(`${prefix}/`)) return void response.writeHead(403).end();
    const [path = ''] = url.slice(prefix.length).split('?');
    const pending = answers.get(path) ?? answer(path, headers.accept);
    answers.set(path, pending);
    void pending.then(([status, body]) => {
      if (!LOOKUP.test(path)) for (const api of apisIn(body)) shown.add(api);
      const type = isAggregated(body) ? AGGREGATED : 'application/json';
      response.writeHead(status, {'content-type': type}).end(stringifyExactly(body));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const result = await work({
      server: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
      missed,
      closed,
      shown,
    });
    if (fault) throw fault;
    return result;
  } catch (error) {
    throw fault ?? error;
  } finally {
    server.close().closeAllConnections();
  }
}

const DEFINITION = /^\/apis\/apiextensions\.k8s\.io\/v1\/customresourcedefinitions(?:\/([^/]+))?$/;

async function withDefinitions(path: string, given: readonly JsonObject[], read: () => Promise<Json>): Promise<Json> {
  const [isAsked, name] = DEFINITION.exec(path) ?? [];
  const nameOf = (object: Json) => textIn(object, 'metadata', 'name');
  const definitions = isAsked ? given.filter((it) => isDefinition(it) && (name ?? nameOf(it)) === nameOf(it)) : [];
  if (!definitions[0]) return read();
  if (name)
    return read().catch((error: unknown) => (hasStatus(error, 404) ? (definitions[0] ?? null) : Promise.reject(error)));
  const list = objectOf(await read());
  const names = new Set(arrayOf(list.items).map(nameOf));
  return {...list, items: [...arrayOf(list.items), ...definitions.filter((it) => !names.has(nameOf(it)))]};
}

function withoutHidden(found: Json, isHidden: (object: Json) => boolean): Json {
  if (isHidden(found)) throw new ApiError('not found', {status: 404, reason: 'NotFound'});
  const items = dig(found, 'items');
  return Array.isArray(items) ? {...objectOf(found), items: items.filter((item) => !isHidden(item))} : found;
}
