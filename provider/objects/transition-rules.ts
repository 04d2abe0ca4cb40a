// The fields that a custom kind declares immutable, with a validation rule that compares `self` and `oldSelf`.
import {arrayOf, dig, isObject, objectOf, own, sameJson, type Json, type JsonObject} from '../support/json.ts';
import {equivalent} from '../engine/apply/differences.ts';
import {PENDING} from '../terraform/dynamic.ts';
import {memberOf} from './kind-schema.ts';

/** A place in the manifest as it was and as it is to be, and in the object. */
interface Sides {
  was: Json | undefined;
  is: Json | undefined;
  live: Json | undefined;
}

const EQUALITY = /^(?:self((?:\.\w+)*)==oldSelf\1|oldSelf((?:\.\w+)*)==self\2)$/;
const UNLESS_UNSET = /!has\((?:self|oldSelf)(?:\.\w+)+\)\|\|/g;

/** The paths below a field that its rules hold equal. A rule that says anything else is left to the server. */
function heldEqual(field: JsonObject): string[][] {
  return arrayOf(field['x-kubernetes-validations']).flatMap((validation) => {
    const rule = String(dig(validation, 'rule')).replace(/\s/g, '').replace(UNLESS_UNSET, '');
    if (rule.includes('||') || rule.includes('?')) return [];
    return rule.split('&&').flatMap((term) => {
      const match = EQUALITY.exec(term.replace(/^\((.*)\)$/, '$1'));
      return match ? [(match[1] ?? match[2] ?? '').split('.').slice(1)] : [];
    });
  });
}

/** As the server stores it. An `object` holds unset fields as nulls, and those go. */
function defaulted(json: Json | undefined, schema: Json | undefined): Json | undefined {
  const value = json ?? dig(schema, 'default');
  if (Array.isArray(value)) return value.map((item) => defaulted(item, dig(schema, 'items')) ?? null);
  if (!isObject(value)) return value;
  const keys = Object.keys({...objectOf(dig(schema, 'properties')), ...value});
  const entries = keys.map((key) => [key, defaulted(own(value, key), memberOf(objectOf(schema), key))] as const);
  const set = entries.filter(([, item]) => item !== undefined);
  return set.length ? Object.fromEntries(set) : undefined;
}

const below = ({was, is, live}: Sides, key: string): Sides => ({
  was: dig(was, key),
  is: dig(is, key),
  live: dig(live, key),
});

/** A rule about `oldSelf` applies only where the field is set both before and after. */
function changes(sides: Sides, schema: Json | undefined): boolean {
  const [was, is, live] = [sides.was, sides.is, sides.live].map((json) => defaulted(json, schema));
  return is !== undefined && live !== undefined && !equivalent(was, is) && !equivalent(live, is);
}

/** Only the items of a list with keys have an `oldSelf`. */
function pairedItems({was, is, live}: Sides, field: JsonObject): Sides[] {
  const keys = arrayOf(field['x-kubernetes-list-map-keys']).map(String);
  if (!keys.length) return [];
  const keyOf = (item: Json) =>
    keys.map((key) => dig(item, key) ?? dig(field.items, 'properties', key, 'default') ?? null);
  const twin = (item: Json, list: Json | undefined) =>
    arrayOf(list).find((other) => equivalent(keyOf(other), keyOf(item)));
  return arrayOf(is).map((item) => ({was: twin(item, was), is: item, live: twin(item, live)}));
}

/** The paths, each up to its first list, at which an edit breaks such a rule. */
export function fixedByRule(sides: Sides, schema: Json | undefined): string[][] {
  if (!isObject(schema) || sameJson(sides.was, sides.is)) return [];
  // An unknown section is taken to leave these as they are, since a wrong guess would destroy the object.
  if (sides.is === PENDING && schema.type === 'object') return [];
  const broken = heldEqual(schema).filter((path) =>
    changes(
      path.reduce(below, sides),
      path.reduce<Json>((field, key) => memberOf(objectOf(field), key), schema),
    ),
  );
  if (broken.length) return broken;
  if (Array.isArray(sides.is))
    return pairedItems(sides, schema).some((item) => fixedByRule(item, schema.items).length) ? [[]] : [];
  if (!isObject(sides.is)) return [];
  return Object.keys({...objectOf(sides.was), ...sides.is}).flatMap((key) =>
    fixedByRule(below(sides, key), memberOf(schema, key)).map((path) => [key, ...path]),
  );
}
