import type {CallOptions, KubeClient} from '../../kube/index.ts';
import type {Pattern} from '../../support/go-regexp.ts';
import {Diagnostics} from '../../terraform/diagnostics.ts';
import type {Action, Call, Reader, Resource, Stored} from '../../terraform/provider.ts';
import type {State} from '../../terraform/value.ts';

/** The provider arguments that decide what a read shows. */
export interface ReadSettings {
  ignoreAnnotations: readonly Pattern[];
  ignoreLabels: readonly Pattern[];
  showForeignChanges: boolean;
}

export interface RegistryLogin {
  url: string;
  username: string;
  password: string;
}

export interface Settings extends ReadSettings {
  allowClusterChange?: boolean;
  helmPath?: string;
  /** The variables that tell helm where its configuration is. */
  helmVariables?: Readonly<Record<string, string>>;
  registries?: readonly RegistryLogin[];
  /** Only apply will reveal some of the logins. */
  registriesUnknown?: boolean;
  /** What configurations call a release, where that is not kubernetes_helm_release. */
  releaseType?: string;
  dryRun: 'off' | 'warn' | 'error';
  kustomizePath?: string;
}

/** What calls share for the length of a run. Each value is made when first asked for, and found again by its maker. */
export class SharedState {
  private readonly values = new Map<() => unknown, unknown>();

  get<T>(make: () => T): T {
    if (!this.values.has(make)) this.values.set(make, make());
    return this.values.get(make) as T;
  }
}

/** One call from Terraform, bound to the cluster that it concerns. Pass it to the client as the call's options. */
export interface Session extends Call, Omit<CallOptions, 'signal'> {
  readonly client: KubeClient;
  readonly settings: Settings;
  /** The connection is not known yet. Only a plan runs in that state, and it must not use the client. */
  readonly offline: boolean;
  /** Lets the server drop a field that it does not know, as it does for Helm. Unset, such a field is an error. */
  readonly fieldValidation?: 'Warn';
  /** The name of a fleet's cluster; undefined for the provider's own connection. */
  readonly cluster?: string;
  /** Shared by the calls that concern this cluster. */
  readonly clusterState: SharedState;
  /** Shared by all calls, for what concerns Terraform's run and not one cluster. */
  readonly runState: SharedState;
  /** Set while the call may yet turn out to be in another cluster than its state's. */
  readonly onceAccepted?: (remember: () => void) => void;
}

/** For what a refresh leaves for the plan of the same run, which must not come from another cluster. */
export const rememberForPlan = ({onceAccepted}: Session, remember: () => void): void =>
  onceAccepted ? onceAccepted(remember) : remember();

/** A session for work that Terraform did not ask for, as in the `bowline` command. */
export const standaloneSession = (client: KubeClient, rest: Partial<Session> = {}): Session => ({
  client,
  settings: {ignoreAnnotations: [], ignoreLabels: [], showForeignChanges: false, dryRun: 'off'},
  diagnostics: new Diagnostics(),
  signal: new AbortController().signal,
  defer: () => false,
  offline: false,
  clusterState: new SharedState(),
  runState: new SharedState(),
  ...rest,
});

/** A resource that lives in one cluster and leaves the choice of cluster to the layer above. */
export interface ClusterResource extends Resource<Session> {
  /** The uid of the object that a state stands for, if the state records it. */
  storedUid?(state: State): string | undefined;
  /** The same for the object that a partial resource last read or wrote, whose successor would do as well. */
  targetUid?(stored: Stored): string | undefined;
  /** The state for a copy of its object that was restored under this uid. */
  withUid?(state: State, uid: string): State;
  /** The uid of another object that the last refresh found under the name. */
  foundUid?(stored: Stored): string | undefined;
  /** Whether the last refresh found no object, and kept the state all the same. */
  isGone?(stored: Stored): boolean;
  /** The uid of the object of that name in the session's cluster. */
  liveUid?(state: State, session: Session): Promise<string | undefined>;
  /** Whether another cluster has what this resource would write, where an object of that name is no sign of it. */
  isPresent?(stored: Stored, session: Session): Promise<boolean>;
  /** Names what a state stands for, in the middle of a sentence. */
  describe?(state: State): string;
  /** The attribute, a query string, that records the cluster for a resource that may have no private data. */
  readonly clusterUidIn?: string;
  /** Nothing of it stays in a cluster once it is created. */
  readonly inStateOnly?: boolean;
}

export interface ClusterReader extends Reader<Session> {
  /** An ephemeral resource's answer to a plan that does not know the connection yet. Without it, that is an error. */
  whileUnknown?(config: State, call: Call): State;
}

export type ClusterAction = Action<Session>;
