import {UPDATING_MANAGER} from '../objects/managers.ts';
import {namespaceOf} from '../objects/reference.ts';
import {sleep} from '../support/async.ts';
import {isObject, type Json} from '../support/json.ts';
import {backoff} from './budget.ts';
import type {Discovery} from './discovery.ts';
import {ApiError, hasStatus, KindNotServedError} from './errors.ts';
import {objectPath} from './paths.ts';
import type {Answer, ApiRequest, Requester} from './requester.ts';
import {isStatus} from './status.ts';
import type {ApiKind, CallOptions, KubeObject, ObjectRef, WriteOptions} from './types.ts';

/** Discovery can list a new custom kind a moment before its paths are served. */
const NEW_KIND_RETRIES = 3;

export const writeQuery = (options: WriteOptions): ApiRequest['query'] => ({
  fieldManager: options.fieldManager || UPDATING_MANAGER,
  fieldValidation: options.fieldValidation,
  dryRun: options.dryRun ? 'All' : undefined,
});

export function asObject(body: Json | undefined): KubeObject {
  if (isObject(body) && isObject(body.metadata) && !isStatus(body)) return body as KubeObject;
  throw new ApiError('The server answered with something other than a Kubernetes object.', {status: 200});
}

/** Whether the API server itself says that this object, or its namespace, does not exist. */
export function isAbsent(error: unknown, ref: ObjectRef): boolean {
  if (!hasStatus(error, 404) || error.reason !== 'NotFound' || !error.details?.name) return false;
  const {name, kind} = error.details;
  return name === ref.name || (kind === 'namespaces' && name === namespaceOf(ref));
}

/** Requests about objects of a kind, in which a 404 for the kind is told from one for an object. */
export class Objects {
  constructor(
    readonly requester: Requester,
    private readonly discovery: Discovery,
    readonly onRead?: (object: KubeObject) => void,
  ) {}

  async send(api: ApiKind, request: ApiRequest, options: CallOptions): Promise<Answer> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.requester.send(request, options);
      } catch (error) {
        if (!hasStatus(error, 404) || error.details?.name || attempt === NEW_KIND_RETRIES) throw error;
        const kinds = await this.discovery.kindsIn(api.apiVersion, {...options, fresh: true});
        if (!kinds.some(({plural}) => plural === api.plural)) throw new KindNotServedError(api);
        await sleep(backoff(attempt, this.requester.budget), options.signal);
      }
    }
  }

  /** The object with the Date header of its answer, or undefined when it does not exist. */
  async read(ref: ObjectRef, options: CallOptions): Promise<{object: KubeObject; date?: string} | undefined> {
    try {
      const {body, headers} = await this.send(ref.api, {method: 'GET', path: objectPath(ref)}, options);
      const object = asObject(body);
      this.onRead?.(object);
      return {object, date: headers.date};
    } catch (error) {
      if (isAbsent(error, ref)) return undefined;
      throw error;
    }
  }
}
