// From a patch as people write it to the single fields that it sets or removes. All of it is pure.
import {isSecret} from '../../../objects/built-in.ts';
import {wantedBy, withoutGaps} from '../../../objects/content.ts';
import type {KindSchema} from '../../../objects/kind-schema.ts';
import {areNamed} from '../../../objects/list-items.ts';
import {Ownership} from '../../../objects/ownership.ts';
import {formatApiPath, type IndexedPath, type KeyedPath} from '../../../objects/path.ts';
import type {KindName} from '../../../objects/reference.ts';
import {
  containsUnknown,
  dig,
  isObject,
  isScalar,
  objectOf,
  omit,
  own,
  UNKNOWN,
  type Json,
  type JsonObject,
} from '../../../support/json.ts';
import {Problem} from '../../../terraform/diagnostics.ts';
import {formatKeyedPath, foundAt, overlaps, schemaPath} from '../../../objects/keyed-path.ts';

/** A list item has no key to set to null, so it is removed as in a strategic merge patch. */
export const DIRECTIVE = '$patch';

export interface PatchEdit {
  at: KeyedPath;
  /** Where the patch says so, and what it has there. */
  source: IndexedPath;
  written: Json;
  /** What the object is to hold. Without it, the field is removed. */
  value?: Json;
  /** An empty object, or an item with nothing but its key: it has to exist, whatever it holds. */
  onlyExists?: true;
}

/** What tells how a kind's lists merge. With neither, lists that may have keys are left out. */
export interface PatchTarget {
  api: KindName;
  schema?: KindSchema;
  live?: JsonObject;
}

/** A definition's schema says nothing of these. */
const METADATA_LISTS: Record<string, JsonObject> = {
  'metadata.finalizers': {},
  'metadata.ownerReferences': {uid: null},
};

export const invalidPatch = (source: IndexedPath, cause: string): Problem =>
  new Problem('Invalid patch', `${formatApiPath(['patch', ...source])} ${cause}`, ['patch', ...source]);

/** The key fields of a list, each with its default or null. A set has none, and a list that is one value is undefined. */
export function listKeysAt(at: KeyedPath, {schema, live}: PatchTarget): JsonObject | undefined {
  const declared = own(METADATA_LISTS, formatKeyedPath(at)) ?? schema?.listKeysAt(schemaPath(at));
  if (declared || !live) return declared;
  const recorded = Ownership.of(live).at(at).listKeys;
  return recorded && Object.fromEntries(recorded.map((name) => [name, null]));
}

