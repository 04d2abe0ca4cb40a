/** Computes a value when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let done: {value: T} | undefined;
  return () => (done ??= {value: compute()}).value;
}
