// The `object` attribute: as it is read, as it is planned, and as apply completes the plan.
import {builtInKind, isClusterWide, sectionsOf} from '../../provider/objects/built-in.ts';
import {contentOf} from '../../provider/objects/content.ts';
import type {KindSchema} from '../../provider/objects/kind-schema.ts';
import {overlap, type FieldPath} from '../../provider/objects/path.ts';
import {DEFAULT_NAMESPACE, refIn, type NamedRef} from '../../provider/objects/reference.ts';
import {withoutSensitive} from '../../provider/objects/sensitive.ts';
import {
  dig,
  isEmptyObject,
  isObject,
  objectOf,
  own,
  sameJson,
  UNKNOWN,
  type Json,
  type JsonObject,
} from '../../provider/support/json.ts';
import {
  asDynamic,
  isAllNull,
  itemsIn,
  membersOf,
  NULL_DYNAMIC,
  objectFrom,
  toDynamic,
  toJson,
  tupleOf,
  UNKNOWN_DYNAMIC,
} from '../../provider/terraform/dynamic.ts';
import {hasUnknown, type Dynamic, type State} from '../../provider/terraform/value.ts';
import {hiddenPathsOf} from './state.ts';

const OPEN_METADATA = ['annotations', 'finalizers', 'generateName', 'labels', 'ownerReferences'];
/** The incumbent has these too, and always null. */
const BLANK_METADATA = ['creationTimestamp', 'generation', 'resourceVersion', 'uid'];

/** Each null costs Terraform about 0.1 ms in every plan, and a large definition has thousands. */
const MOST_WITHIN_UNSET = 100;

const each = (keys: readonly string[], value: Json): JsonObject => Object.fromEntries(keys.map((key) => [key, value]));

const hidesSection = (key: string, hidden: readonly FieldPath[]) =>
  hidden.some((path) => path.length === 1 && path[0] === key);

/** The top-level fields that `object` always has. A plan must name them before the server has been asked. */
const sections = (manifest: JsonObject, hidden: readonly FieldPath[]) =>
  [...sectionsOf(manifest), ...Object.keys(manifest)].filter((key) => key !== 'status' && !hidesSection(key, hidden));

/** What `object` shows of a live object. With a schema it has the unset fields too, which later reads keep. */
export function shownOf(live: JsonObject, state: State, manifest: JsonObject, schema?: KindSchema): JsonObject {
  const hidden = hiddenPathsOf(state, live);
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
  const hidden = hiddenPathsOf(state, live);
  return toDynamic(
    Object.fromEntries(kept),
    objectFrom([...earlier].filter(([key]) => !hidesSection(key, hidden))),
    isAllNull,
  );
}

/** The object as state has it, without the nulls that stand for unset fields. */
export function lastSeenObject(state: State): JsonObject {
  // Outside lists, an object of nothing but nulls is an unset one too.
  const withoutNulls = (json: Json, inList: boolean): Json => {
    if (Array.isArray(json)) return json.map((item) => withoutNulls(item, true));
    if (!isObject(json)) return json;
    const isSet = (item: Json | undefined) =>
      item != null && (inList || !isObject(item) || isEmptyObject(item) || !isAllNull(item));
    return Object.fromEntries(
      Object.entries(json).flatMap(([key, item = null]) => (isSet(item) ? [[key, withoutNulls(item, inList)]] : [])),
    );
  };
  return objectOf(withoutNulls(toJson(state.object ?? state.manifest), false));
}

/** Only the identity is known before a create: the server may respell or change anything else. */
export function plannedAnew(manifest: JsonObject, hidden: readonly FieldPath[]): Dynamic {
  const {name, namespace} = refIn(manifest);
  const isImplied = builtInKind(manifest) && dig(manifest, 'metadata', 'namespace') !== UNKNOWN;
  const implied = isClusterWide(manifest) ? null : DEFAULT_NAMESPACE;
  return toDynamic({
    ...each(sections(manifest, hidden), UNKNOWN),
    apiVersion: manifest.apiVersion,
    kind: manifest.kind,
    metadata: {
      ...each(OPEN_METADATA, UNKNOWN),
      ...each(BLANK_METADATA, null),
      name: name || UNKNOWN,
      namespace: namespace ?? (isImplied ? implied : UNKNOWN),
    },
  });
}

/** For an update of which only the identity is sure. The keys are those that a plan with more known would have. */
export function plannedIdentity(
  object: Dynamic,
  {api, name, namespace}: NamedRef,
  {manifest, hidden}: ManifestRevision,
): Dynamic {
  const top = membersOf(object) ?? new Map<string, Dynamic>();
  const metadataKeys = [...(membersOf(top.get('metadata'))?.keys() ?? []), ...OPEN_METADATA];
  return toDynamic({
    ...each(
      [...top.keys(), ...sections({...manifest, ...api}, hidden)].filter((key) => !hidesSection(key, hidden)),
      UNKNOWN,
    ),
    apiVersion: manifest.apiVersion ?? UNKNOWN,
    kind: api.kind,
    metadata: {...each(metadataKeys, UNKNOWN), name, namespace: namespace ?? null},
  });
}

export interface ManifestRevision {
  manifest: JsonObject;
  before: JsonObject;
  after: JsonObject;
  hidden: readonly FieldPath[];
  computed: readonly FieldPath[];
}

/** What an update changes is unknown and the rest stays, so that what refers to the rest is left alone. */
export function plannedRevision(
  object: Dynamic,
  {manifest, before, after, hidden, computed}: ManifestRevision,
): Dynamic {
  function revise(prior: Dynamic | undefined, was: Json | undefined, is: Json | undefined, path: FieldPath): Dynamic {
    if (sameJson(was, is)) return prior ?? NULL_DYNAMIC;
    if (computed.some((other) => other.length <= path.length && overlap(other, path))) return UNKNOWN_DYNAMIC;
    const [members, items] = [membersOf(prior), itemsIn(prior)];
    // The server fills other fields for another `type`.
    if (members && isObject(was) && isObject(is) && sameJson(was.type, is.type)) {
      const changed = changedKeys(was, is);
      if (changed.some((key) => !members.has(key) || own(is, key) === undefined)) return reshaped(members, changed, is);
      for (const key of changed)
        members.set(key, revise(members.get(key), own(was, key), own(is, key), [...path, key]));
      return objectFrom(members);
    }
    if (!items || !Array.isArray(was) || !Array.isArray(is)) return UNKNOWN_DYNAMIC;
    const names = (list: Json[]) => list.map((item) => dig(item, 'name') ?? null);
    const live = items.map((item) => toJson(membersOf(item)?.get('name')));
    const aligned = sameJson(live, names(is)) && sameJson(names(was), names(is));
    return aligned ? tupleOf(items.map((item, i) => revise(item, was[i], is[i], [...path, i]))) : UNKNOWN_DYNAMIC;
  }

  const top = membersOf(object) ?? new Map<string, Dynamic>();
  const metadata = membersOf(top.get('metadata')) ?? new Map<string, Dynamic>();
  const edited = changedKeys(objectOf(before.metadata), objectOf(after.metadata));
  // Controllers answer any change with annotations of their own.
  for (const key of OPEN_METADATA)
    if (key === 'annotations' || edited.includes(key)) metadata.set(key, UNKNOWN_DYNAMIC);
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
    members.has(key) ? own(is, key) === undefined && !hasSchema : (own(is, key) ?? UNKNOWN) === UNKNOWN;
  if (changed.some(isOpen)) return UNKNOWN_DYNAMIC;
  for (const key of changed) members.set(key, UNKNOWN_DYNAMIC);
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
