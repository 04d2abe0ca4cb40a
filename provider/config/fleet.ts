import {reportWarnings} from '../engine/session/failures.ts';
import {SharedState, type Session, type Settings} from '../engine/session/session.ts';
import {ConfigError, connect, type KubeClient, type KubeObject} from '../kube/index.ts';
import {hasUnknownLength, itemsOf, textAt} from '../schema/state.ts';
import {Problem, type Diagnostics} from '../terraform/diagnostics.ts';
import {log} from '../terraform/log.ts';
import type {Call} from '../terraform/provider.ts';
import {hasUnknown, type State} from '../terraform/value.ts';
import {shownUids} from './cluster-uid.ts';
import {connectionOf, settingsOf} from './provider-block.ts';

const NAMES_LISTED = 20;

export const clusterTitle = (name: string | undefined) => (name ? `Cluster "${name}"` : "The provider's own cluster");

/** The clusters of one configured provider: its own connection, and those of its `cluster` blocks. */
export class Fleet {
  /** Why a cluster could not be read in this run, by name. The provider's own connection has the name "". */
  readonly outages = new Map<string, Problem>();
  private config: State = {};
  private settings: Settings = settingsOf({});
  private members = new Map<string, State>();
  private readonly connections = new Map<string, {client?: KubeClient; state: SharedState}>();
  private readonly runState = new SharedState();
  private readonly said = new Set<string>();

  configure(config: State, more: Partial<Settings> = {}): void {
    this.config = config;
    this.settings = {...settingsOf(config), ...more};
    this.members = new Map(itemsOf(config.cluster).map((member) => [textAt(member, 'name') ?? '', member]));
    this.members.delete('');
    this.connections.clear();
  }

  /** The `cluster` blocks by name. Their labels and connections may be unknown. */
  get clusters(): ReadonlyMap<string, State> {
    return this.members;
  }

  get namesKnown(): boolean {
    return !hasUnknownLength(this.config.cluster) && !itemsOf(this.config.cluster).some(({name}) => hasUnknown(name));
  }

  /** Whether a name is surely not that of a cluster. */
  lacks(name: string | undefined): boolean {
    return name !== undefined && this.namesKnown && !this.members.has(name);
  }

  get listedNames(): string {
    const names = [...this.members.keys()].sort().map((name) => `"${name}"`);
    if (!names.length) return 'The provider has no cluster blocks.';
    const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
    return `The provider's clusters are ${names.slice(0, NAMES_LISTED).join(', ')}${more}.`;
  }

  session(name: string | undefined, {diagnostics, signal, defer}: Call): Session {
    if (this.lacks(name))
      throw new Problem('Unknown cluster', `No cluster is named "${name}". ${this.listedNames}`, ['cluster']);
    const {client, state} = this.connection(name);
    return {
      diagnostics,
      signal,
      defer,
      cluster: name,
      settings: this.settings,
      offline: !client,
      client: client ?? NO_CLIENT,
      clusterState: state,
      runState: this.runState,
      onWarning: reportWarnings(diagnostics),
    };
  }

  /** For what is true of a whole cluster, and would otherwise be said for each of its objects. */
  warnOnce(diagnostics: Diagnostics, summary: string, detail: string): void {
    if (!this.said.has(summary)) diagnostics.warn(summary, detail);
    this.said.add(summary);
  }

  /** From here on, this run plans the cluster's objects from state. */
  rememberOutage(name: string | undefined, cause: Problem, diagnostics: Diagnostics): void {
    this.outages.set(name ?? '', cause);
    const effect = name
      ? 'Its objects stay in state as they are, and changes to them will fail until it is back.'
      : 'Objects that state holds without a cluster name were not refreshed.';
    this.warnOnce(diagnostics, `${clusterTitle(name)} is unreachable`, `${cause.detail}\n\n${effect}`);
  }

  /** For an object that cannot be read. Terraform would report no changes for it, so going on has to be asked for. */
  skipOrFail(name: string | undefined, cause: Problem, diagnostics: Diagnostics): void {
    // A provider that has no connection of its own any more may still have to give its objects a cluster's name.
    const isExcused =
      this.config.skip_unreachable === true || (name === undefined && cause.cause instanceof ConfigError);
    if (isExcused) return this.rememberOutage(name, cause, diagnostics);
    this.outages.set(name ?? '', cause);
    const summary = `${clusterTitle(name)} could not be read`;
    const advice =
      'Nothing is known of drift there. To go on with the other clusters, set skip_unreachable = true in the provider block.';
    if (!this.said.has(summary)) diagnostics.error(summary, `${cause.detail}\n\n${advice}`);
    this.said.add(summary);
  }

  private connection(name: string | undefined) {
    let connection = this.connections.get(name ?? '');
    if (!connection) {
      const config = name === undefined ? this.config : this.members.get(name);
      const settings = config && connectionOf(config);
      const state = new SharedState();
      const onRead = ({metadata: {uid}}: KubeObject) => void (uid && state.get(shownUids).add(uid));
      connection = {client: settings && connect(settings, {ambient: name === undefined, log, onRead}), state};
      this.connections.set(name ?? '', connection);
    }
    return connection;
  }
}

/** Stands in while a connection is unknown. It names no server, so a call on it fails without dialling anything. */
const NO_CLIENT = connect({}, {ambient: false});
