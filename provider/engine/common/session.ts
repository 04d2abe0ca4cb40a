import type {CallOptions, KubeClient} from '../../kube/index.ts';
import type {Call, Reader, Resource} from '../../terraform/provider.ts';
import type {State} from '../../terraform/value.ts';
import type {ReadSettings} from '../typed/drift/ignored.ts';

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
