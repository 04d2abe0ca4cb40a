// What has to leave an object with an edit, although no manifest named it. All of it is pure.
import {isSecret} from '../../objects/built-in.ts';
import type {FieldFacts, ObjectEdit} from '../../objects/field-facts.ts';
import {arrayOf, dig, isObject, objectOf, omit, type Json, type JsonObject} from '../../support/json.ts';

/** `sent` is `after` with the live values that the write repeats. */
type Write<T = JsonObject> = Pick<ObjectEdit<T>, 'before' | 'after'> & {sent: T};

/** Fields that the server derived from one that changes, and would keep or stumble over. */
export function derivedFields(fields: readonly FieldFacts[], write: Write): string[][] {
  // Nobody owns a key that was written as `stringData`.
  const keys = isSecret(write.after) ? Object.keys(objectOf(write.before.data)).map((key) => ['data', key]) : [];
  return [...derivedIn(fields, write, write.sent), ...keys].filter((path) => dig(write.after, ...path) === undefined);
}

function derivedIn(fields: readonly FieldFacts[], write: Write<Json | undefined>, object: JsonObject): string[][] {
  const {before, after, sent} = write;
  if (!isObject(before) && !isObject(after)) return [];
  // A sibling that no manifest has named may have any value in the cluster.
  const valueOf = (sibling: string) =>
    dig(sent, sibling) ??
    (dig(before, sibling) && fields.find(({name}) => name === sibling)?.whenUnset(undefined, objectOf(sent), object));
  return fields.flatMap(({name, aliasedAs, appliesWhen, fields: inner}) => {
    const value = appliesWhen && valueOf(appliesWhen.sibling);
    if (typeof value === 'string' && !appliesWhen?.values.includes(value)) return [[name]];
    const isSet = (json: Json | undefined) => dig(json, name) ?? (aliasedAs && dig(json, aliasedAs));
    if (aliasedAs && isSet(before) && !isSet(sent)) return [[aliasedAs], [name]];
    const below = {before: dig(before, name), after: dig(after, name), sent: dig(sent, name)};
    return derivedIn(inner ?? [], below, object).map((path) => [name, ...path]);
  });
}

/** An object without what others have set in the place of the manifest's own arm of a union. */
export function withoutOtherArms(fields: readonly FieldFacts[], merged: JsonObject, after: JsonObject): JsonObject {
  const ours = fields.filter(({name}) => after[name] != null);
  const others = ours.flatMap(({excludes = []}) => excludes.filter((arm) => after[arm] == null));
  const kept = omit(merged, others);
  for (const {name, fields: inner, pair} of ours) {
    const [found, wanted] = [kept[name], after[name]];
    if (!inner) continue;
    if (isObject(found)) kept[name] = withoutOtherArms(inner, found, objectOf(wanted));
    if (!Array.isArray(found) || !pair) continue;
    const positions = pair(found.map(objectOf), arrayOf(wanted).map(objectOf));
    kept[name] = found.map((item, i) =>
      withoutOtherArms(inner, objectOf(item), objectOf(dig(wanted, positions[i] ?? -1))),
    );
  }
  return kept;
}
