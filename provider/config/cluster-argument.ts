// Gives a resource or data source its `cluster` argument, and decides what happens when that cluster cannot be used.
import {backgroundCreates} from '../engine/reads/background-creates.ts';
import {planningCreate} from '../engine/reads/coming-kinds.ts';
import {ConnectionProblem, withErrorContext} from '../engine/session/failures.ts';
import {refOfIdentity} from '../engine/reads/identity.ts';
import {warnOfAnotherObject} from '../engine/reads/live.ts';
import type {ClusterAction, ClusterReader, ClusterResource, Session} from '../engine/session/session.ts';
import {ConfigError} from '../kube/index.ts';
import type {NamedRef} from '../objects/reference.ts';
import {textAt} from '../schema/state.ts';
import {objectOf, type Json} from '../support/json.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {Action, Call, Change, Reader, Resource, Stored} from '../terraform/provider.ts';
import type {Schema} from '../terraform/schema.ts';
import {UNKNOWN, type State, type Value} from '../terraform/value.ts';
import {recordedCluster} from './cluster-record.ts';
import {clusterUid} from './cluster-uid.ts';
import {clusterTitle, type Fleet} from './fleet.ts';
import {inCluster, inKnownCluster} from './in-cluster.ts';
import {lastUidOf, refuseIfMisplaced} from './moved-names.ts';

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
const withoutCluster = ({cluster: _cluster, ...rest}: State): State => rest;
const withCluster = <T extends Stored>(stored: T, cluster: Value | undefined): T => ({
  ...stored,
  state: {...stored.state, cluster},
});
const storedName = (json: Json) => textAt(objectOf(json) as State, 'cluster') ?? null;

/** The uids of the other objects that this run's refresh has warned of. */
const warnedOfByRefresh = () => new Set<string>();

/** The uids whose delete this run has planned. While it applies, Terraform does that only for a deposed object. */
const plannedDeletes = () => new Set<string | undefined>();

/** Empty for a resource that is no object of its own. */
const identifiedBy = ({identity}: ClusterResource, state: State): NamedRef => refOfIdentity(identity?.of(state));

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
      ...(generateConfig?.(withoutCluster(state)) ?? {...state, id: null}),
      cluster: state.cluster,
    }),
    read: (stored, call) => readInCluster(inner, fleet, stored, call),
    plan: (change, call) => planInCluster(inner, fleet, change, call),
    planDelete: (stored, call) => planDeleteInCluster(inner, fleet, stored, call),

    async apply({prior, planned, config, private: bytes}, call) {
      const change = {
        prior: prior && withoutCluster(prior),
        planned: withoutCluster(planned),
        config: withoutCluster(config),
        private: bytes,
      };
      return withCluster(
        await inKnownCluster(fleet, clusterOf(config), call, (session) => inner.apply(change, session)),
        planned.cluster,
      );
    },

    delete: (stored, call) =>
      inKnownCluster(fleet, clusterOf(stored.state), call, async (session) => {
        const deposed = session.runState.get(plannedDeletes).has(inner.storedUid?.(stored.state));
        const deleted = {...identifiedBy(inner, stored.state), deposed};
        await session.runState.get(backgroundCreates).beforeDelete(deleted, session.signal);
        await inner.delete(stored, session);
      }),

    import:
      importer &&
      (async (from, call) => {
        const [, name, id] = ('id' in from && /^cluster=([^,]+),(.*)$/s.exec(from.id)) || [];
        const target = id === undefined ? from : {id};
        return withCluster(await inKnownCluster(fleet, name, call, (session) => importer(target, session)), name);
      }),

    list: list && {...list, find: (config, call) => list.find(config, fleet.session(undefined, call))},
  };
}

async function readInCluster(inner: ClusterResource, fleet: Fleet, stored: Stored, call: Call): Promise<Stored | null> {
  const name = clusterOf(stored.state);
  // The plan decides about a name that is gone, since only it can tell a rename from a removal.
  if (fleet.lacks(name)) return stored;
  if (fleet.session(name, call).offline) {
    if (call.defer()) return stored;
    const detail =
      'Its connection depends on values that only apply will reveal, so its objects are planned from state.';
    fleet.warnOnce(call.diagnostics, `${clusterTitle(name)} was not refreshed`, detail);
    return stored;
  }
  try {
    const outage = fleet.outages.get(name ?? '');
    if (outage) throw outage;
    const bare = {...stored, state: withoutCluster(stored.state)};
    return await inCluster(fleet, name, call, async (session) => {
      const fresh = await withErrorContext({action: `read ${inner.describe?.(bare.state) ?? 'the object'}`}, () =>
        inner.read(bare, {...session, retry: name ? 'short' : undefined}),
      );
      const foundUid = fresh && inner.foundUid?.(fresh);
      if (foundUid) session.runState.get(warnedOfByRefresh).add(foundUid);
      return fresh && withCluster(fresh, stored.state.cluster);
    });
  } catch (error) {
    if (!(error instanceof ConnectionProblem) || !fleet.clusters.size) throw error;
    fleet.skipOrFail(name, error, call.diagnostics);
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
      'itself is gone, drop them with "terraform state rm". If it was renamed, give them its new name, with a moved ' +
      `block wherever the name is a for_each key. ${fleet.listedNames}`,
  );
}

