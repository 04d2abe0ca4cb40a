import {randomInt} from 'node:crypto';
import {nonceManager} from '../objects/managers.ts';
import {namespaceOf} from '../objects/reference.ts';
import {delayedSignal, sleep} from '../support/async.ts';
import {isObject, own, type Json} from '../support/json.ts';
import {backoff, CREATE_ABORT_GRACE_MS, FLIGHT_GRACE_MS} from './budget.ts';
import {hasStatus, UncertainCreateError} from './errors.ts';
import {asObject, writeQuery, type Objects} from './objects.ts';
import {collectionPath} from './paths.ts';
import {mayHaveApplied} from './retry.ts';
import type {ApiKind, KubeObject, ObjectRef, WriteOptions} from './types.ts';
import {says} from './wording.ts';

const SUFFIX_ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';
const SUFFIX_LENGTH = 5;
const LONGEST_PREFIX = 58;
const MAX_CLEAN_CONFLICTS = 8;
/** In doublings. An allocation that is someone else's is reported within five seconds. */
const LONGEST_RELEASE_PAUSE = 3;

interface Creation {
  ref: ObjectRef;
  object: KubeObject;
  manager: string;
  /** The manager's name was made up for this create, so no other object can hold it. */
  unique: boolean;
  startedAt: number;
}

const randomText = (length: number): string =>
  Array.from({length}, () => SUFFIX_ALPHABET[randomInt(SUFFIX_ALPHABET.length)]).join('');

export const newNonce = (): string => randomText(12);

/**
 * Creates an object exactly once. The name is fixed before the first POST, so a repeat can only conflict,
 * and the field manager tells whether the object in the way is the one that a lost attempt made.
 */
export async function createOnce(
  objects: Objects,
  api: ApiKind,
  template: KubeObject,
  options: WriteOptions,
): Promise<KubeObject> {
  const {name: fixedName, generateName, namespace} = template.metadata;
  const prefix = fixedName ? undefined : generateName;
  const manager = options.fieldManager || nonceManager(options.nonce ?? newNonce());
  for (let conflicts = 0; ; conflicts++) {
    const name = prefix ? prefix.slice(0, LONGEST_PREFIX) + randomText(SUFFIX_LENGTH) : fixedName;
    const creation = {
      ref: {api, namespace: namespaceOf({api, namespace}), name: name ?? ''},
      object: {apiVersion: api.apiVersion, kind: api.kind, ...template, metadata: {...template.metadata, name}},
      manager,
      unique: !options.fieldManager,
      startedAt: performance.now(),
    };
    try {
      return await post(objects, creation, options);
    } catch (error) {
      if (conflicts === MAX_CLEAN_CONFLICTS) throw error;
      const budget = objects.requester.budget;
      // A Conflict on a create comes from racing other writers to a quota's counters, and stores nothing.
      if (hasStatus(error, 409) && error.reason === 'Conflict') await sleep(backoff(conflicts, budget), options.signal);
      // The server frees a Service's address and node ports a moment after that Service is gone.
      else if (hasStatus(error, 422, 500) && says(error.message, 'alreadyAllocated') && !options.dryRun)
        await sleep(backoff(Math.min(conflicts, LONGEST_RELEASE_PAUSE), budget), options.signal);
      else if (!prefix || !hasStatus(error, 409) || error.reason !== 'AlreadyExists') throw error;
    }
  }
}

async function post(objects: Objects, creation: Creation, options: WriteOptions): Promise<KubeObject> {
  const {ref, object, manager} = creation;
  const flight = delayedSignal(options.signal, FLIGHT_GRACE_MS);
  const lookup = delayedSignal(options.signal, CREATE_ABORT_GRACE_MS);
  let inDoubt = false;
  try {
    const request = {
      method: 'POST',
      path: collectionPath(ref.api, ref.namespace),
      query: writeQuery({...options, fieldManager: manager}),
      body: object,
      flightSignal: flight.signal,
      onFailure: (error: unknown) => (inDoubt ||= flight.signal.aborted || mayHaveApplied(error)),
    } as const;
    return asObject((await objects.send(ref.api, request, options)).body);
  } catch (error) {
    if (!inDoubt || options.dryRun || !ref.name) throw error;
    const abandoned = flight.signal.aborted || hasStatus(error, 504);
    // After a conflict the server is up and worth waiting for; otherwise the budget is spent already.
    const retry = hasStatus(error, 409) ? options.retry : 'short';
    const found = await objects.read(ref, {signal: lookup.signal, retry}).catch(() => {
      throw new UncertainCreateError(ref, error);
    });
    // The server may still be working on a request that it never finished answering.
    const verdict = found ? whoCreated(creation, found.object, found.date) : abandoned ? 'unknown' : 'not ours';
    if (found && verdict === 'ours') return found.object;
    throw verdict === 'unknown' ? new UncertainCreateError(ref, error) : error;
  } finally {
    flight.release();
    lookup.release();
  }
}

function whoCreated(
  creation: Creation,
  live: KubeObject,
  serverDate: string | undefined,
): 'ours' | 'not ours' | 'unknown' {
  const entries = (live.metadata.managedFields ?? []).filter(({subresource}) => !subresource);
  const holdsManager = entries.some(({manager}) => manager === creation.manager);
  if (holdsManager && creation.unique) return 'ours';

  const createdAt = Date.parse(live.metadata.creationTimestamp ?? '');
  const cameLater = ({time}: {time?: string}) => Date.parse(time ?? '') > createdAt;
  if (!holdsManager && !entries.every(cameLater)) return 'not ours';

  // An object with no fields records no manager, which leaves its age on the server's clock, in whole seconds.
  const startedAt = Date.parse(serverDate ?? '') - (performance.now() - creation.startedAt);
  if (Number.isNaN(createdAt + startedAt)) return 'unknown';
  if (createdAt < Math.floor(startedAt / 1000) * 1000) return 'not ours';
  return contains(live, creation.object) ? 'ours' : 'unknown';
}

/** Whether `live` has everything in `sent`, given that the server drops empty values. */
function contains(live: Json | undefined, sent: Json | undefined): boolean {
  if (Array.isArray(sent)) return sent.every((item, i) => contains(Array.isArray(live) ? live[i] : undefined, item));
  if (isObject(sent))
    return Object.keys(sent).every((key) => contains(isObject(live) ? own(live, key) : undefined, sent[key]));
  return sent == null || live === sent || (live === undefined && !sent);
}
