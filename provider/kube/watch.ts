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
import type {
  ApiKind,
  CallOptions,
  KindEvent,
  KindWatchOptions,
  KubeObject,
  ListOptions,
  ObjectRef,
  WatchOptions,
} from './types.ts';

/** Below the silence timeout, so that only a dead connection reaches that. */
const WATCH_SECONDS = 30;

type States = AsyncGenerator<KubeObject | undefined>;

export const watchObject = (objects: Objects, ref: ObjectRef, options: WatchOptions): States =>
  stoppable(options.signal, (signal) => changesOnly(statesOf(objects, ref, {...options, signal})));

export const watchKind = (objects: Objects, api: ApiKind, {poll, ...rest}: KindWatchOptions) =>
  stoppable(rest.signal, (signal): AsyncGenerator<KindEvent> => {
    const options = {...rest, signal};
    return follow(objects, options, {
      watch: () => listThenWatch(objects, api, undefined, options),
      poll: async () => ({type: 'listed', objects: await poll(signal)}),
    });
  });

function stoppable<T>(outer: AbortSignal, start: (signal: AbortSignal) => AsyncGenerator<T>): AsyncGenerator<T> {
  const stop = new AbortController();
  async function* run(): AsyncGenerator<T> {
    const unsubscribe = onAbort(outer, () => stop.abort());
    try {
      outer.throwIfAborted();
      yield* start(stop.signal);
    } catch (error) {
      outer.throwIfAborted();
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

async function* statesOf(objects: Objects, ref: ObjectRef, {from, ...options}: WatchOptions): States {
  const selection = {
    ...options,
    namespace: namespaceOf(ref),
    fieldSelector: `metadata.name=${ref.name.replace(/[\\,=]/g, '\\$&')}`,
  };
  const isTarget = (object: KubeObject) => object.metadata.name === ref.name;
  if (from) yield from;
  yield* follow(objects, options, {
    async *watch(isFirst): States {
      const known = isFirst ? from?.metadata.resourceVersion : undefined;
      for await (const event of listThenWatch(objects, ref.api, known, selection)) {
        if (event.type === 'listed') yield event.objects.find(isTarget);
        else if (isTarget(event.object)) yield event.type === 'deleted' ? undefined : event.object;
      }
    },
    poll: async () => (await objects.read(ref, options))?.object,
  });
}

/** Watches again whenever a stream ends, and polls where watching is not allowed. */
async function* follow<T>(
  {requester}: Objects,
  options: CallOptions,
  {watch, poll}: {watch(isFirst: boolean): AsyncGenerator<T>; poll(): Promise<T>},
): AsyncGenerator<T> {
  const {budget} = requester;
  const pace = {...budget, maxDelayMs: Math.min(budget.maxDelayMs, MAX_POLL_INTERVAL_MS)};
  let [polling, isFirst] = [false, true];
  for (let round = 0; ; round++) {
    const startedAt = performance.now();
    try {
      if (polling) yield await poll();
      else yield* watch(isFirst);
    } catch (error) {
      if (!polling && hasStatus(error, 403, 405)) {
        polling = true;
        continue;
      }
      const neverReached = error instanceof UnreachableError && !requester.health.hasAnswered;
      if (!isTransient(error) || neverReached) throw error;
      requester.health.rememberFailure(error);
    }
    isFirst = false;
    if (!polling && performance.now() - startedAt > MAX_POLL_INTERVAL_MS) round = 0;
    await sleep(backoff(round, pace), options.signal);
  }
}

/** Returns when the stream ends or can no longer be trusted, so that the caller lists again. */
async function* listThenWatch(
  objects: Objects,
  api: ApiKind,
  known: string | undefined,
  options: ListOptions,
): AsyncGenerator<KindEvent> {
  const {namespace, fieldSelector, labelSelector} = options;
  let resourceVersion = known;
  if (!resourceVersion) {
    // Without pages, the list is one state of the cluster, and cannot expire half-way.
    const page = await readPage(objects, api, {...options, pageSize: fieldSelector ? undefined : 0});
    resourceVersion = page.resourceVersion;
    yield {type: 'listed', objects: page.items};
  }
  const query = {watch: 'true', fieldSelector, labelSelector, resourceVersion, timeoutSeconds: String(WATCH_SECONDS)};
  const chunks = objects.requester.stream({method: 'GET', path: collectionPath(api, namespace), query}, options);
  try {
    for await (const event of events(chunks)) {
      if (event.type === 'ERROR') return;
      yield {type: event.type === 'DELETED' ? 'deleted' : 'changed', object: asObject(event.object)};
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