async function planDeleteInCluster(inner: ClusterResource, fleet: Fleet, stored: Stored, call: Call): Promise<void> {
  const name = clusterOf(stored.state);
  refuseIfRemoved(fleet, name);
  refuseIfMisplaced(lastUidOf(inner, stored), fleet.session(name, call));
  await inCluster(fleet, name, call, async (session) => {
    session.runState.get(plannedDeletes).add(inner.storedUid?.(stored.state));
    // Terraform shows no warning of the refresh in a plan to destroy.
    if (inner.foundUid?.(stored)) return warnOfAnotherObject(identifiedBy(inner, stored.state), session);
    await inner.planDelete?.(stored, {...session, offline: session.offline || fleet.outages.has(name ?? '')});
  });
}

async function planInCluster(
  inner: ClusterResource,
  fleet: Fleet,
  {prior, config, private: bytes}: Change,
  call: Call,
) {
  const [from, to] = [clusterOf(prior), clusterOf(config)];
  const undecided = config.cluster === UNKNOWN;
  const sameName = from === to && !undecided;
  const renamed =
    prior && !sameName && !undecided && (await holdsSameObject(inner, fleet, {state: prior, private: bytes}, to, call));
  const leaving = prior !== null && !sameName && !renamed;
  if (leaving) await planDeleteInCluster(inner, fleet, {state: prior, private: bytes}, call);
  else if (prior && !renamed) {
    refuseIfRemoved(fleet, from);
    const [session, foundUid] = [fleet.session(from, call), inner.foundUid?.({state: prior, private: bytes})];
    refuseIfMisplaced(lastUidOf(inner, {state: prior, private: bytes}), session);
    // A plan without a refresh goes by what the last one found.
    if (foundUid && !session.runState.get(warnedOfByRefresh).has(foundUid))
      warnOfAnotherObject(identifiedBy(inner, prior), session);
  }

  const change = {prior: prior && withoutCluster(prior), config: withoutCluster(config), private: bytes};
  // What was read from one cluster is not shown to another, even in a dry run.
  const planIt = () =>
    inCluster(fleet, to, call, (session) => {
      if (session.offline && !undecided) call.defer();
      const offline = session.offline || undecided || leaving || fleet.outages.has(to ?? '');
      const plan = inner.plan(change, {...session, offline});
      return change.prior ? plan : planningCreate(plan, session);
    });
  const planned = await planIt().catch((error: unknown) => {
    if (!to || !(error instanceof ConnectionProblem)) throw error;
    fleet.skipOrFail(to, error, call.diagnostics);
    return planIt();
  });
  if (leaving) return withCluster({...planned, replace: [...(planned.replace ?? []), ['cluster']]}, config.cluster);
  return withCluster(planned, prior && sameName && inner.legacy ? prior.cluster : config.cluster);
}

/** Whether the newly named cluster is the old one under another name. A doubt is an error, not a replacement. */
async function holdsSameObject(
  inner: ClusterResource,
  fleet: Fleet,
  stored: Stored,
  to: string | undefined,
  call: Call,
) {
  const [{liveUid, storedUid}, prior, from] = [inner, stored.state, clusterOf(stored.state)];
  if (!liveUid) return fleet.lacks(from);
  const looking = <T>(name: string | undefined, look: (session: Session) => Promise<T>) =>
    inKnownCluster(fleet, name, call, (session) =>
      withErrorContext({action: 'look for the object'}, () => look(session)),
    );
  const home = recordedCluster(inner, stored);
  if (home && home === (await looking(to, clusterUid))) return true;
  const there = await looking(to, (session) => liveUid(prior, session));
  if (!there) return false;
  const uid = storedUid?.(prior);
  if (uid) return uid === there;
  // With no uid in state and the old connection taken out of the provider, an object of that name is the only evidence.
  if (fleet.lacks(from)) return true;
  return looking(from, (session) =>
    liveUid(prior, session).then(
      (here) => here === there,
      (error: unknown) => (from === undefined && error instanceof ConfigError) || Promise.reject(error),
    ),
  );
}

export const actionInCluster = (inner: ClusterAction, fleet: Fleet): Action => ({
  schema: withArgument(inner.schema),
  validate: (config, diagnostics) => inner.validate(config, diagnostics),
  invoke: (config, progress, call) =>
    inKnownCluster(fleet, clusterOf(config), call, (session) => inner.invoke(config, progress, session)),
});

export function readerInCluster(inner: ClusterReader, fleet: Fleet): Reader {
  return {
    schema: withArgument(inner.schema),
    validate: (config, diagnostics) => inner.validate(config, diagnostics),
    async read(config, call) {
      const name = clusterOf(config);
      const {offline} = fleet.session(name, call);
      if (offline && call.defer()) return config;
      if (offline && inner.whileUnknown) return inner.whileUnknown(config, call);
      const state = await inKnownCluster(fleet, name, call, (session) => inner.read(withoutCluster(config), session));
      return {...state, cluster: config.cluster};
    },
  };
}
