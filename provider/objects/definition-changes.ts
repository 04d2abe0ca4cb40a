// What one CustomResourceDefinition has that another lacks, and what an object would lose by that. All of it is pure.
import {arrayOf, dig, isObject, objectOf, own, sameJson, textIn, type Json, type JsonObject} from '../support/json.ts';
import type {ApiKind} from './reference.ts';

const KEEPS_UNKNOWN = 'x-kubernetes-preserve-unknown-fields';
/** The server keeps these whatever a schema says. */
const IDENTITY = ['apiVersion', 'kind', 'metadata'];

const versionsOf = (definition: JsonObject) => arrayOf(dig(definition, 'spec', 'versions')).filter(isObject);
const schemaIn = (version: Json | undefined) => objectOf(dig(version, 'schema', 'openAPIV3Schema'));
const nameOf = (version: Json | undefined) => textIn(version, 'name') ?? '';
const pathTo = (path: string, key: string) => (path ? `${path}.${key}` : key);

export const storageVersionOf = (definition: JsonObject): JsonObject | undefined =>
  versionsOf(definition).find(({storage}) => storage);

/** The kind in each version that is served, the stored one first. */
export const kindsServedBy = (definition: JsonObject): ApiKind[] =>
  versionsOf(definition)
    .filter(({served}) => served)
    .sort((a, b) => Number(b.storage ?? 0) - Number(a.storage ?? 0))
    .map((version) => ({
      apiVersion: `${textIn(definition, 'spec', 'group')}/${nameOf(version)}`,
      kind: textIn(definition, 'spec', 'names', 'kind') ?? '',
      plural: textIn(definition, 'spec', 'names', 'plural') ?? '',
      namespaced: dig(definition, 'spec', 'scope') === 'Namespaced',
    }));

/** The schema of one field of an object. Undefined if the server prunes that field, and true if it keeps all of it. */
function fieldSchema(schema: JsonObject, key: string | undefined): JsonObject | true | undefined {
  const declared = (key === undefined ? undefined : dig(schema, 'properties', key)) ?? schema.additionalProperties;
  return isObject(declared) ? declared : declared === true || schema[KEEPS_UNKNOWN] === true || undefined;
}

const itemSchema = (schema: JsonObject) =>
  isObject(schema.items) ? schema.items : schema[KEEPS_UNKNOWN] === true || {};

/** The outermost fields that `from` keeps and `to` prunes. `*` stands for those that `from` does not name. */
function fieldsLost(from: JsonObject, to: JsonObject | true | undefined, path: string): string[] {
  if (to === undefined) return [path];
  if (to === true || from === to) return [];
  const named = Object.entries(objectOf(from.properties)).filter(([key]) => path || !IDENTITY.includes(key));
  const [others, kept] = [fieldSchema(from, undefined), fieldSchema(to, undefined)];
  const rest = pathTo(path, '*');
  return [
    ...named.flatMap(([key, field]) => fieldsLost(objectOf(field), fieldSchema(to, key), pathTo(path, key))),
    ...(others === true ? (kept === true ? [] : [rest]) : others ? fieldsLost(others, kept, rest) : []),
    ...(isObject(from.items) ? fieldsLost(from.items, itemSchema(to), `${path}[]`) : []),
  ];
}

/** The values that an `enum` of `from` allows and that of `to` does not, as `path = value`. */
function choicesLost(from: Json | undefined, to: Json | undefined, path: string): string[] {
  if (!isObject(from) || !isObject(to)) return [];
  const lost = to.enum ? arrayOf(from.enum).filter((it) => !arrayOf(to.enum).some((kept) => sameJson(it, kept))) : [];
  return [
    ...lost.map((value) => `${path} = ${value}`),
    ...Object.entries(objectOf(from.properties)).flatMap(([key, field]) =>
      choicesLost(field, dig(to, 'properties', key), pathTo(path, key)),
    ),
    ...choicesLost(from.items, to.items, `${path}[]`),
    ...choicesLost(from.additionalProperties, to.additionalProperties, pathTo(path, '*')),
  ];
}

export interface SchemaLoss {
  /** The version in which objects have these fields. */
  version: string;
  fields: string[];
  choices: string[];
  from: JsonObject;
  to: JsonObject;
}

export interface DefinitionLosses {
  /** Those that are dropped or no longer served. */
  versions: string[];
  schemas: SchemaLoss[];
}

/** What `before` has and `after` lacks. Swapped, they give what is gained. */
export function lossesBetween(before: JsonObject, after: JsonObject): DefinitionLosses {
  const successorOf = (version: JsonObject) => versionsOf(after).find(({name}) => name === version.name);
  const versions = versionsOf(before).filter((it) => !successorOf(it) || (it.served && !successorOf(it)?.served));
  const pairs = versionsOf(before).map((version) => [version, successorOf(version)]);
  return {versions: versions.map(nameOf), schemas: pairs.flatMap(([from, to]) => schemaLoss(from, to))};
}

/** Without a conversion webhook, an object that is stored in another version from now on must fit that one as it is. */
export function lossesOfStorage(before: JsonObject, after: JsonObject): SchemaLoss[] {
  const [from, to] = [storageVersionOf(before), storageVersionOf(after)];
  const isConverted = dig(after, 'spec', 'conversion', 'strategy') === 'Webhook';
  return isConverted || from?.name === to?.name ? [] : schemaLoss(from, to);
}

function schemaLoss(version: JsonObject | undefined, successor: JsonObject | undefined): SchemaLoss[] {
  const [from, to] = [schemaIn(version), schemaIn(successor)];
  if (!version || !successor || sameJson(from, to)) return [];
  const [fields, choices] = [fieldsLost(from, to, ''), choicesLost(from, to, '')];
  return fields.length || choices.length ? [{version: nameOf(version), fields, choices, from, to}] : [];
}

/** The fields that the server would prune from this object. One that only holds its default says nothing. */
export function fieldsPruned(object: JsonObject, {from, to}: SchemaLoss): string[] {
  function visit(json: Json | undefined, was: JsonObject, is: JsonObject | true | undefined, path: string): string[] {
    if (is === true || json == null) return [];
    if (is === undefined) return isDefault(json, was) ? [] : [path];
    if (Array.isArray(json))
      return json.flatMap((item) => visit(item, objectOf(was.items), itemSchema(is), `${path}[]`));
    const isResource = !path || is['x-kubernetes-embedded-resource'];
    return Object.keys(objectOf(json))
      .filter((key) => !(isResource && IDENTITY.includes(key)))
      .flatMap((key) => {
        const isNamed = dig(was, 'properties', key) !== undefined;
        const at = pathTo(path, isNamed ? key : '*');
        return visit(own(objectOf(json), key), objectOf(fieldSchema(was, key)), fieldSchema(is, key), at);
      });
  }
  return [...new Set(visit(object, from, to, ''))];
}

function isDefault(json: Json | undefined, schema: JsonObject): boolean {
  if (schema.default === undefined) return false;
  if (!isObject(json)) return sameJson(json, schema.default);
  return Object.keys(json).every(
    (key) =>
      sameJson(json[key], dig(schema, 'default', key)) || isDefault(json[key], objectOf(fieldSchema(schema, key))),
  );
}
