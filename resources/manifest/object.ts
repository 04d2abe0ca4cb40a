// The `object` attribute: as it is read, as it is planned, and as apply completes the plan.
import {withoutNotes} from '../../provider/engine/patch/earlier/notes.ts';
import {builtInKind, isClusterWide, sectionsOf} from '../../provider/objects/built-in.ts';
import {contentOf} from '../../provider/objects/content.ts';
import {copiesIn} from '../../provider/objects/copies.ts';
import type {KindSchema} from '../../provider/objects/kind-schema.ts';
import {areNamed, pairByKey} from '../../provider/objects/list-items.ts';
import type {FieldPath} from '../../provider/objects/path.ts';
import {DEFAULT_NAMESPACE, refIn, type NamedRef} from '../../provider/objects/reference.ts';
import {withoutSensitive} from '../../provider/objects/sensitive.ts';
import {placesOf} from '../../provider/objects/user-paths.ts';
import {
  arrayOf,
  dig,
  isEmptyObject,
  isObject,
  objectOf,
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
  objectFrom,
  toDynamic,
  toJson,
  tupleOf,
} from '../../provider/terraform/dynamic.ts';
import {hasUnknown, type Dynamic, type State} from '../../provider/terraform/value.ts';
import {mayHaveOmitted, omittedPlaces, withoutPlaces, withPlacesOf} from './omitted.ts';
import {hiddenPathsOf, manifestOf, omitsDefaults} from './state.ts';

const OPEN_METADATA = ['annotations', 'finalizers', 'generateName', 'labels', 'ownerReferences'];
/** The incumbent has these too, and always null. */
const BLANK_METADATA = ['creationTimestamp', 'generation', 'resourceVersion', 'uid'];

/** Each null costs Terraform about 0.1 ms in every plan, and a large definition has thousands. */
const MOST_WITHIN_UNSET = 100;

const each = (keys: readonly string[], value: Json): JsonObject => Object.fromEntries(keys.map((key) => [key, value]));

const hidesSection = (key: string, hidden: readonly FieldPath[]) =>
  hidden.some((path) => path.length === 1 && path[0] === key);

/** The top-level fields that `object` always has. A plan must name them before the server has been asked. */
export const sections = (manifest: JsonObject, hidden: readonly FieldPath[]) =>
  [...sectionsOf(manifest), ...Object.keys(manifest)].filter((key) => key !== 'status' && !hidesSection(key, hidden));

export function withoutOmitted(object: JsonObject, state: State): JsonObject {
  const places = omitsDefaults(state) ? omittedPlaces(object) : [];
  return places.length ? withoutPlaces(object, [...places, ...copiesIn(object)]) : object;
}

const withoutSecrets = (object: JsonObject, state: State, manifest: JsonObject) =>
  withoutOmitted(withoutSensitive(object, hiddenPathsOf(state, object), manifest), state);

/** What `object` shows of a live object. With a schema it has the unset fields too, which later reads keep. */
export function shownOf(live: JsonObject, state: State, manifest: JsonObject, schema?: KindSchema): JsonObject {
  const hidden = hiddenPathsOf(state, live);
  const filled = schema ? schema.without('status').fill(live, MOST_WITHIN_UNSET) : live;
  const content = withoutSecrets(withoutNotes(contentOf(filled)), state, manifest);
  const metadata = {...each([...OPEN_METADATA, ...BLANK_METADATA, 'namespace'], null), ...objectOf(content.metadata)};
  return {...each(sections(manifest, hidden), null), ...content, metadata};
}

export function readObject(live: JsonObject, state: State, manifest: JsonObject, schema?: KindSchema): Dynamic {
  const shown = shownOf(live, state, manifest, schema);
  const earlier = membersOf(asDynamic(state.object));
  if (!earlier) return toDynamic(shown);
  // A field that the incumbent's `object` lacks must not appear in an output that holds all of it.
  const kept = Object.entries(shown).filter(([key, value]) => value !== null || earlier.has(key));
  return typedAsBefore(Object.fromEntries(kept), earlier, hiddenPathsOf(state, live));
}

