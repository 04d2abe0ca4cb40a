/** Takes a lock among processes on a path, which need not exist. Returns the way to release it. */
export async function lockPath(path: string, staleMs = 10_000): Promise<() => Promise<void>> {
  // Loaded late, because it installs signal handlers.
  const {lock} = (await import('proper-lockfile')).default;
  const unlock = await lock(path, {
    realpath: false,
    stale: staleMs,
    retries: {retries: 3600, factor: 1, minTimeout: 250},
    // A lost lock only costs work that is done twice.
    onCompromised: () => undefined,
  });
  return () => unlock().catch(() => undefined);
}
