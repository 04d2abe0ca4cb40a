// Reads a kind's schema from the cluster, once a run.
import {ApiError, hasStatus, type ApiKind} from '../../kube/index.ts';
import {builtInKind, groupOf} from '../../objects/built-in.ts';
import {KindSchema} from '../../objects/kind-schema.ts';
import type {KindName} from '../../objects/reference.ts';
import {abortable} from '../../support/async.ts';
import {arrayOf, dig, isObject, objectOf, type Json, type JsonObject} from '../../support/json.ts';
import {servedKind} from './live.ts';
import type {Session} from '../session/session.ts';
import {isUnanswered, warnUnanswered} from '../session/unanswered.ts';

const TEXTS = {additionalProperties: {type: 'string'}};
/** A definition leaves these to the server. */
const METADATA = {properties: {labels: TEXTS, annotations: TEXTS}};

const documents = () => new Map<string, Promise<Json | undefined>>();

/** Undefined where the cluster publishes none, or does not let us read it. */
export const schemaOf = async (api: ApiKind, session: Session): Promise<KindSchema | undefined> =>
  (await definedSchemaOf(api, session)) ?? publishedSchemaOf(api, session);

/** For work that can do without. */
export const schemaIfAny = (kind: KindName, session: Session): Promise<KindSchema | undefined> =>
  servedKind(kind, {...session, retry: 'short'})
    .then((api) => schemaOf(api, session))
    .catch((error: unknown) => {
      // It may follow a write, which must reach state also after an interrupt.
      if (isUnanswered(error) && !session.signal.aborted)
        warnUnanswered(`The schema of ${kind.kind} is not known, nor are its types and rules.`, error, session);
      return undefined;
    });

const definitionPath = (name: string) => `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}`;

/** For a definition that has just been written. */
export const forgetDefinition = (name: string, {clusterState}: Session): void =>
  void clusterState.get(documents).delete(definitionPath(name));

/** A custom kind's definition is far smaller than its group's document, and is there as soon as the kind is. */
async function definedSchemaOf(api: ApiKind, session: Session): Promise<KindSchema | undefined> {
  if (builtInKind(api)) return undefined;
  const [group, version] = api.apiVersion.split('/');
  const path = definitionPath(`${api.plural}.${group}`);
  const versions = arrayOf(dig(await readDocument(path, session), 'spec', 'versions'));
  const root = dig(
    versions.find((entry) => dig(entry, 'name') === version),
    'schema',
    'openAPIV3Schema',
  );
  if (!isObject(root)) return undefined;
  return new KindSchema({...root, properties: {...objectOf(root.properties), metadata: METADATA}}, {});
}

async function publishedSchemaOf({apiVersion, kind}: ApiKind, session: Session): Promise<KindSchema | undefined> {
  const path = `/openapi/v3/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
  const definitions: JsonObject = objectOf(dig(await readDocument(path, session), 'components', 'schemas'));
  const isOfKind = (entry: Json) => dig(entry, 'kind') === kind && dig(entry, 'group') === groupOf({apiVersion});
  const root = Object.values(definitions).find((schema) =>
    arrayOf(dig(schema, 'x-kubernetes-group-version-kind')).some(isOfKind),
  );
  return isObject(root) ? new KindSchema(root, definitions) : undefined;
}

/** A refusal is remembered like an answer. After any other failure the next caller asks again. */
function readDocument(path: string, {client, signal, clusterState}: Session): Promise<Json | undefined> {
  const known = clusterState.get(documents);
  // Others may be waiting for it, so it does not end with this caller.
  const reading =
    known.get(path) ??
    client.getJson(path, {signal: new AbortController().signal}).catch((error: unknown) => {
      if (error instanceof ApiError && error.status < 429 && !hasStatus(error, 401, 408)) return undefined;
      known.delete(path);
      throw error;
    });
  known.set(path, reading);
  return abortable(reading, signal);
}
