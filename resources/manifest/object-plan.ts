// The `object` attribute in the plan of an update. It changes where the manifest does, and nowhere else.
import {factsAt, type FieldFacts} from '../../provider/objects/field-facts.ts';
import {areNamed, pairByKey} from '../../provider/objects/list-items.ts';
import {
  containsUnknown,
  dig,
  isObject,
  objectOf,
  omit,
  own,
  sameJson,
  UNKNOWN,
  type Json,
} from '../../provider/support/json.ts';
import {
  itemsIn,
  membersOf,
  NULL_DYNAMIC,
  objectFrom,
  toDynamic,
  toJson,
  tupleOf,
  UNKNOWN_DYNAMIC,
} from '../../provider/terraform/dynamic.ts';
import {Dynamic} from '../../provider/terraform/value.ts';
import {sections, type ManifestRevision} from './object.ts';

interface Place {
  was: Json | undefined;
  is: Json | undefined;
  /** As the manifest spells it, with its nulls. */
  written: Json | undefined;
  facts?: FieldFacts;
  isMetadataMap?: boolean;
  typeChanges?: boolean;
}

/** What the update changes is unknown, since the server may respell it. */
export function plannedRevision(
  object: Dynamic,
  {manifest, before, after, hidden}: ManifestRevision,
  fields: readonly FieldFacts[] | undefined,
): Dynamic {
  const top = membersOf(object) ?? new Map<string, Dynamic>();
  for (const key of new Set([...sections(manifest, hidden), ...top.keys()])) {
    const [was, is] = [before, after].map((json) =>
      key === 'metadata' ? omit(objectOf(json.metadata), ['name', 'namespace']) : own(json, key),
    );
    top.set(key, revise(top.get(key), {was, is, written: own(manifest, key), facts: factsAt(fields, [key])}));
  }
  return objectFrom(top.set('apiVersion', toDynamic(after.apiVersion)));
}

function revise(prior: Dynamic | undefined, place: Place): Dynamic {
  const {was, is, isMetadataMap, typeChanges} = place;
  if (sameJson(was, is) && !(typeChanges && Array.isArray(is))) return prior ?? NULL_DYNAMIC;
  const [members, items] = [membersOf(prior), itemsIn(prior)];
  if (items && Array.isArray(was) && Array.isArray(is)) return reviseItems(items, was, is, place);
  // Others' labels and annotations stay when ours come or go.
  const isEdited = isMetadataMap ? is !== UNKNOWN : isObject(was) && isObject(is);
  return members && isEdited ? reviseMembers(members, place) : UNKNOWN_DYNAMIC;
}

function reviseMembers(members: Map<string, Dynamic>, place: Place): Dynamic {
  const [was, is] = [objectOf(place.was), objectOf(place.is)];
  const typeChanges = place.typeChanges || (!place.isMetadataMap && !sameJson(was.type, is.type));
  // Only an object with a schema has unset members. In a map, a key that goes is gone.
  const hasFixedKeys = [...members.values()].some(({value}) => value === null);
  for (const key of Object.keys({...was, ...is})) {
    const inner = {
      was: own(was, key),
      is: own(is, key),
      written: dig(place.written, key),
      facts: factsAt(place.facts?.fields, [key]),
      isMetadataMap: /^(labels|annotations)$/.test(key),
      typeChanges,
    };
    // A plan fixes an object's keys, and an unknown value may turn out to be null, or one that `object` leaves out.
    const isUndecided = containsUnknown(inner.is) && (!isObject(inner.is) || inner.was !== undefined);
    if (!members.has(key) && isUndecided) return UNKNOWN_DYNAMIC;
    if (inner.is === undefined && inner.written !== null && !hasFixedKeys && !inner.isMetadataMap) members.delete(key);
    else if (members.has(key) || !sameJson(inner.was, inner.is)) members.set(key, revise(members.get(key), inner));
  }
  if (typeChanges)
    for (const key of members.keys())
      if (factsAt(place.facts?.fields, [key])?.followsType && own(is, key) === undefined)
        members.set(key, UNKNOWN_DYNAMIC);
  return objectFrom(members);
}

function reviseItems(items: Dynamic[], was: Json[], is: Json[], {written, facts, typeChanges}: Place): Dynamic {
  const edited = (item: Dynamic | undefined, earlier: Json | undefined, i: number) => {
    const place = {was: earlier, is: is[i], written: dig(written, i), facts, typeChanges};
    const members = typeChanges && membersOf(item);
    return members ? reviseMembers(members, place) : revise(item, place);
  };
  const live = items.map((item) => ({name: toJson(membersOf(item)?.get('name'))}));
  if (areNamed(was, is, live)) {
    const [earlier, positions, ours] = [
      pairByKey(['name'], is, was),
      pairByKey(['name'], is, live),
      new Set(pairByKey(['name'], was, live)),
    ];
    const planned = is.flatMap((item, i) =>
      item === null
        ? []
        : [positions[i] === undefined ? UNKNOWN_DYNAMIC : edited(items[positions[i]], was[earlier[i] ?? -1], i)],
    );
    for (const position of positions) ours.add(position);
    for (const [position, item] of items.entries()) if (!ours.has(position)) planned.splice(position, 0, item);
    return tupleOf(planned);
  }
  // Which items these are is not known yet, or admission has added some.
  if (
    items.length !== was.length ||
    is.some((item) => (item === UNKNOWN ? was.some(isObject) : dig(item, 'name') === UNKNOWN))
  )
    return UNKNOWN_DYNAMIC;
  if (was.length === is.length) return tupleOf(items.map((item, i) => edited(item, was[i], i)));
  return tupleOf(
    pairByKey([], is, was).map((position, i) =>
      position === undefined ? UNKNOWN_DYNAMIC : edited(items[position], was[position], i),
    ),
  );
}
