// What a kind's schema tells about an object of it. All of it is pure.
import {kubernetesNumber} from '../support/exact-json.ts';
import {arrayOf, dig, isObject, objectOf, omit, own, UNKNOWN, type Json, type JsonObject} from '../support/json.ts';
import type {IndexedPath} from './path.ts';

const NUMBER = /^-?\d+(\.\d+)?$/;
const INTEGER = /^-?\d+$/;

export class KindSchema {
  constructor(
    readonly root: JsonObject,
    private readonly definitions: JsonObject,
  ) {}

  without(section: string): KindSchema {
    return new KindSchema(
      {...this.root, properties: omit(objectOf(this.root.properties), [section])},
      this.definitions,
    );
  }

  /** Converts scalars to the types of their fields, as HCL does everywhere else: `"3"` replicas, a label of `1`. */
  coerce(json: Json | undefined, schema: Json | undefined = this.root): Json | undefined {
    if (json == null || json === UNKNOWN || !schema) return json;
    const field = this.resolve(schema);
    if (Array.isArray(json)) return json.map((item) => this.coerce(item, field.items ?? null) ?? null);
    if (isObject(json))
      return Object.fromEntries(Object.keys(json).map((key) => [key, this.coerce(json[key], memberOf(field, key))]));
    const text = String(json);
    if (isIntOrString(field)) return INTEGER.test(text) ? Number(text) : text;
    if (field.type === 'string') return text;
    if (field.type === 'boolean') return text === 'true' || text === 'false' ? text === 'true' : json;
    return (field.type === 'integer' || field.type === 'number') && NUMBER.test(text) ? kubernetesNumber(text) : json;
  }

  /** As `coerce`, for YAML. A number stays one, since its spelling is lost, and a null stays where the server keeps it. */
  coerceRendered(json: Json | undefined, schema: Json | undefined = this.root): Json | undefined {
    if (!schema) return json;
    const field = this.resolve(schema);
    if (Array.isArray(json)) return json.map((item) => this.coerceRendered(item, field.items ?? null) ?? null);
    if (!isObject(json)) return typeof json === 'string' ? this.coerce(json, field) : json;
    const keepsNull = (member: Json) =>
      isObject(member) ? member.nullable : (member ?? field['x-kubernetes-preserve-unknown-fields']);
    return Object.fromEntries(
      Object.keys(json)
        .filter((key) => json[key] !== null || keepsNull(memberOf(field, key)))
        .map((key) => [key, this.coerceRendered(json[key], memberOf(field, key))]),
    );
  }

  /**
   * Adds unset fields as nulls, so that a reference to one is no error. Outside lists it goes into unset objects too, unless
   * those have more fields than `mostWithinUnset`.
   */
  fill(object: JsonObject, mostWithinUnset = Infinity): JsonObject {
    let withinUnset = 0;
    const walk = (json: Json | undefined, schema: Json | undefined, opensUnset: boolean, above: JsonObject[]): Json => {
      const field = this.resolve(schema);
      if (Array.isArray(json)) return json.map((item) => walk(item, field.items, false, []));
      // The incumbent gives these as text.
      if (typeof json === 'number' && isIntOrString(field)) return String(json);
      // A type may contain itself.
      if (json == null ? !opensUnset || !field.properties || above.includes(field) : !isObject(json))
        return json ?? null;
      const [given, chain] = [objectOf(json), [...above, field]];
      const keys = Object.keys({...objectOf(field.properties), ...given});
      if (json == null && (withinUnset += keys.length) > mostWithinUnset) return null;
      return Object.fromEntries(
        keys.map((key) => [key, walk(own(given, key), memberOf(field, key), opensUnset, chain)]),
      );
    };
    const opened = walk(object, this.root, true, []);
    return objectOf(withinUnset > mostWithinUnset ? walk(object, this.root, false, []) : opened);
  }

  /** As `coerce`, for a part of an object. Any number in a path stands for a list's items. */
  coerceAt(json: Json, path: IndexedPath): Json {
    return this.coerce(json, this.fieldAt(path)) ?? null;
  }

  /** The key fields of a list, each with its default or null. A set has none, and a list that is one value is undefined. */
  listKeysAt(path: IndexedPath): JsonObject | undefined {
    const list = this.fieldAt(path);
    if (list['x-kubernetes-list-type'] === 'set') return {};
    if (list['x-kubernetes-list-type'] !== 'map') return undefined;
    const item = this.resolve(list.items);
    // The API's own kinds give the zero value as the default of a required field.
    const defaultOf = (name: string) => dig(item, 'properties', name, 'default') || null;
    return Object.fromEntries(arrayOf(list['x-kubernetes-list-map-keys']).map((name) => [name, defaultOf(`${name}`)]));
  }

  /** The index of the first step that names a field which its object cannot have. */
  firstUnknownStep(path: IndexedPath): number | undefined {
    const index = path.findIndex((step, i) => {
      const holder = this.fieldAt(path.slice(0, i));
      const isClosed = holder.properties && !holder['x-kubernetes-preserve-unknown-fields'];
      return typeof step === 'string' && isClosed && !memberOf(holder, step);
    });
    return index < 0 ? undefined : index;
  }

  private fieldAt(path: IndexedPath): JsonObject {
    return path.reduce<JsonObject>(
      (field, step) => this.resolve(typeof step === 'number' ? field.items : memberOf(field, step)),
      this.root,
    );
  }

  private resolve(schema: Json | undefined): JsonObject {
    const reference = dig(schema, '$ref') ?? dig(schema, 'allOf', 0, '$ref');
    return objectOf(typeof reference === 'string' ? own(this.definitions, reference.replace(/.*\//, '')) : schema);
  }
}

const isIntOrString = (field: JsonObject) => field.format === 'int-or-string' || field['x-kubernetes-int-or-string'];

export const memberOf = (field: JsonObject, key: string) =>
  dig(field, 'properties', key) ?? field.additionalProperties ?? null;