/** An unknown value gives an edit only in the place of a scalar. Elsewhere it may turn out to be a whole object. */
export function editsOf(patch: JsonObject, target: PatchTarget): PatchEdit[] {
  const {api, schema, live} = target;
  const coerced = (json: Json, at: KeyedPath) => (schema ? schema.coerceAt(json, schemaPath(at)) : json);

  function visit(written: Json, at: KeyedPath, source: IndexedPath): PatchEdit[] {
    if (written === UNKNOWN) return isScalar(foundAt(live, at)) ? [{at, source, written, value: written}] : [];
    if (written === null) return [{at, source, written}];
    if (isObject(written)) {
      if (written[DIRECTIVE] != null)
        throw invalidPatch([...source, DIRECTIVE], 'is only for an item of a keyed list.');
      return Object.keys(written).length || !at.length
        ? visitFields(written, at, source)
        : [{at, source, written, value: {}, onlyExists: true}];
    }
    if (Array.isArray(written)) {
      const isGuess = !schema && !live;
      const keys =
        listKeysAt(at, target) ?? (isGuess && written.length && areNamed(written) ? {name: null} : undefined);
      if (keys) return written.flatMap((item, i) => visitItem(item, keys, at, [...source, i]));
      if (isGuess) return [];
      if (written.some((item) => dig(item, DIRECTIVE) != null))
        throw invalidPatch(source, 'is one value to the API, so no item can be removed from it. Give the whole list.');
    }
    return [{at, source, written, value: coerced(withoutNulls(written), at)}];
  }

  const visitFields = (fields: JsonObject, at: KeyedPath, source: IndexedPath) =>
    Object.entries(fields).flatMap(([name, value = null]) => visit(value, [...at, name], [...source, name]));

  function visitItem(written: Json, keys: JsonObject, list: KeyedPath, source: IndexedPath): PatchEdit[] {
    const names = Object.keys(keys);
    if (written === null || written === UNKNOWN) return [];
    const key = names.length ? keyOf(written, keys, source) : written;
    if (containsUnknown(key)) return [];
    const item = coerced(key, [...list, {item: key}]);
    const at = [...list, {item}];
    const directive = dig(written, DIRECTIVE);
    if (directive === UNKNOWN) return [];
    if (directive === 'delete' && names.length) return [{at, source: [...source, DIRECTIVE], written: directive}];
    if (directive != null)
      throw invalidPatch([...source, DIRECTIVE], 'can only be "delete", beside the key of an item.');
    const fields = names.length ? omit(objectOf(written), [...names, DIRECTIVE]) : {};
    return Object.keys(fields).length
      ? visitFields(fields, at, source)
      : [{at, source, written, value: item, onlyExists: true}];
  }

  function keyOf(item: Json, keys: JsonObject, source: IndexedPath): JsonObject {
    const all = Object.entries(keys).map(([name, fallback]) => [name, dig(item, name) ?? fallback] as const);
    const known = all.filter(([, value]) => value != null);
    // Managed fields name the keys without their defaults.
    if (known.length === all.length || (known.length && !schema)) return Object.fromEntries(known);
    const missing = all.flatMap(([name, value]) => (value == null ? [name] : []));
    throw invalidPatch(source, `needs ${missing.join(' and ')}, by which the API tells the items of this list apart.`);
  }

  const edits = visit(patch, [], []).flatMap((edit) => (isSecret(api) ? asSecretData(edit, api) : [edit]));
  for (const [i, edit] of edits.entries()) {
    const rival = edits.slice(0, i).find((other) => clash(edit, other));
    if (rival) throw invalidPatch(edit.source, `sets the same field as ${formatApiPath(['patch', ...rival.source])}.`);
  }
  return edits;
}

/** Whether two edits say something about one field. */
export function clash(a: Pick<PatchEdit, 'at' | 'onlyExists'>, b: Pick<PatchEdit, 'at' | 'onlyExists'>): boolean {
  const [outer, inner] = a.at.length <= b.at.length ? [a, b] : [b, a];
  return overlaps(a.at, b.at) && !(outer.onlyExists && (inner.onlyExists || inner.at.length > outer.at.length));
}

/** Within a value that is written whole, null is an unset field. */
function withoutNulls(json: Json): Json {
  if (Array.isArray(json)) return withoutGaps(json).map(withoutNulls);
  if (!isObject(json)) return json;
  return Object.fromEntries(
    Object.entries(json).flatMap(([name, value]) => (value == null ? [] : [[name, withoutNulls(value)]])),
  );
}

/** The server keeps `stringData` in `data`. */
function asSecretData(edit: PatchEdit, api: KindName): PatchEdit[] {
  const [section, key] = edit.at;
  if (section !== 'stringData') return [edit];
  if (edit.at.length === 1 && edit.onlyExists) return [];
  if (typeof key !== 'string') throw invalidPatch(edit.source, 'must be a map. A null in it removes one key.');
  if (edit.written !== null && (edit.at.length > 2 || !isScalar(edit.written)))
    throw invalidPatch(edit.source.slice(0, 2), 'must be text.');
  const value = dig(wantedBy({...api, stringData: {[key]: edit.value}}), 'data', key);
  return [{...edit, at: ['data', key], value}];
}
