// The fields that a custom kind may hold immutable, with a validation rule that compares `self` and `oldSelf`.
import {
  arrayOf,
  canonicalJson,
  containsUnknown,
  dig,
  isObject,
  objectOf,
  own,
  sameJson,
  type Json,
  type JsonObject,
} from '../support/json.ts';
import type {ObjectEdit} from './field-facts.ts';
import {editAt, type ImmutableChange} from './immutability.ts';
import {memberOf} from './kind-schema.ts';
import {isAtOrBelow, type FieldPath} from './path.ts';
import {sameContent} from './spelling.ts';

type Sides = ObjectEdit<Json | undefined>;

const EQUALITY = /\bself((?:\.\w+)*)==oldSelf\1(?![\w.(])|\boldSelf((?:\.\w+)*)==self\2(?![\w.(])/g;
const UNLESS_UNSET = /!has\((?:self|oldSelf)((?:\.\w+)+)\)\|\|/g;

/** The paths below a field that its rules compare. Where a rule says more than that they are equal, only the server can tell. */
function heldEqual(field: JsonObject): {path: string[]; reason: true | 'unsure'}[] {
  return arrayOf(field['x-kubernetes-validations']).flatMap((validation) => {
    const rule = String(dig(validation, 'rule')).replace(/\s/g, '');
    return [...rule.matchAll(EQUALITY)].map(([term, left, right]) => {
      const compared = left ?? right ?? '';
      // A rule about a field that is unset on either side is not applied anyway.
      const rest = rule.replace(UNLESS_UNSET, (guard, guarded: string) =>
        isAtOrBelow(compared, guarded) ? '' : guard,
      );
      const isUnconditional =
        !/\|\||\?/.test(rest) && rest.split('&&').some((part) => part.replace(/^\((.*)\)$/, '$1') === term);
      return {path: compared.split('.').slice(1), reason: isUnconditional || 'unsure'};
    });
  });
}

/** As the server stores and compares it: with defaults, and with sets in no order. */
function asStored(json: Json | undefined, schema: Json | undefined): Json | undefined {
  const value = json ?? dig(schema, 'default');
  if (Array.isArray(value)) {
    const items = value.map((item) => asStored(item, dig(schema, 'items')) ?? null);
    const isOrdered = (dig(schema, 'x-kubernetes-list-type') ?? 'atomic') === 'atomic';
    return isOrdered ? items : items.toSorted((a, b) => canonicalJson(a).localeCompare(canonicalJson(b)));
  }
  if (!isObject(value)) return value;
  const keys = Object.keys({...objectOf(dig(schema, 'properties')), ...value});
  const entries = keys.map((key) => [key, asStored(own(value, key), memberOf(objectOf(schema), key))] as const);
  const set = entries.filter(([, item]) => item !== undefined);
  return set.length ? Object.fromEntries(set) : undefined;
}

/** A rule about `oldSelf` applies only where the field is set both before and after. */
function isChanged(sides: Sides, schema: Json | undefined): boolean {
  const [before, after, live] = [sides.before, sides.after, sides.live].map((json) => asStored(json, schema));
  return after !== undefined && live !== undefined && !sameContent(before, after) && !sameContent(live, after);
}

/** Only the items of a list with keys have an `oldSelf`. */
function pairedItems({before, after, live}: Sides, field: JsonObject): Sides[] {
  const keys = arrayOf(field['x-kubernetes-list-map-keys']).map(String);
  if (!keys.length) return [];
  const keyOf = (item: Json) =>
    keys.map((key) => dig(item, key) ?? dig(field.items, 'properties', key, 'default') ?? null);
  const twin = (item: Json, list: Json | undefined) =>
    arrayOf(list).find((other) => sameContent(keyOf(other), keyOf(item)));
  return arrayOf(after).map((item) => ({before: twin(item, before), after: item, live: twin(item, live)}));
}

/** The changes of an edit that such a rule may refuse. */
export function celImmutableChanges(sides: Sides, schema: Json | undefined, at: FieldPath = []): ImmutableChange[] {
  if (!isObject(schema) || sameJson(sides.before, sides.after)) return [];
  const here = heldEqual(schema).flatMap(({path, reason}) => {
    const field = path.reduce(editAt, sides);
    const fieldSchema = path.reduce<Json>((parent, key) => memberOf(objectOf(parent), key), schema);
    return isChanged(field, fieldSchema)
      ? [{path: [...at, ...path], reason, unknown: containsUnknown(field.after)}]
      : [];
  });
  if (here.some(({reason}) => reason === true)) return here;
  if (Array.isArray(sides.after))
    return [
      ...here,
      ...pairedItems(sides, schema).flatMap((item, i) => celImmutableChanges(item, schema.items, [...at, i])),
    ];
  const keys = isObject(sides.after) ? Object.keys({...objectOf(sides.before), ...sides.after}) : [];
  return [
    ...here,
    ...keys.flatMap((key) => celImmutableChanges(editAt(sides, key), memberOf(schema, key), [...at, key])),
  ];
}
