// Gives a resource or data source its `cluster` argument, and decides what happens when that cluster cannot be used.
import {objectOf, type Json} from '../../json.ts';
import {textAt} from '../../schema/state.ts';
import {Diagnostics, Problem, type Diagnostic} from '../../terraform/diagnostics.ts';
import type {Call, Change, Reader, Resource, Stored} from '../../terraform/provider.ts';
import type {Schema} from '../../terraform/schema.ts';
import {UNKNOWN, type State, type Value} from '../../terraform/value.ts';
import {attempting, ConnectionProblem} from '../failures.ts';
import type {ClusterReader, ClusterResource, Session} from '../session.ts';
import type {Fleet} from './fleet.ts';

const argument = {
  type: 'string',
  optional: true,
  description: "The name of one of the provider's cluster blocks. Without it, the provider's own connection is used.",
} as const;

const withArgument = ({version, block}: Schema): Schema => ({
  version,
  block: {...block, attributes: {...block.attributes, cluster: argument}},
});

const clusterOf = (state: State | null) => textAt(state, 'cluster');
const title = (name: string | undefined) => (name ? `Cluster "${name}"` : "The provider's own cluster");
const without = ({cluster: _cluster, ...rest}: State): State => rest;
const placed = <T extends Stored>(stored: T, cluster: Value | undefined): T => ({
  ...stored,
  state: {...stored.state, cluster},
});
const storedName = (json: Json) => textAt(objectOf(json) as State, 'cluster') ?? null;

const notKnownYet = (name: string | undefined) =>
  new Problem(
    `${title(name)} is not known yet`,
    'Its connection depends on values that only apply will reveal. Add depends_on for the resources that make the cluster, or apply those first with -target.',
  );

/** Runs work in a cluster, and says in each error which of the fleet's it was. */
async function using<T>(fleet: Fleet, name: string | undefined, call: Call, work: (session: Session) => Promise<T>) {
  if (!name) return work(fleet.session(name, call));
  const suffix = ` in cluster "${name}"`;
  const diagnostics = new (class extends Diagnostics {
    override add(diagnostic: Diagnostic): void {
      call.diagnostics.add({...diagnostic, summary: diagnostic.summary + suffix});
    }
  })();
  const named = (error: unknown): unknown => {
    if (error instanceof AggregateError) return new AggregateError(error.errors.map(named));
    const Kind = error instanceof ConnectionProblem ? ConnectionProblem : Problem;
    return error instanceof Problem ? new Kind(error.summary + suffix, error.detail, error.path) : error;
  };
  return work(fleet.session(name, {...call, diagnostics})).catch((error: unknown) => Promise.reject(named(error)));
}

const online =
  <T>(work: (session: Session) => Promise<T>) =>
  (session: Session) =>
    session.offline ? Promise.reject(notKnownYet(session.cluster)) : work(session);

export function resourceInCluster(inner: ClusterResource, fleet: Fleet): Resource {
  const {list, move, generateConfig, import: importer} = inner;
  return {
    schema: withArgument(inner.schema),
    identity: inner.identity,
    legacy: inner.legacy,
    validate: (config, diagnostics) => inner.validate(config, diagnostics),
    upgrade: (version, json) => ({...inner.upgrade(version, json), cluster: storedName(json)}),
    async move(type, version, json) {
      const state = await move?.(type, version, json);
      return state && {...state, cluster: storedName(json)};
    },
    generateConfig: (state) => ({
      ...(generateConfig?.(without(state)) ?? {...state, id: null}),
      cluster: state.cluster,
    }),
    read: (stored, call) => read(inner, fleet, stored, call),
    plan: (change, call) => plan(inner, fleet, change, call),
    planDelete: (prior) => refuseIfRemoved(fleet, clusterOf(prior)),

    async apply({prior, planned, config, private: bytes}, call) {
      const change = {
        prior: prior && without(prior),
        planned: without(planned),
        config: without(config),
        private: bytes,
      };
      return placed(
        await using(
          fleet,
          clusterOf(config),
          call,
          online((session) => inner.apply(change, session)),
        ),
        planned.cluster,
      );
    },

    delete: (stored, call) =>
      using(
        fleet,
        clusterOf(stored.state),
        call,
        online((session) => inner.delete(stored, session)),
      ),

    import:
      importer &&
      (async (from, call) => {
        const [, name, id] = ('id' in from && /^cluster=([^,]+),(.*)$/s.exec(from.id)) || [];
        const target = id === undefined ? from : {id};
        return placed(
          await using(
            fleet,
            name,
            call,
            online((session) => importer(target, session)),
          ),
          name,
        );
      }),

    list: list && {...list, find: (config, call) => list.find(config, fleet.session(undefined, call))},
  };
}

