// What `object` leaves out unless `sensitive_fields = []`. Terraform hides a sensitive value in `manifest`, but does not
// tell a provider of it, and would print the same value in `object`. All of it is pure.
import {builtInKind} from '../../provider/objects/built-in.ts';
import {stepInto, withValue, type FieldPath} from '../../provider/objects/path.ts';
import {
  arrayOf,
  containsUnknown,
  isObject,
  objectOf,
  textIn,
  type Json,
  type JsonObject,
} from '../../provider/support/json.ts';

const WORKLOADS = /^(CronJob|DaemonSet|Deployment|Job|Pod|PodTemplate|ReplicaSet|ReplicationController|StatefulSet)$/;

const VARIABLES = /^env(Vars)?$|[a-z]Envs?(Vars)?$/;
const CONTAINERS = /^containers?$|[a-z]Containers?$/;

/** The last words of a key that names a secret, in lower case and without what parts them. */
const SECRET_WORDS =
  /(pass(word|wd|phrase)|pwd|secret|token|credential|(access|api|auth|client|encryption|licen[cs]e|master|private|secret|shared|signing|ssh)key|connectionstring|dsn)s?(data|value|base64)?$/;
/** These hold the name of a Secret. */
const SECRET_NAMES = /(existing|pull|tls)secrets?$/;

function namesSecret(key: string): boolean {
  const letters = key.toLowerCase().replace(/[^a-z0-9]/g, '');
  return SECRET_WORDS.test(letters) && !SECRET_NAMES.test(letters);
}

/** Within a secret's settings, what only says where it is kept. */
const isReference = (key: string, holder: JsonObject) =>
  /^(name|namespace|kind|type)$|[a-z](Name|Ref)$/.test(key) || (key === 'key' && holder.name != null);

interface Surroundings {
  isCustom: boolean;
  inContainer?: boolean;
  inSecret?: boolean;
}

function placesBelow(json: Json | undefined, path: FieldPath, around: Surroundings): FieldPath[] {
  if (typeof json === 'string') return around.inSecret ? [path] : [];
  // A list of texts goes whole. One with an unknown item may turn out to be that, which a plan has to allow for.
  if (Array.isArray(json) && around.inSecret && json.length && !json.some(isObject))
    return containsUnknown(json) ? [] : [path];
  if (Array.isArray(json)) return json.flatMap((item, i) => placesBelow(item, [...path, i], around));
  if (!isObject(json)) return [];
  const [last, list] = [path.at(-1), String(path.findLast((step) => typeof step === 'string'))];
  const inContainer = around.inContainer || CONTAINERS.test(list) || (around.isCustom && json.image != null);
  const isVariable = typeof last === 'number' && VARIABLES.test(list);
  const isNamedSecret = around.isCustom && namesSecret(textIn(json, 'name') ?? '');
  return Object.entries(json).flatMap(([key, value]) => {
    if (value == null || /^(labels|matchLabels)$/.test(key)) return [];
    const isWhole = key === 'value' ? isVariable : inContainer && (key === 'command' || key === 'args');
    if (isWhole) return [[...path, key]];
    const begins = namesSecret(key) || (key === 'value' && isNamedSecret) || (VARIABLES.test(key) && isObject(value));
    const inSecret = around.isCustom && (begins || (around.inSecret && !isReference(key, json)));
    return placesBelow(value, [...path, key], {...around, inContainer, inSecret});
  });
}

export const mayHaveOmitted = (kind: JsonObject): boolean => !builtInKind(kind) || WORKLOADS.test(builtInKind(kind));

/** The values of variables, the commands and arguments of containers, and a custom object's text under a secret's key. */
export const omittedPlaces = (object: JsonObject): FieldPath[] =>
  mayHaveOmitted(object) ? placesBelow(object, [], {isCustom: !builtInKind(object)}) : [];

export const withoutPlaces = (object: JsonObject, places: readonly FieldPath[]): JsonObject =>
  places.reduce((json, path) => objectOf(withValue(json, path, undefined)), object);

/** What was left out of an object, taken from another form of it. An item with a name may be elsewhere in its list. */
export function withPlacesOf(source: JsonObject, places: readonly FieldPath[], object: JsonObject): JsonObject {
  function copied(json: Json | undefined, from: Json | undefined, [step, ...rest]: FieldPath): Json | undefined {
    if (step === undefined) return json ?? from;
    const inner = stepInto(from, step);
    const name = typeof step === 'number' && textIn(inner, 'name');
    const hasMoved = name && textIn(stepInto(json, step), 'name') !== name;
    const at = hasMoved ? arrayOf(json).findIndex((item) => textIn(item, 'name') === name) : step;
    return withValue(json, [at], copied(stepInto(json, at), inner, rest));
  }
  return places.reduce((json, path) => objectOf(copied(json, source, path)), object);
}
