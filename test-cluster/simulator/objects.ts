import type {KubernetesObject} from '@kubernetes/client-node';
import type {Api} from '../api.ts';

export const pathOf = ({metadata}: KubernetesObject, plural: string, group = '/api/v1'): string =>
  `${group}${metadata?.namespace ? `/namespaces/${metadata.namespace}` : ''}/${plural}/${metadata?.name}`;

export interface Marks {
  /** An undefined value removes the annotation. */
  annotations?: Record<string, string | undefined>;
  /** Whether each finalizer should be there. */
  finalizers?: Record<string, boolean>;
}

/** Sets a controller's annotations and finalizers, if they differ, and returns the object as it then is. */
export async function mark<T extends KubernetesObject>(
  api: Api,
  path: string,
  object: T,
  manager: string,
  marks: Marks,
): Promise<T> {
  const {annotations = {}, finalizers = [], resourceVersion} = object.metadata ?? {};
  const changed = Object.entries(marks.annotations ?? {}).filter(([key, value]) => annotations[key] !== value);
  const kept = finalizers.filter((name) => marks.finalizers?.[name] !== false);
  const added = Object.keys(marks.finalizers ?? {}).filter((name) => marks.finalizers?.[name] && !kept.includes(name));
  const finalizersChange = added.length > 0 || kept.length < finalizers.length;
  if (changed.length === 0 && !finalizersChange) return object;
  const metadata = {
    resourceVersion,
    ...(changed.length > 0 && {annotations: Object.fromEntries(changed.map(([key, value]) => [key, value ?? null]))}),
    ...(finalizersChange && {finalizers: [...kept, ...added]}),
  };
  return api.patch<T>(path, {metadata}, manager);
}

/** Hands out the numbers 1 to `size`, reusing a released one as late as possible. */
export class NumberPool {
  readonly #size: number;
  readonly #byOwner = new Map<string | undefined, number>();
  #last = 0;

  constructor(size: number) {
    this.#size = size;
  }

  take(owner: string | undefined): number {
    const held = this.#byOwner.get(owner);
    if (held !== undefined) return held;
    const used = new Set(this.#byOwner.values());
    if (used.size >= this.#size) throw new Error(`All ${this.#size} addresses are in use.`);
    do this.#last = (this.#last % this.#size) + 1;
    while (used.has(this.#last));
    this.#byOwner.set(owner, this.#last);
    return this.#last;
  }

  release(owner: string | undefined): void {
    this.#byOwner.delete(owner);
  }
}
