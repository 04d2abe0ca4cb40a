import {dig} from '../support/json.ts';
import {ApiError, hasStatus} from './errors.ts';
import {asObject, type Objects} from './objects.ts';
import {collectionPath} from './paths.ts';
import {nonEmptyText} from './status.ts';
import type {ApiKind, KubeObject, ListOptions} from './types.ts';

const PAGE_SIZE = 500;
const MAX_RESTARTS = 5;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

interface Page {
  items: KubeObject[];
  resourceVersion?: string;
  next?: string;
}

export async function readPage(objects: Objects, api: ApiKind, options: ListOptions, token?: string): Promise<Page> {
  const {labelSelector, fieldSelector} = options;
  const pageSize = Math.min(options.pageSize ?? Infinity, PAGE_SIZE);
  const path = collectionPath(api, options.namespace);
  const query = {labelSelector, fieldSelector, limit: String(pageSize), continue: token};
  const accept = options.metadataOnly ? METADATA_ONLY : undefined;
  const {body} = await objects.send(api, {method: 'GET', path, query, accept}, options);
  const items = dig(body, 'items');
  if (items !== null && !Array.isArray(items)) {
    throw new ApiError(`GET ${path} was answered with something other than a Kubernetes list.`, {status: 200});
  }
  const found = (items ?? []).map((item) => ({...asObject(item), apiVersion: api.apiVersion, kind: api.kind}));
  for (const object of found) objects.onRead?.(object);
  return {
    items: found,
    resourceVersion: nonEmptyText(dig(body, 'metadata', 'resourceVersion')),
    next: nonEmptyText(dig(body, 'metadata', 'continue')),
  };
}

/** When a page's token has expired, starts again and skips what it has already given. */
export async function* listInPages(objects: Objects, api: ApiKind, options: ListOptions): AsyncGenerator<KubeObject> {
  const given = new Set<string>();
  let token: string | undefined;
  for (let restarts = 0; ;) {
    let page: Page;
    try {
      page = await readPage(objects, api, options, token);
    } catch (error) {
      if (!token || !hasStatus(error, 410) || restarts++ === MAX_RESTARTS) throw error;
      token = undefined;
      continue;
    }
    for (const item of page.items) {
      const key = `${item.metadata.namespace}/${item.metadata.name}`;
      if (given.has(key)) continue;
      given.add(key);
      yield item;
    }
    token = page.next;
    if (!token) return;
  }
}
