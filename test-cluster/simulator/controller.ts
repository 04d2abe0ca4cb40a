import {setTimeout as sleep} from 'node:timers/promises';
import type {KubernetesObject} from '@kubernetes/client-node';
import {ApiError, type Api} from '../api.ts';

export interface Context {
  api: Api;
  /** Aborted when the cluster stops. */
  signal: AbortSignal;
  log(line: string): void;
}

export interface Reconciler<T> {
  /** Returns the milliseconds after which to look again even if the object has not changed. */
  reconcile(object: T): Promise<number | undefined>;
  /** Called once the object is gone. */
  forget?(object: T): void;
}

interface Slot<T> {
  object: T;
  busy?: boolean;
  dirty?: boolean;
  gone?: boolean;
  timer?: NodeJS.Timeout;
  failures: number;
}

/** Keeps every object of a collection reconciled: one call at a time for each, always on its newest version. */
export class Controller<T extends KubernetesObject> {
  readonly #slots = new Map<string | undefined, Slot<T>>();
  readonly #context: Context;
  readonly #collection: string;
  readonly #reconciler: Reconciler<T>;

  constructor(context: Context, collection: string, reconciler: Reconciler<T>) {
    this.#context = context;
    this.#collection = collection;
    this.#reconciler = reconciler;
    context.signal.addEventListener('abort', () => this.#slots.forEach((slot) => clearTimeout(slot.timer)));
    void this.#follow();
  }

  objectsIn(namespace: string | undefined): T[] {
    return this.#slotsIn(namespace).map((slot) => slot.object);
  }

  /** Reconciles a namespace's objects again, because something that they depend on has changed. */
  revisit(namespace: string | undefined): void {
    for (const slot of this.#slotsIn(namespace)) void this.#work(slot);
  }

  #slotsIn(namespace: string | undefined): Slot<T>[] {
    return [...this.#slots.values()].filter((slot) => slot.object.metadata?.namespace === namespace);
  }

  async #follow(): Promise<void> {
    const {api, signal, log} = this.#context;
    const watch = `${this.#collection}${this.#collection.includes('?') ? '&' : '?'}watch=true`;
    while (!signal.aborted) {
      try {
        const list = await api.get<{items: T[]; metadata: {resourceVersion: string}}>(this.#collection);
        const listed = new Set(list.items.map((item) => item.metadata?.uid));
        for (const uid of this.#slots.keys()) if (!listed.has(uid)) this.#remove(uid);
        for (const item of list.items) this.#update(item);
        for await (const {type, object} of api.watch<T>(`${watch}&resourceVersion=${list.metadata.resourceVersion}`)) {
          if (type === 'ERROR') break;
          if (type === 'DELETED') this.#remove(object.metadata?.uid);
          else this.#update(object);
        }
      } catch (error) {
        if (!signal.aborted) log(`watching ${this.#collection}: ${String(error)}`);
      }
      await sleep(250, undefined, {signal}).catch(() => undefined);
    }
  }

  #update(object: T): void {
    const slot = this.#slots.get(object.metadata?.uid) ?? {object, failures: 0};
    slot.object = object;
    this.#slots.set(object.metadata?.uid, slot);
    void this.#work(slot);
  }

  #remove(uid: string | undefined): void {
    const slot = this.#slots.get(uid);
    if (!slot) return;
    this.#slots.delete(uid);
    slot.gone = true;
    void this.#work(slot);
  }

  async #work(slot: Slot<T>): Promise<void> {
    const {signal} = this.#context;
    slot.dirty = true;
    if (slot.busy) return;
    slot.busy = true;
    clearTimeout(slot.timer);
    let delay: number | undefined;
    while (slot.dirty && !slot.gone && !signal.aborted) {
      slot.dirty = false;
      delay = await this.#attempt(slot);
    }
    slot.busy = false;
    if (slot.gone) this.#reconciler.forget?.(slot.object);
    else if (delay !== undefined && !signal.aborted) {
      // Longer delays overflow Node's timers.
      slot.timer = setTimeout(() => void this.#work(slot), Math.min(Math.max(delay, 0), 2 ** 30));
    }
  }

  async #attempt(slot: Slot<T>): Promise<number | undefined> {
    try {
      const delay = await this.#reconciler.reconcile(slot.object);
      slot.failures = 0;
      return delay;
    } catch (error) {
      const outdated = error instanceof ApiError && [404, 409].includes(error.status);
      if (!outdated && !this.#context.signal.aborted) this.#context.log(String(error));
      return Math.min(200 * 2 ** slot.failures++, 5000);
    }
  }
}
