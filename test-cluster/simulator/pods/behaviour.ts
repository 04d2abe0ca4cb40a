import type {V1Container, V1Pod} from '@kubernetes/client-node';
import {readCommand} from './command.ts';

export type Role = 'init' | 'sidecar' | 'main';

export interface Exit {
  afterMs: number;
  code: number;
  reason: string;
  restarts: boolean;
}

/** What a simulated container does, decided by its image's name and its command. */
export interface Behaviour {
  startDelayMs: number;
  pullFails: boolean;
  becomesReady: boolean;
  /** Absent for a container that keeps running. */
  exit?: Exit;
}

// Long enough that a client which forgets to wait sees a pod that is not ready.
const startDelayMs = 300;
const shortestRunMs = 100;

/** The words of an image's path and tag, with the number that follows each, if one does. */
function wordsOf(image: string): Map<string, number | undefined> {
  const name = image.replace(/@.*/, '').replace(/^[^/]*[.:][^/]*\//, '');
  const words = name.toLowerCase().matchAll(/([a-z0-9]+)(?:-(\d+)(?![a-z0-9]))?/g);
  return new Map([...words].map(([, word = '', number]) => [word, number === undefined ? undefined : Number(number)]));
}

export function behaviourOf(pod: V1Pod, container: V1Container, role: Role): Behaviour {
  const words = wordsOf(container.image ?? '');
  const policy = role === 'sidecar' ? 'Always' : (pod.spec?.restartPolicy ?? 'Always');
  const exit = (code: number, afterMs: number, reason = code === 0 ? 'Completed' : 'Error'): Exit => ({
    afterMs,
    code,
    reason,
    restarts: code === 0 ? policy === 'Always' && role !== 'init' : policy !== 'Never',
  });

  function ending(): Exit | undefined {
    if (words.has('oom')) return exit(137, 0, 'OOMKilled');
    if (words.has('crash')) return exit(words.get('crash') ?? 1, 0);
    if (words.has('fail')) return exit(1, 0);
    if (role !== 'init' && (policy === 'Always' || words.has('unready'))) return undefined;
    const {seconds, exitCode} = readCommand([...(container.command ?? []), ...(container.args ?? [])]);
    const meantToEnd = role === 'init' || pod.metadata?.ownerReferences?.some((owner) => owner.kind === 'Job');
    if (seconds === Infinity || words.has('unready') || (exitCode === undefined && !meantToEnd)) return undefined;
    return exit(exitCode ?? 0, Math.max(seconds * 1000, shortestRunMs));
  }

  return {
    startDelayMs: startDelayMs + (words.has('slow') ? (words.get('slow') ?? 3) * 1000 : 0),
    pullFails: words.has('missing'),
    becomesReady: !words.has('unready'),
    exit: ending(),
  };
}