async function read(inner: ClusterResource, fleet: Fleet, stored: Stored, call: Call): Promise<Stored | null> {
  const name = clusterOf(stored.state);
  // The plan decides about a name that is gone, since only it can tell a rename from a removal.
  if (fleet.lacks(name)) return stored;
  if (fleet.session(name, call).offline) {
    if (call.defer()) return stored;
    const detail =
      'Its connection depends on values that only apply will reveal, so its objects are planned from state.';
    fleet.warnOnce(call.diagnostics, `${title(name)} was not refreshed`, detail);
    return stored;
  }
  if (fleet.outages.has(name ?? '')) return stored;
  try {
    const bare = {...stored, state: without(stored.state)};
    const fresh = await using(fleet, name, call, (session) =>
      inner.read(bare, name ? {...session, patience: 'brief'} : session),
    );
    return fresh && placed(fresh, stored.state.cluster);
  } catch (error) {
    if (!(error instanceof ConnectionProblem) || !fleet.clusters.size) throw error;
    fleet.outages.set(name ?? '', error);
    const detail = `${error.detail}\n\nIts objects stay in state as they are, and changes to them will fail until it is back.`;
    if (name) fleet.warnOnce(call.diagnostics, `${title(name)} is unreachable`, detail);
    return stored;
  }
}

function refuseIfRemoved(fleet: Fleet, name: string | undefined): void {
  // The provider's own connection is excused at refresh only so that its objects can be given a cluster's name.
  const outage = name === undefined && fleet.outages.get('');
  if (outage) throw outage;
  if (!fleet.lacks(name)) return;
  throw new Problem(
    `Cluster "${name}" was removed while state has objects in it`,
    'Put its cluster block back, apply the removal of its objects, and remove the block after that. If the cluster ' +
      `itself is gone, drop them with "terraform state rm". ${fleet.listedNames}`,
  );
}

async function plan(inner: ClusterResource, fleet: Fleet, {prior, config, private: bytes}: Change, call: Call) {
  const [from, to] = [clusterOf(prior), clusterOf(config)];
  const undecided = config.cluster === UNKNOWN;
  if (prior && from === to && !undecided) refuseIfRemoved(fleet, from);
  const change = {prior: prior && without(prior), config: without(config), private: bytes};
  const planned = await using(fleet, to, call, (session) => {
    if (session.offline && !undecided) call.defer();
    return inner.plan(change, undecided || fleet.outages.has(to ?? '') ? {...session, offline: true} : session);
  });
  if (!prior) return placed(planned, config.cluster);
  if (from === to && !undecided) return placed(planned, inner.legacy ? prior.cluster : config.cluster);
  if (!undecided && (await holdsSameObject(inner, fleet, prior, to, call))) return placed(planned, config.cluster);
  refuseIfRemoved(fleet, from);
  return placed({...planned, replace: [...(planned.replace ?? []), ['cluster']]}, config.cluster);
}

/** Whether the newly named cluster is the old one under another name. A doubt is an error, not a replacement. */
async function holdsSameObject(inner: ClusterResource, fleet: Fleet, prior: State, to: string | undefined, call: Call) {
  const uidIn = (name: string | undefined) =>
    using(
      fleet,
      name,
      call,
      online((session) => attempting({action: 'look for the object'}, async () => inner.liveUid?.(prior, session))),
    );
  const there = await uidIn(to);
  if (!there) return !inner.liveUid;
  const from = clusterOf(prior);
  const uid = inner.storedUid?.(prior);
  if (uid) return uid === there;
  // With no uid in state and no way left into the old cluster, an object of that name is the only evidence.
  return fleet.lacks(from) || fleet.outages.has(from ?? '') || (await uidIn(from)) === there;
}

export function readerInCluster(inner: ClusterReader, fleet: Fleet): Reader {
  return {
    schema: withArgument(inner.schema),
    validate: (config, diagnostics) => inner.validate(config, diagnostics),
    async read(config, call) {
      const name = clusterOf(config);
      if (fleet.session(name, call).offline && call.defer()) return config;
      const state = await using(
        fleet,
        name,
        call,
        online((session) => inner.read(without(config), session)),
      );
      return {...state, cluster: config.cluster};
    },
  };
}
