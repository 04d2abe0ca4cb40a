// The part of an API object that the model compares.
import {arrayOf, dig, objectOf, type JsonObject} from '../../provider/support/json.ts';
import {withoutAllocated, withoutDerivedFamilies} from './allowances.ts';
import {differences, leaves, withValue, type JsonPath} from './json-paths.ts';

/** Without its status and the server's bookkeeping. */
export function content({status: _status, ...object}: JsonObject, written: JsonObject): JsonObject {
  const {uid, resourceVersion, generation, creationTimestamp, managedFields, ...metadata} = objectOf(object.metadata);
  const {'deprecated.daemonset.template.generation': _, ...annotations} = objectOf(metadata.annotations);
  const plain = withValue(metadata, ['annotations'], Object.keys(annotations).length ? annotations : undefined);
  const finalizers = metadata.finalizers && arrayOf(metadata.finalizers).toSorted();
  const whole = {...object, metadata: withValue(plain, ['finalizers'], finalizers)};
  return withoutDerivedFamilies(withoutAllocated(whole, written), written);
}

/** What was sent and is missing from the answer, as when a feature gate is off. `tellsFalse` knows where false is a value. */
export const droppedPaths = (
  sent: JsonObject,
  stored: JsonObject,
  tellsFalse: (path: JsonPath) => boolean,
): JsonPath[] =>
  [...differences(sent, stored), ...leaves(sent)].filter((path) => {
    const value = dig(sent, ...path);
    return dig(stored, ...path) === undefined && (value === false ? tellsFalse(path) : value);
  });

export const changesIdentity = (a: JsonObject, b: JsonObject): boolean =>
  differences(a.metadata, b.metadata).some(([key]) => key === 'name' || key === 'namespace');

export const uidOf = (object: JsonObject | undefined) => dig(object, 'metadata', 'uid');
