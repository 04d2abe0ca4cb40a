// What a plan says of a CRD's versions and schemas, which are too large to print.
import {lossesBetween} from '../../../objects/definition-changes.ts';
import {withValue} from '../../../objects/path.ts';
import {groupsOf} from '../../../support/group.ts';
import {
  arrayOf,
  dig,
  isObject,
  objectOf,
  omit,
  sameJson,
  textIn,
  type Json,
  type JsonObject,
} from '../../../support/json.ts';

const MOST_FIELDS = 12;

const versionsOf = (definition: JsonObject) => arrayOf(dig(definition, 'spec', 'versions'));
const versionIn = (definition: JsonObject, name: Json | undefined) =>
  versionsOf(definition).find((version) => dig(version, 'name') === name);

/** The definition without what `definitionLines` speaks of. */
export function withoutSchemas(definition: JsonObject, other: JsonObject): JsonObject {
  const shared = versionsOf(definition).filter((version) => versionIn(other, dig(version, 'name')));
  const versions = shared.map((version) => withoutProse(omit(objectOf(version), ['schema'])) ?? null);
  return objectOf(withValue(definition, ['spec', 'versions'], versions));
}

const listed = (names: string[]) =>
  names.slice(0, MOST_FIELDS).join(', ') +
  (names.length > MOST_FIELDS ? ` and ${names.length - MOST_FIELDS} more` : '');

/** A field may be called "description" too, and is then no text. */
function withoutProse(json: Json | undefined): Json | undefined {
  if (Array.isArray(json)) return json.map((item) => withoutProse(item) ?? null);
  if (!isObject(json)) return json;
  const entries = Object.entries(json).filter(([key, value]) => key !== 'description' || isObject(value));
  return Object.fromEntries(entries.map(([key, value]) => [key, withoutProse(value)]));
}

/** `use` says whether an object has what is lost, as a clause. */
export function definitionLines(before: JsonObject, after: JsonObject, use: string): string[] {
  const [lost, gained] = [lossesBetween(before, after), lossesBetween(after, before)];
  const missing = (from: JsonObject, to: JsonObject) =>
    versionsOf(from).flatMap((version) => (versionIn(to, dig(version, 'name')) ? [] : [textIn(version, 'name')]));
  const schemaLines = versionsOf(after).flatMap((version) => {
    const name = textIn(version, 'name');
    const [was, is] = [versionIn(before, name), version].map((it) => dig(it, 'schema'));
    if (!versionIn(before, name) || sameJson(was, is)) return [];
    const [gains, losses] = [gained, lost].map(({schemas}) => schemas.find((it) => it.version === name));
    const clauses = [
      gains && `gains ${listed([...gains.fields, ...gains.choices])}`,
      losses && `loses ${listed([...losses.fields, ...losses.choices])}${losses.fields.length ? use : ''}`,
    ].filter(Boolean);
    const rest = sameJson(withoutProse(was), withoutProse(is)) ? 'only descriptions' : 'validation or defaults';
    return [{name, text: clauses.join(', and ') || `changes ${rest}`}];
  });
  return [
    ...missing(after, before).map((name) => `gains the version ${name}`),
    ...missing(before, after).map((name) => `loses the version ${name}`),
    ...groupsOf(schemaLines, ({text}) => text).map(
      (same) => `${same.map(({name}) => name).join(', ')}: ${same[0]?.text}`,
    ),
  ];
}