const typedAsBefore = (shown: JsonObject, earlier: Map<string, Dynamic>, hidden: readonly FieldPath[]) =>
  toDynamic(shown, objectFrom([...earlier].filter(([key]) => !hidesSection(key, hidden))), isAllNull);

/** State from another release or provider may hold secrets in `object`. They go before Terraform can print them as a change. */
export function withoutStoredSecrets(state: State): State {
  const earlier = membersOf(asDynamic(state.object));
  const kind = {apiVersion: toJson(earlier?.get('apiVersion')), kind: toJson(earlier?.get('kind'))};
  const hidden = hiddenPathsOf(state, kind);
  if (!earlier || !(hidden.length || mayHaveOmitted(kind))) return state;
  const object = objectOf(toJson(state.object));
  const shown = withoutSecrets(object, state, manifestOf(state));
  return sameJson(shown, object) ? state : {...state, object: typedAsBefore(shown, earlier, hidden)};
}

/** `object`, with what it leaves out taken from another form of the object. */
export function objectCompletedBy(source: JsonObject, state: State): JsonObject {
  const hidden = hiddenPathsOf(state, source).flatMap((path) => placesOf(source, path));
  return withPlacesOf(source, [...hidden, ...omittedPlaces(source)], objectOf(toJson(state.object)));
}

/** The object as state has it, without the nulls that stand for unset fields. */
export function lastSeenObject(state: State): JsonObject {
  // Outside lists, an object of nothing but nulls is an unset one too, unless the manifest has it.
  const withoutNulls = (json: Json, written: Json | undefined, inList: boolean): Json => {
    if (Array.isArray(json)) return json.map((item) => withoutNulls(item, undefined, true));
    if (!isObject(json)) return json;
    const isSet = (item: Json, key: string) =>
      item !== null &&
      (inList || !isObject(item) || isEmptyObject(item) || !isAllNull(item) || isObject(dig(written, key)));
    return Object.fromEntries(
      Object.entries(json).flatMap(([key, item = null]) =>
        isSet(item, key) ? [[key, withoutNulls(item, dig(written, key), inList)]] : [],
      ),
    );
  };
  const manifest = manifestOf(state);
  const object = withPlacesOf(manifest, omittedPlaces(manifest), objectOf(toJson(state.object ?? state.manifest)));
  return objectOf(withoutNulls(object, manifest, false));
}

/** Only the identity is known before a create: the server may respell or change anything else. */
export function plannedAnew(manifest: JsonObject, hidden: readonly FieldPath[]): Dynamic {
  const {name, namespace} = refIn(manifest);
  const isImplied = builtInKind(manifest) && dig(manifest, 'metadata', 'namespace') !== UNKNOWN;

  return toDynamic({
    ...each(sections(manifest, hidden), UNKNOWN),
    apiVersion: manifest.apiVersion,
    kind: manifest.kind,
    metadata: {
      ...each(OPEN_METADATA, UNKNOWN),
      ...each(BLANK_METADATA, null),
      name: name || UNKNOWN,
      namespace: isClusterWide(manifest) ? null : (namespace ?? (isImplied ? DEFAULT_NAMESPACE : UNKNOWN)),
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
}

/** Fills in what the plan left open. Whatever else the server did shows at the next refresh. */
export function completed(planned: Dynamic, shown: Json | undefined): Dynamic {
  if (planned.value === UNKNOWN) return toDynamic(shown);
  if (!hasUnknown(planned.value)) return planned;
  const items = itemsIn(planned);
  if (items) {
    // The server may have put a new item elsewhere in the list than the plan did.
    const names = items.map((item) => ({name: toJson(membersOf(item)?.get('name'))}));
    const positions = pairByKey(
      ['name'],
      names.map((item) => (areNamed([item]) ? item : null)),
      arrayOf(shown),
    );
    const taken = new Set(positions);
    const rest = arrayOf(shown)
      .filter((_, i) => !taken.has(i))
      .reverse();
    return tupleOf(
      items.map((item, i) => completed(item, positions[i] === undefined ? rest.pop() : dig(shown, positions[i]))),
    );
  }
  return objectFrom([...(membersOf(planned) ?? [])].map(([key, member]) => [key, completed(member, dig(shown, key))]));
}
