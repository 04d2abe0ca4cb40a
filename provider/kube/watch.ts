import {StringDecoder} from 'node:string_decoder';
import {namespaceOf} from '../objects/reference.ts';
import {onAbort, sleep} from '../support/async.ts';
import {parseExactly} from '../support/exact-json.ts';
import {isObject, type JsonObject} from '../support/json.ts';
import {backoff, MAX_POLL_INTERVAL_MS} from './budget.ts';
import {hasStatus, UnreachableError} from './errors.ts';
import {readPage} from './list.ts';
import {asObject, type Objects} from './objects.ts';
import {collectionPath} from './paths.ts';
import {isTransient} from './retry.ts';
import type {CallOptions, KubeObject, ObjectRef, WatchOptions} from './types.ts';

/** Below the silence timeout, so that only a dead connection reaches that. */
const WATCH_SECONDS = 30;

type States = AsyncGenerator<KubeObject | undefined>;

export function watchObject(objects: Objects, ref: ObjectRef, options: WatchOptions): States {
  const stop = new AbortController();
  async function* run(): States {
    const unsubscribe = onAbort(options.signal, () => stop.abort());
    try {
      options.signal.throwIfAborted();
      yield* changesOnly(follow(objects, ref, {...options, signal: stop.signal}));
    } catch (error) {
      options.signal.throwIfAborted();
      if (!stop.signal.aborted) throw error;
    } finally {
      unsubscribe();
    }
  }
  // A generator queues return() behind a pending next(), which on a quiet object would never settle.
  const states = run();
  const finish = states.return.bind(states);
  states.return = (value) => {
    stop.abort();
    return finish(value);
  };
  return states;
}

async function* changesOnly(states: States): States {
  let last: string | undefined;
  for await (const state of states) {
    const version = state ? (state.metadata.resourceVersion ?? JSON.stringify(state)) : '';
    if (version !== last) yield state;
    last = version;
  }
}

async function* follow(objects: Objects, ref: ObjectRef, {from, ...options}: WatchOptions): States {
  const {requester} = objects;
  const budget = requester.budget(options);
  const pace = {...budget, maxDelayMs: Math.min(budget.maxDelayMs, MAX_POLL_INTERVAL_MS)};
  if (from) yield from;
  let known = from?.metadata.resourceVersion;
  let polling = false;
  for (let round = 0; ; round++) {
    const startedAt = performance.now();
    try {
      if (polling) yield (await objects.read(ref, options))?.object;
      else yield* listThenWatch(objects, ref, known, options);
    } catch (error) {
      if (!polling && hasStatus(error, 403, 405)) {
        polling = true;
        continue;
      }
      const neverReached = error instanceof UnreachableError && !requester.health.hasAnswered;
      if (!isTransient(error) || neverReached) throw error;
      requester.health.noteFailure(error);
    }
    known = undefined;
    if (!polling && performance.now() - startedAt > MAX_POLL_INTERVAL_MS) round = 0;
    await sleep(backoff(round, pace), options.signal);
  }
}

/** Returns when the stream ends or can no longer be trusted, so that the caller lists again. */
async function* listThenWatch(
  objects: Objects,
  ref: ObjectRef,
  known: string | undefined,
  options: CallOptions,
): States {
  const namespace = namespaceOf(ref);
  const fieldSelector = `metadata.name=${ref.name.replace(/[\\,=]/g, '\\$&')}`;
  const isTarget = (object: KubeObject) => object.metadata.name === ref.name;
  let resourceVersion = known;
  if (!resourceVersion) {
    const page = await readPage(objects, ref.api, {...options, namespace, fieldSelector});
    resourceVersion = page.resourceVersion;
    yield page.items.find(isTarget);
  }
  const query = {watch: 'true', fieldSelector, resourceVersion, timeoutSeconds: String(WATCH_SECONDS)};
  const chunks = objects.requester.stream({method: 'GET', path: collectionPath(ref.api, namespace), query}, options);
  try {
    for await (const event of events(chunks)) {
      if (event.type === 'ERROR') return;
      const object = asObject(event.object);
      if (isTarget(object)) yield event.type === 'DELETED' ? undefined : object;
    }
  } catch (error) {
    // The next list finds out whether a 404 means that the kind has gone.
    if (!hasStatus(error, 404, 410)) throw error;
  }
}

/** One event a line, up to the first line that is not one. */
async function* events(chunks: AsyncIterable<Buffer>): AsyncGenerator<JsonObject> {
  const decoder = new StringDecoder();
  let partial = '';
  for await (const chunk of chunks) {
    const lines = (partial + decoder.write(chunk)).split('\n');
    partial = lines.pop() ?? '';
    for (const line of lines.filter((text) => text.trim())) {
      const event = parseEvent(line);
      if (!event) return;
      yield event;
    }
  }
}

function parseEvent(line: string): JsonObject | undefined {
  try {
    const event = parseExactly(line);
    return isObject(event) && isObject(event.object) ? event : undefined;
  } catch {
    return undefined;
  }
}
