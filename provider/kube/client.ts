import {delayedSignal} from '../support/async.ts';
import type {Json, JsonObject} from '../support/json.ts';
import {FLIGHT_GRACE_MS, type RetryBudget} from './budget.ts';
import {createOnce} from './create.ts';
import {Discovery} from './discovery.ts';
import {hasStatus} from './errors.ts';
import {listInPages} from './list.ts';
import {asObject, isAbsent, Objects, writeQuery} from './objects.ts';
import {objectPath} from './paths.ts';
import {Requester, type ApiRequest} from './requester.ts';
import type {ConnectionSettings} from './settings.ts';
import {isStatus} from './status.ts';
import type {
  ApiKind,
  CallOptions,
  KindEvent,
  KindWatchOptions,
  KubeObject,
  ListOptions,
  Log,
  ObjectRef,
  RemoveOptions,
  ServedKind,
  WatchOptions,
  WriteOptions,
} from './types.ts';
import {watchKind, watchObject} from './watch.ts';

export interface ConnectOptions {
  /** Whether the KUBE_* variables and the in-cluster account count. */
  ambient: boolean;
  env?: NodeJS.ProcessEnv;
  log?: Log;
  /** Sees each object that is got or listed. */
  onRead?: (object: KubeObject) => void;
  /** Replaces parts of the retry budget. */
  budget?: Partial<RetryBudget>;
  /** Where the in-cluster account is mounted. */
  serviceAccountDir?: string;
}

/** Reads no file and opens no connection: the first call does, and reports what is wrong. */
export const connect = (settings: ConnectionSettings, options: ConnectOptions): KubeClient =>
  new KubeClient(settings, options);

export class KubeClient {
  readonly #requester: Requester;
  readonly #discovery: Discovery;
  readonly #objects: Objects;

  constructor(
    settings: ConnectionSettings,
    {env = process.env, log = () => {}, budget, onRead, ...rest}: ConnectOptions,
  ) {
    this.#requester = new Requester(settings, {...rest, env, log}, budget);
    this.#discovery = new Discovery(this.#requester);
    this.#objects = new Objects(this.#requester, this.#discovery, onRead);
  }

  /** What was read while this had another value may be out of date. */
  get writeCount(): number {
    return this.#requester.writeCount;
  }

  /** Undefined only when the API server says that this object does not exist. */
  async get(ref: ObjectRef, options: CallOptions): Promise<KubeObject | undefined> {
    return (await this.#objects.read(ref, options))?.object;
  }

  /** Creates exactly once, even if answers are lost, or throws UncertainCreateError. */
  create(api: ApiKind, object: KubeObject, options: WriteOptions): Promise<KubeObject> {
    return createOnce(this.#objects, api, object, options);
  }

  async mergePatch(ref: ObjectRef, patch: JsonObject, options: WriteOptions): Promise<KubeObject> {
    const contentType = 'application/merge-patch+json';
    return this.#write(ref, {method: 'PATCH', path: objectPath(ref), body: patch, contentType}, options);
  }

  async replace(
    ref: ObjectRef,
    object: JsonObject,
    options: WriteOptions & {subresource?: string},
  ): Promise<KubeObject> {
    return this.#write(ref, {method: 'PUT', path: objectPath(ref, options.subresource), body: object}, options);
  }

  /** Server-side apply. */
  async apply(
    ref: ObjectRef,
    object: JsonObject,
    options: WriteOptions & {fieldManager: string; force: boolean},
  ): Promise<KubeObject> {
    const contentType = 'application/apply-patch+yaml';
    const query = {force: String(options.force)};
    return this.#write(ref, {method: 'PATCH', path: objectPath(ref), query, body: object, contentType}, options);
  }

  /** For subresources that are safe to ask twice, such as a token. */
  async post(ref: ObjectRef, subresource: string, body: JsonObject, options: WriteOptions): Promise<KubeObject> {
    return this.#write(ref, {method: 'POST', path: objectPath(ref, subresource), body}, options);
  }

  /** With a uid, another object of the same name is left alone, and ours counts as gone. */
  async remove(ref: ObjectRef, options: RemoveOptions): Promise<'gone' | 'deleting'> {
    const {uid, resourceVersion, propagation} = options;
    const body = {
      apiVersion: 'v1',
      kind: 'DeleteOptions',
      preconditions: uid ? {uid, resourceVersion} : undefined,
      propagationPolicy: propagation,
    };
    try {
      const answer = await this.#objects.send(ref.api, {method: 'DELETE', path: objectPath(ref), body}, options);
      return isStatus(answer.body) && answer.body.status === 'Success' ? 'gone' : 'deleting';
    } catch (error) {
      if (isAbsent(error, ref)) return 'gone';
      if (!hasStatus(error, 409)) throw error;
      const live = await this.get(ref, options);
      if (!live || (uid && live.metadata.uid !== uid)) return 'gone';
      if (live.metadata.deletionTimestamp) return 'deleting';
      throw error;
    }
  }

  /** Reads a page only when its items are asked for. */
  list(api: ApiKind, options: ListOptions): AsyncGenerator<KubeObject> {
    return listInPages(this.#objects, api, options);
  }

  /** The object's state and then each change, undefined while it is absent, until the consumer or the signal stops it. */
  watch(ref: ObjectRef, options: WatchOptions): AsyncGenerator<KubeObject | undefined> {
    return watchObject(this.#objects, ref, options);
  }

  /** All the objects of a kind and then each change. They are listed again whenever the stream is lost. */
  watchKind(api: ApiKind, options: KindWatchOptions): AsyncGenerator<KindEvent> {
    return watchKind(this.#objects, api, options);
  }

  async discover(
    apiVersion: string,
    kind: string,
    options: CallOptions & {fresh?: boolean},
  ): Promise<ApiKind | undefined> {
    const served = (await this.#discovery.kindsIn(apiVersion, options)).find((entry) => entry.kind === kind);
    return served && {apiVersion, kind, plural: served.plural, namespaced: served.namespaced};
  }

  versionsOf(group: string, options: CallOptions): Promise<string[]> {
    return this.#discovery.versionsOf(group, options);
  }

  /** Every served kind at its preferred version, leaving out with a warning the groups that are down or forbidden. */
  kinds(options: CallOptions & {fresh?: boolean}): Promise<ServedKind[]> {
    return this.#discovery.all(options);
  }

  async getJson(path: string, options: CallOptions, accept?: string): Promise<Json> {
    return (await this.#requester.send({method: 'GET', path, accept}, options)).body;
  }

  async #write(ref: ObjectRef, request: ApiRequest, options: WriteOptions): Promise<KubeObject> {
    const query = {...writeQuery(options), ...request.query};
    const flight = delayedSignal(options.signal, options.dryRun ? 0 : FLIGHT_GRACE_MS);
    const sending = this.#objects.send(ref.api, {...request, query, flightSignal: flight.signal}, options);
    return asObject((await sending.finally(flight.release)).body);
  }
}
