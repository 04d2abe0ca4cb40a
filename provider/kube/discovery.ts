import {SharedTask, sleep} from '../support/async.ts';
import {arrayOf, dig, objectOf, type Json} from '../support/json.ts';
import {ApiError, hasStatus} from './errors.ts';
import {groupVersionPath} from './paths.ts';
import type {Requester} from './requester.ts';
import {nonEmptyText} from './status.ts';
import type {CallOptions, ServedKind} from './types.ts';

/** The list of groups lags a moment behind a definition that comes or goes. These add up to three seconds. */
const LISTED_RETRIES = 6;
const FIRST_PAUSE_MS = 50;

/** Which kinds the server serves, read once for each group version. */
export class Discovery {
  readonly #reads = new Map<string, {task: SharedTask<ServedKind[]>; retry: CallOptions['retry']}>();

  constructor(private readonly requester: Requester) {}

  async kindsIn(apiVersion: string, {signal, retry, fresh}: CallOptions & {fresh?: boolean}): Promise<ServedKind[]> {
    signal.throwIfAborted();
    let read = this.#reads.get(apiVersion);
    const usable = read?.task.state === 'done' || (read?.task.state === 'running' && read.retry === retry);
    if (!read || !usable || fresh) {
      read = {task: new SharedTask((shared) => this.#read(apiVersion, {signal: shared, retry})), retry};
      this.#reads.set(apiVersion, read);
    }
    return read.task.wait(signal);
  }

  /** The API versions of a group, the preferred one first. */
  async versionsOf(group: string, options: CallOptions): Promise<string[]> {
    return (await this.#groups(options)).flat().filter((version) => version.startsWith(`${group}/`));
  }

  /** Each kind once: at its group's preferred version, or else at the first version that has it. */
  async all(options: CallOptions): Promise<ServedKind[]> {
    const groups = await this.#groups(options);
    const [core, ...others] = await Promise.all([
      this.kindsIn('v1', options),
      ...groups.map(async (versions) => {
        const kinds = (await Promise.all(versions.map((version) => this.#ifAvailable(version, options)))).flat();
        return kinds.filter((served, i) => kinds.findIndex(({kind}) => kind === served.kind) === i);
      }),
    ]);
    return [...core, ...others.flat()];
  }

  /** An aggregated API whose backend is down answers 503 for as long as that lasts, and one that has none 404. */
  async #ifAvailable(apiVersion: string, options: CallOptions): Promise<ServedKind[]> {
    try {
      return await this.kindsIn(apiVersion, {...options, retry: 'short'});
    } catch (error) {
      if (!hasStatus(error, 503, 403, 404)) throw error;
      options.onWarning?.(
        `The kinds of ${apiVersion} were left out, since the cluster answers HTTP ${error.status} for it.`,
      );
      return [];
    }
  }

  /** The versions of each group, the preferred one first. */
  async #groups(options: CallOptions): Promise<string[][]> {
    const groups = await this.#document('/apis', 'groups', options);
    return groups.map((group) => {
      const versions = [dig(group, 'preferredVersion'), ...arrayOf(dig(group, 'versions'))];
      return [...new Set(versions.flatMap((version) => nonEmptyText(dig(version, 'groupVersion')) ?? []))];
    });
  }

  async #read(apiVersion: string, options: CallOptions): Promise<ServedKind[]> {
    return (await this.#resources(apiVersion, options)).map(objectOf).flatMap(({name, kind, namespaced, verbs}) => {
      if (typeof name !== 'string' || typeof kind !== 'string' || name.includes('/')) return [];
      const allowed = arrayOf(verbs).filter((verb) => typeof verb === 'string');
      return [{apiVersion, kind, plural: name, namespaced: namespaced === true, verbs: allowed}];
    });
  }

  /** A proxy can answer 404 too, so a version is gone only once the API server no longer lists it. */
  async #resources(apiVersion: string, options: CallOptions): Promise<Json[]> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#document(groupVersionPath(apiVersion), 'resources', options);
      } catch (error) {
        if (!hasStatus(error, 404) || apiVersion === 'v1') throw error;
        if (!(await this.#groups(options)).flat().includes(apiVersion)) return [];
        if (attempt === LISTED_RETRIES) {
          throw new ApiError(
            `The API server lists ${apiVersion}, but a request for it was answered with 404, perhaps by a proxy.`,
            {status: 404},
          );
        }
        await sleep(FIRST_PAUSE_MS * 2 ** attempt, options.signal);
      }
    }
  }

  async #document(path: string, key: string, options: CallOptions): Promise<Json[]> {
    const {body} = await this.requester.send({method: 'GET', path}, options);
    const items = dig(body, key);
    if (Array.isArray(items) || items === null) return items ?? [];
    throw new ApiError(`GET ${path} was answered with something other than Kubernetes discovery.`, {status: 200});
  }
}
