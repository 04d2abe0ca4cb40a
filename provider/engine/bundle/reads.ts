// Reads many objects with few requests.
import {hasStatus} from '../../kube/index.ts';
import {isDefinition} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef, refIn, refTo, type ApiKind, type ObjectRef} from '../../objects/reference.ts';
import {groupsOf} from '../../support/group.ts';
import type {JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {withErrorContext} from '../session/failures.ts';
import {inServedVersion, type Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {sharedList} from '../reads/shared-lists.ts';
import type {Owner} from './options.ts';

/** Fewer objects than this are asked for by name. */
const FEWEST_LISTED = 6;
const FEWEST_SHARED = 3;
/** A search for names is given up in a namespace that is this many times as full. */
const MOST_OTHERS = 20;

export const selectorOf = ({marks}: Owner): string =>
  Object.entries(marks.labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');

/** A list by labels that other sets have too would hold all their CRDs, which run to megabytes. */
export const isListedByLabel = (api: ApiKind, {marks}: Owner): boolean => !marks.annotations || !isDefinition({...api});

/** Finds each object that exists, in whichever version of its kind is served. A refresh `mayShare` lists with others. */
export async function readObjects<T>(
  items: Iterable<T>,
  objectIn: (item: T) => JsonObject,
  owner: Owner,
  session: Session,
  {mayShare = false} = {},
): Promise<Map<T, Found>> {
  const found = new Map<T, Found>();
  const named = [...items].map((item) => ({item, ...refIn(objectIn(item))}));
  const reads = groupsOf(named, ({api}) => `${api.apiVersion} ${api.kind}`).map((ofKind) => {
    const [first] = ofKind;
    const action = `read ${ofKind.length > 1 ? `the ${first?.api.kind} objects` : first && describeRef(first)}`;
    const read = async ({api}: ObjectRef) => {
      const placed = ofKind.map(({item, name, namespace}) => ({item, ref: refTo(api, name, namespace)}));
      const groups = groupsOf(placed, ({ref}) => ref.namespace ?? '').map(async (group) => {
        const refs = group.map(({ref}) => ref);
        const objects = await readInNamespace(api, refs, owner, mayShare, session);
        for (const {item, ref} of group) {
          const live = objects.get(ref.name);
          if (live) found.set(item, {ref, live});
        }
      });
      await Promise.all(groups);
    };
    return first && withErrorContext({action}, () => inServedVersion(first, session, read));
  });
  await Promise.all(reads);
  return found;
}

async function readInNamespace(api: ApiKind, refs: ObjectRef[], owner: Owner, mayShare: boolean, session: Session) {
  const found = new Map<string, KubeObject | undefined>();
  const options = {...session, namespace: refs[0]?.namespace};
  let missing = refs;
  try {
    if (missing.length >= (mayShare ? FEWEST_SHARED : FEWEST_LISTED) && isListedByLabel(api, owner)) {
      const filter = {namespace: options.namespace, labelSelector: selectorOf(owner)};
      const listed = mayShare
        ? await sharedList(api, filter, session)
        : session.client.list(api, {...session, ...filter});
      for await (const live of listed) found.set(live.metadata.name ?? '', live);
      missing = missing.filter(({name}) => !found.has(name));
    }
    if (missing.length >= FEWEST_LISTED) {
      const [names, most] = [new Set<string | undefined>(), found.size + missing.length * MOST_OTHERS];
      for await (const {metadata} of session.client.list(api, {...options, metadataOnly: true}))
        if (names.add(metadata.name).size > most) break;
      if (names.size <= most) missing = missing.filter(({name}) => names.has(name));
    }
  } catch (error) {
    // Credentials may be allowed to read by name only.
    if (!hasStatus(error, 403, 405)) throw error;
  }
  await Promise.all(missing.map(async (ref) => found.set(ref.name, await session.client.get(ref, session))));
  return found;
}

/** For a plan, which needs no cluster. Undefined if it could not look, and then a warning says so, and what follows. */
export async function lookIfPossible<T>(
  {owner}: {owner: Owner},
  effect: string,
  session: Session,
  look: () => Promise<T>,
): Promise<T | undefined> {
  if (session.offline) return undefined;
  try {
    return await look();
  } catch (error) {
    session.signal.throwIfAborted();
    if (!(error instanceof Problem)) throw error;
    session.diagnostics.warn(
      `The plan could not look for the objects of ${owner.title}`,
      `${error.detail}\n\n${effect}`,
    );
    return undefined;
  }
}
