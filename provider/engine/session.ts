import {onAbort} from '../kube/async.ts';
import type {CallOptions, KubeClient} from '../kube/index.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {Call, Reader, Resource} from '../terraform/provider.ts';
import type {State} from '../terraform/value.ts';
import type {ReadSettings} from './observe/hidden.ts';

export interface Settings extends ReadSettings {
  dryRun: 'off' | 'warn' | 'error';
}

/** One call from Terraform, bound to the cluster that it concerns. Pass it to the client as the call's options. */
export interface Session extends Call, Omit<CallOptions, 'signal'> {
  readonly client: KubeClient;
  readonly settings: Settings;
  /** The connection is not known yet. Only a plan runs in that state, and it must not use the client. */
  readonly offline: boolean;
  /** The name of a fleet's cluster; undefined for the provider's own connection. */
  readonly cluster?: string;
}

/** A resource that lives in one cluster and leaves the choice of cluster to the layer above. */
export interface ClusterResource extends Resource<Session> {
  /** The uid of the object that a state stands for, if the state records it. */
  storedUid?(state: State): string | undefined;
  /** The uid of the object of that name in the session's cluster. */
  liveUid?(state: State, session: Session): Promise<string | undefined>;
}

export type ClusterReader = Reader<Session>;

export class Timeout extends Problem {
  constructor(readonly limit: string) {
    super('Timed out', `The limit of ${limit} ran out. Raise it in the resource's timeouts block.`);
  }
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs work under a time limit, on top of the session's own signal. */
export async function within<T>(
  milliseconds: number,
  session: Session,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const expire = () => limit.abort(new Timeout(formatDuration(milliseconds)));
  const timer = setTimeout(expire, Math.min(milliseconds, LONGEST_TIMER_MS));
  const unsubscribe = onAbort(session.signal, () => limit.abort(session.signal.reason));
  try {
    return await work({...session, signal: limit.signal});
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}

const formatDuration = (milliseconds: number) =>
  milliseconds % 60_000 === 0 ? `${milliseconds / 60_000}m` : `${milliseconds / 1000}s`;
