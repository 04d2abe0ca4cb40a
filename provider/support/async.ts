/** One signal serves hundreds of calls. A set takes them for less than an EventTarget, which would also report a leak. */
const listenersOf = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls `listener` on abort, at once if that has happened. Returns the way to unsubscribe. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  const listeners = listenersOf.get(signal) ?? subscribe(signal);
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function subscribe(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  listenersOf.set(signal, listeners);
  signal.addEventListener('abort', () => listeners.forEach((listener) => listener()), {once: true});
  return listeners;
}

/** Stops waiting on abort, with the signal's reason. The work itself goes on. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const unsubscribe = onAbort(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(unsubscribe);
  });
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      unsubscribe();
      resolve();
    }, ms);
    const unsubscribe = onAbort(signal, () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}

/** A signal that aborts `ms` after `signal` does. */
export function delayedSignal(signal: AbortSignal, ms: number): {signal: AbortSignal; release: () => void} {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const unsubscribe = onAbort(signal, () => {
    timer = setTimeout(() => controller.abort(signal.reason), ms);
  });
  const release = () => {
    unsubscribe();
    clearTimeout(timer);
  };
  return {signal: controller.signal, release};
}

/** Work that many callers wait for. It is cancelled only when all of them have left. */
export class SharedTask<T> {
  readonly #controller = new AbortController();
  readonly #result: Promise<T>;
  #waiters = 0;
  #state: 'running' | 'done' | 'failed' = 'running';

  constructor(run: (signal: AbortSignal) => Promise<T>) {
    this.#result = run(this.#controller.signal);
    this.#result.then(
      () => (this.#state = 'done'),
      () => (this.#state = 'failed'),
    );
  }

  get state(): 'running' | 'done' | 'failed' {
    return this.#controller.signal.aborted ? 'failed' : this.#state;
  }

  async wait(signal: AbortSignal): Promise<T> {
    this.#waiters++;
    try {
      return await abortable(this.#result, signal);
    } finally {
      if (--this.#waiters === 0 && this.#state === 'running') this.#controller.abort();
    }
  }
}

/** Bounds how many tasks run at once. */
export class Semaphore {
  readonly #queue = new Set<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  async run<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await this.#turn(signal);
    try {
      return await task();
    } finally {
      const [next] = this.#queue;
      if (next) next();
      else this.#free++;
    }
  }

  #turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const admit = () => {
        this.#queue.delete(admit);
        unsubscribe();
        resolve();
      };
      this.#queue.add(admit);
      const unsubscribe = onAbort(signal, () => {
        this.#queue.delete(admit);
        reject(signal.reason);
      });
    });
  }
}

/** Runs one task at a time for each key. */
export class KeyedLock {
  readonly #locks = new Map<string, Semaphore>();

  run<T>(key: string, signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    const lock = this.#locks.get(key) ?? new Semaphore(1);
    this.#locks.set(key, lock);
    return lock.run(signal, task);
  }
}
