// What the model asks of the API server, through a client that shares nothing with the provider's.
import {setTimeout as sleep} from 'node:timers/promises';
import {arrayOf, dig, type JsonObject} from '../../provider/support/json.ts';
import {ApiError, ignoring, type Api, type Connection} from '../../test-cluster/api.ts';
import {withValue} from './json-paths.ts';
import type {ApiKind} from './subject.ts';

export type Answer = {object: JsonObject; refusal?: undefined} | {refusal: string};

const groupPath = ({apiVersion}: ApiKind) => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;

function collectionPath(kind: ApiKind, object: JsonObject): string {
  const namespace = kind.namespaced ? `/namespaces/${dig(object, 'metadata', 'namespace')}` : '';
  return `${groupPath(kind)}${namespace}/${kind.plural}`;
}

export const objectPath = (kind: ApiKind, object: JsonObject): string =>
  `${collectionPath(kind, object)}/${dig(object, 'metadata', 'name')}`;

/** The API server panics on a few writes, such as an indexed Job with a success policy and no completions, and hangs up. */
export const isHangUp = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'ECONNRESET';

async function answerTo(request: Promise<JsonObject>): Promise<Answer> {
  try {
    return {object: await request};
  } catch (error) {
    // Some kinds report an invalid object as an internal error.
    if (!(error instanceof ApiError) || ![400, 403, 422, 500].includes(error.status)) throw error;
    const {message} = JSON.parse(error.message.slice(error.message.indexOf('{'))) as {message: string};
    return {refusal: message.replace(/^.*? is invalid: /, '')};
  }
}

/** The typed resources of these kinds wait for a controller's word, and have no argument that switches that off. */
const AWAITED_STATUS: Record<string, (object: JsonObject) => JsonObject> = {
  PersistentVolume: () => ({phase: 'Available'}),
  ResourceQuota: ({spec}) => ({hard: dig(spec, 'hard'), used: dig(spec, 'hard')}),
  ReplicationController: ({metadata, spec}) => ({
    observedGeneration: dig(metadata, 'generation'),
    replicas: dig(spec, 'replicas'),
  }),
};

/** Most applies end sooner, and so are not polled. Other sequences use the time of those that wait. */
const STAND_IN_PAUSE_MS = 250;

export class Server {
  constructor(
    readonly api: Api,
    readonly connection: Connection,
  ) {}

  async serves(kind: ApiKind): Promise<boolean> {
    const group = await this.api.find<JsonObject>(groupPath(kind));
    return arrayOf(group?.resources).some((resource) => dig(resource, 'name') === kind.plural);
  }

  find(path: string): Promise<JsonObject | undefined> {
    return this.api.find(path);
  }

  tryCreate(kind: ApiKind, object: JsonObject): Promise<Answer> {
    return answerTo(this.api.create(`${collectionPath(kind, object)}?dryRun=All&fieldValidation=Strict`, object));
  }

  /** The API server's own loops write the status of a few kinds, hence the retry. */
  async tryUpdate(path: string, object: JsonObject, live: JsonObject | undefined): Promise<Answer> {
    const versioned = withValue(object, ['metadata', 'resourceVersion'], dig(live, 'metadata', 'resourceVersion'));
    const answer = await answerTo(this.api.call('PUT', `${path}?dryRun=All`, versioned)).catch(ignoring(409));
    return answer ?? this.tryUpdate(path, object, await this.find(path));
  }

  /** Does what the provider may wait for from controllers and nodes, for as long as `work` runs. */
  async standingIn<T>(paths: string[], work: Promise<T>, withStatus = false): Promise<T> {
    const done = work.then(
      () => true,
      () => true,
    );
    while (!(await Promise.race([done, sleep(STAND_IN_PAUSE_MS, false)])))
      for (const path of paths) await this.standIn(path, withStatus);
    return work;
  }

  async remove(path: string): Promise<void> {
    const left = await this.api
      .call<JsonObject>('DELETE', path, {propagationPolicy: 'Background'})
      .catch(ignoring(404));
    if (dig(left, 'metadata', 'deletionTimestamp')) await this.standIn(path);
  }

  private async standIn(path: string, withStatus = false): Promise<void> {
    const live = await this.find(path);
    const status = live && withStatus && AWAITED_STATUS[String(live.kind)]?.(live);
    if (status) await this.api.call('PUT', `${path}/status`, {...live, status}).catch(ignoring(404, 409));
    if (!live || !dig(live, 'metadata', 'deletionTimestamp')) return;
    // The uid keeps each of these from reaching a successor.
    const uid = dig(live, 'metadata', 'uid');
    const gone = ignoring(404, 409, 422);
    if (live.kind === 'Namespace') await this.api.call('PUT', `${path}/finalize`, {...live, spec: {}}).catch(gone);
    await this.api.patch(path, {metadata: {uid, finalizers: null}}).catch(gone);
    if (live.kind === 'Pod')
      await this.api.call('DELETE', path, {gracePeriodSeconds: 0, preconditions: {uid}}).catch(gone);
  }
}
