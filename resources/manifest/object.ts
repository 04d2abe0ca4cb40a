// The `object` attribute: as it is read, as it is planned, and as apply completes the plan.
import {dig, isObject, objectOf, own, sameJson, type Json, type JsonObject} from '../../provider/support/json.ts';
import {hasUnknown, UNKNOWN, type Dynamic, type State} from '../../provider/terraform/value.ts';
import {sectionsOf} from '../../provider/objects/built-in.ts';
import {
  asDynamic,
  isHollow,
  itemsIn,
  LATER,
  membersOf,
  NULL,
  objectFrom,
  PENDING,
  toDynamic,
  toJson,
  tupleOf,
} from '../../provider/terraform/dynamic.ts';
import {overlap, type FieldPath} from '../../provider/objects/path.ts';
import type {KindSchema} from '../../provider/objects/kind-schema.ts';
import {sensitivePaths, withoutSensitive} from '../../provider/objects/sensitive.ts';
import {contentOf} from '../../provider/objects/content.ts';

const OPEN_METADATA = ['annotations', 'finalizers', 'generateName', 'labels', 'ownerReferences'];
/** The incumbent has these too, and always null. */
const BLANK_METADATA = ['creationTimestamp', 'generation', 'resourceVersion', 'uid'];

/** Each null costs Terraform about 0.1 ms in every plan, and a large definition has thousands. */
const MOST_WITHIN_UNSET = 100;

const each = (keys: readonly string[], value: Json): JsonObject => Object.fromEntries(keys.map((key) => [key, value]));

const isHidden = (key: string, hidden: readonly FieldPath[]) =>
  hidden.some((path) => path.length === 1 && path[0] === key);

/** The top-level fields that `object` always has. A plan must name them before the server has been asked. */
const sections = (manifest: JsonObject, hidden: readonly FieldPath[]) =>
  [...sectionsOf(manifest), ...Object.keys(manifest)].filter((key) => key !== 'status' && !isHidden(key, hidden));

/** What `object` shows of a live object. With a schema it has the unset fields too, which later reads keep. */
export function shownOf(live: JsonObject, state: State, manifest: JsonObject, schema?: KindSchema): JsonObject {
  const hidden = sensitivePaths(state, live);
  const content = withoutSensitive(
    contentOf(schema ? schema.without('status').fill(live, MOST_WITHIN_UNSET) : live),
    hidden,
    manifest,
  );
  const metadata = {...each([...OPEN_METADATA, ...BLANK_METADATA, 'namespace'], null), ...objectOf(content.metadata)};
  return {...each(sections(manifest, hidden), null), ...content, metadata};
}

export function readObject(live: JsonObject, state: State, manifest: JsonObject, schema?: KindSchema): Dynamic {
  const shown = shownOf(live, state, manifest, schema);
  const earlier = membersOf(asDynamic(state.object));
  if (!earlier) return toDynamic(shown);
  // A field that the incumbent's `object` lacks must not appear in an output that holds all of it.
  const kept = Object.entries(shown).filter(([key, value]) => value !== null || earlier.has(key));
  const hidden = sensitivePaths(state, live);
  return toDynamic(
    Object.fromEntries(kept),
    objectFrom([...earlier].filter(([key]) => !isHidden(key, hidden))),
    isHollow,
  );
}

/** Only the identity is known before a create: the server may respell or change anything else. */
export function plannedAnew(manifest: JsonObject, hidden: readonly FieldPath[], name: Json, namespace: Json): Dynamic {
  return toDynamic({
    ...each(sections(manifest, hidden), PENDING),
    apiVersion: manifest.apiVersion,
    kind: manifest.kind,
    metadata: {...each(OPEN_METADATA, PENDING), ...each(BLANK_METADATA, null), name, namespace},
  });
}

export interface Revision {
  manifest: JsonObject;
  before: JsonObject;
  after: JsonObject;
  hidden: readonly FieldPath[];
  computed: readonly FieldPath[];
}

/** What an update changes is unknown and the rest stays, so that what refers to the rest is left alone. */
export function plannedRevision(object: Dynamic, {manifest, before, after, hidden, computed}: Revision): Dynamic {
  function revise(prior: Dynamic | undefined, was: Json | undefined, is: Json | undefined, path: FieldPath): Dynamic {
    if (sameJson(was, is)) return prior ?? NULL;
    if (computed.some((other) => other.length <= path.length && overlap(other, path))) return LATER;
    const [members, items] = [membersOf(prior), itemsIn(prior)];
    // The server fills other fields for another `type`.
    if (members && isObject(was) && isObject(is) && sameJson(was.type, is.type)) {
      const changed = changedKeys(was, is);
      if (changed.some((key) => !members.has(key) || own(is, key) === undefined)) return reshaped(members, changed, is);
      for (const key of changed)
        members.set(key, revise(members.get(key), own(was, key), own(is, key), [...path, key]));
      return objectFrom(members);
    }
    if (!items || !Array.isArray(was) || !Array.isArray(is)) return LATER;
    const names = (list: Json[]) => list.map((item) => dig(item, 'name') ?? null);
    const live = items.map((item) => toJson(membersOf(item)?.get('name')));
    const aligned = sameJson(live, names(is)) && sameJson(names(was), names(is));
    return aligned ? tupleOf(items.map((item, i) => revise(item, was[i], is[i], [...path, i]))) : LATER;
  }

  const top = membersOf(object) ?? new Map<string, Dynamic>();
  const metadata = membersOf(top.get('metadata')) ?? new Map<string, Dynamic>();
  const edited = changedKeys(objectOf(before.metadata), objectOf(after.metadata));
  // Controllers answer any change with annotations of their own.
  for (const key of OPEN_METADATA) if (key === 'annotations' || edited.includes(key)) metadata.set(key, LATER);
  for (const key of new Set([...sections(manifest, hidden), ...top.keys()]))
    if (key !== 'metadata') top.set(key, revise(top.get(key), own(before, key), own(after, key), [key]));
  return objectFrom(top.set('metadata', objectFrom(metadata)).set('apiVersion', toDynamic(after.apiVersion)));
}

const changedKeys = (was: JsonObject, is: JsonObject) =>
  [...new Set([...Object.keys(was), ...Object.keys(is)])].filter((key) => !sameJson(own(was, key), own(is, key)));

/** A plan fixes an object's keys. It cannot while a key may come or go, unless nulls show that a schema fixed them. */
function reshaped(members: Map<string, Dynamic>, changed: string[], is: JsonObject): Dynamic {
  const hasSchema = [...members.values()].some(({type, value}) => value === null && type !== 'dynamic');
  const isOpen = (key: string) =>
    members.has(key) ? own(is, key) === undefined && !hasSchema : [undefined, PENDING].includes(own(is, key) as string);
  if (changed.some(isOpen)) return LATER;
  for (const key of changed) members.set(key, LATER);
  return objectFrom(members);
}

/** Fills in what the plan left open. Whatever else the server did shows at the next refresh. */
export function completed(planned: Dynamic, shown: Json | undefined): Dynamic {
  if (planned.value === UNKNOWN) return toDynamic(shown);
  if (!hasUnknown(planned.value)) return planned;
  const items = itemsIn(planned);
  if (items) return tupleOf(items.map((item, i) => completed(item, dig(shown, i))));
  return objectFrom([...(membersOf(planned) ?? [])].map(([key, member]) => [key, completed(member, dig(shown, key))]));
}
