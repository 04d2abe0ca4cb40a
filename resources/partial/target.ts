// The object that a partial resource writes into: how it is named, found and applied to.
import {kindIfServed, servedKind, type KindName} from '../../provider/engine/common/live.ts';
import {DEFAULT_NAMESPACE, idOf, refOf} from '../../provider/objects/reference.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {ownershipConflicts, retryingConflicts, unlessOvertaken} from '../../provider/engine/common/conflicts.ts';
import {Slots} from '../../provider/support/async.ts';
import type {ApiKind, KubeObject, ObjectRef} from '../../provider/kube/index.ts';
import {block, looseShape, objectOf, rules, string, textAt} from '../../provider/schema/index.ts';
import type {JsonObject, State} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {appliedBy, appliedEntry} from '../../provider/engine/patch/applied.ts';

export interface Target {
  ref: ObjectRef;
  live: KubeObject;
}

const name = string('The name of the object.', rules.pathSegment).required().immutable();
const namespace = string('Its namespace, if its kind has one. Defaults to `default`.', rules.dnsLabel).immutable();
const metadata = (fields: Parameters<typeof looseShape>[0]) =>
  block('The object to change, which must exist.', looseShape(fields)).required();

export const clusterTarget = metadata({name});
export const namespacedTarget = metadata({name, namespace: namespace.default(DEFAULT_NAMESPACE)});

/** The arguments that name an object of any kind. */
export const anyTarget = {
  apiVersion: string('The API version of the object, such as `apps/v1`.').required().immutable(),
  kind: string('The kind of the object, such as `Deployment`.').required().immutable(),
  metadata: metadata({name, namespace}),
};

export const namedKind = (state: State): KindName => ({
  apiVersion: textAt(state, 'api_version') ?? '',
  kind: textAt(state, 'kind') ?? '',
});

const namesIn = (state: State) => ({
  name: textAt(state, 'metadata', 'name') ?? '',
  namespace: textAt(state, 'metadata', 'namespace'),
});

export const shortId = (state: State): string => idOf(namesIn(state));

export function longId(state: State): string {
  const [{apiVersion, kind}, {name, namespace}] = [namedKind(state), namesIn(state)];
  return `apiVersion=${apiVersion},kind=${kind},name=${name}${namespace ? `,namespace=${namespace}` : ''}`;
}

export const describeTarget = ({kind}: KindName, state: State): string => `${kind} "${shortId(state)}"`;

/** Undefined when the object does not exist. Throws when its kind is not served. */
export async function findTarget(
  kind: ApiKind | KindName,
  state: State,
  session: Session,
): Promise<Target | undefined> {
  const ref = refOf('plural' in kind ? kind : await servedKind(kind, session), state);
  const live = await session.client.get(ref, session);
  return live && {ref, live};
}

export interface Application {
  kind: KindName;
  state: State;
  manager: string;
  force: boolean;
  dryRun?: boolean;
  /** Gets what the manager applies now, and returns what it is to apply. */
  change(applied: JsonObject, live: KubeObject): JsonObject;
}

/** Many resources may write into one object. Taking turns keeps them from using up each other's retries. */
const turns = new Map<string, Slots>();

/** Applies to the object as it is at this moment. Returns undefined if it does not exist, and never creates it. */
export async function applyTo(application: Application, session: Session): Promise<KubeObject | undefined> {
  const key = `${session.cluster ?? ''} ${describeTarget(application.kind, application.state)}`;
  const turn = turns.get(key) ?? new Slots(1);
  turns.set(key, turn);
  try {
    return await turn.run(session.signal, () => retryingConflicts(session, () => readThenApply(application, session)));
  } catch (error) {
    const contested = ownershipConflicts(error);
    if (!contested.length) throw error;
    throw conflict(contested.map(({field = '', message}) => `${field.replace(/^\./, '')}: ${message}`));
  }
}

async function readThenApply(application: Application, session: Session): Promise<KubeObject | undefined> {
  const {manager, force, dryRun} = application;
  const target = await inManagersVersion(application, session);
  if (!target) return undefined;
  const {ref, live} = target;
  const body = application.change(appliedBy(live, manager), live);
  const {name, namespace, uid, resourceVersion} = live.metadata;
  const metadata = {...objectOf(body.metadata), name, namespace, uid, resourceVersion};
  const object = {...body, apiVersion: ref.api.apiVersion, kind: ref.api.kind, metadata};
  const options = {...session, fieldManager: manager, force, dryRun};
  return unlessOvertaken(ref, live, session, session.client.apply(ref, object, options));
}

/** A field set means something only in the API version in which it was applied. */
async function inManagersVersion({kind, state, manager}: Application, session: Session) {
  const target = await findTarget(kind, state, session);
  const apiVersion = target && appliedEntry(target.live, manager)?.apiVersion;
  if (!apiVersion || apiVersion === kind.apiVersion) return target;
  const api = await kindIfServed({apiVersion, kind: kind.kind}, session);
  return api ? findTarget(api, state, session) : target;
}

export const conflict = (lines: readonly string[]) =>
  new Problem(
    'Field manager conflict',
    `Another manager has set a different value, so nothing was changed.\n\n${lines.map((line) => `  ${line}`).join('\n')}` +
      '\n\nSet force = true to take it over.',
  );
