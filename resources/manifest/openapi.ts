// A kind's schema. It is large, so only data sources and a write that the server has refused ask for it.
import type {Session} from '../../provider/engine/session.ts';
import {arrayOf, dig, isObject, objectOf, own, type Json, type JsonObject} from '../../provider/json.ts';
import {ApiError, type ApiKind, type KubeClient} from '../../provider/kube/index.ts';
import {groupOf} from './built-in.ts';

const NUMBER = /^-?\d+(\.\d+)?$/;
const INTEGER = /^-?\d+$/;

const documents = new WeakMap<KubeClient, Map<string, Promise<JsonObject>>>();

export class KindSchema {
  constructor(
    private readonly root: JsonObject,
    private readonly definitions: JsonObject,
  ) {}

  /** Converts scalars to the types of their fields, as HCL does everywhere else: `"3"` replicas, a label of `1`. */
  coerce(json: Json | undefined, schema: Json | undefined = this.root): Json | undefined {
    if (json == null || !schema) return json;
    const field = this.resolve(schema);
    if (Array.isArray(json)) return json.map((item) => this.coerce(item, field.items ?? null) ?? null);
    if (isObject(json))
      return Object.fromEntries(Object.keys(json).map((key) => [key, this.coerce(json[key], memberOf(field, key))]));
    const text = String(json);
    if (isIntOrString(field)) return INTEGER.test(text) ? Number(text) : text;
    if (field.type === 'string') return text;
    if (field.type === 'boolean') return text === 'true' || text === 'false' ? text === 'true' : json;
    return (field.type === 'integer' || field.type === 'number') && NUMBER.test(text) ? Number(text) : json;
  }

  /** Adds unset fields as nulls, so that a reference to one is no error. Outside lists it goes into unset objects too. */
  fill(json: Json | undefined, schema: Json | undefined = this.root, inList = false, above: JsonObject[] = []): Json {
    const field = this.resolve(schema);
    if (Array.isArray(json)) return json.map((item) => this.fill(item, field.items ?? null, true));
    // The incumbent gives these as text.
    if (typeof json === 'number' && isIntOrString(field)) return String(json);
    // A type may contain itself.
    if (json == null ? inList || !field.properties || above.includes(field) : !isObject(json)) return json ?? null;
    const [given, chain] = [objectOf(json), [...above, field]];
    const keys = Object.keys({...objectOf(field.properties), ...given});
    return Object.fromEntries(
      keys.map((key) => [key, this.fill(own(given, key), memberOf(field, key), inList, chain)]),
    );
  }

  private resolve(schema: Json | undefined): JsonObject {
    const reference = dig(schema, '$ref') ?? dig(schema, 'allOf', 0, '$ref');
    return objectOf(typeof reference === 'string' ? own(this.definitions, reference.replace(/.*\//, '')) : schema);
  }
}

const isIntOrString = (field: JsonObject) => field.format === 'int-or-string' || field['x-kubernetes-int-or-string'];

const memberOf = (field: JsonObject, key: string) =>
  dig(field, 'properties', key) ?? field.additionalProperties ?? null;

/** Undefined where the cluster publishes none, or does not let us read it. */
export async function schemaOf(api: ApiKind, session: Session): Promise<KindSchema | undefined> {
  const known = documents.get(session.client) ?? new Map<string, Promise<JsonObject>>();
  documents.set(session.client, known);
  const reading = known.get(api.apiVersion) ?? download(api, session);
  known.set(api.apiVersion, reading);
  let root: Json | undefined;
  try {
    const definitions = await reading;
    const isOfKind = (entry: Json) => dig(entry, 'kind') === api.kind && dig(entry, 'group') === groupOf({...api});
    root = Object.values(definitions).find((schema) =>
      arrayOf(dig(schema, 'x-kubernetes-group-version-kind')).some(isOfKind),
    );
    return isObject(root) ? new KindSchema(root, definitions) : undefined;
  } catch (error) {
    if (error instanceof ApiError) return undefined;
    throw error;
  } finally {
    // The schema of a new definition is published a moment later.
    if (!root) known.delete(api.apiVersion);
  }
}

async function download({apiVersion}: ApiKind, session: Session): Promise<JsonObject> {
  const path = `/openapi/v3/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
  return objectOf(dig(await session.client.getJson(path, {...session, patience: 'brief'}), 'components', 'schemas'));
}
