// What in the edit of a manifest may force a replacement.
import {groupOf} from '../../objects/built-in.ts';
import {immutableFieldsIn, type ImmutableChange} from '../../objects/immutability.ts';
import {KindSchema} from '../../objects/kind-schema.ts';
import {applyMergePatch} from '../../objects/merge-patch.ts';
import type {KubeObject} from '../../objects/object.ts';
import {overlapsAny, type FieldPath} from '../../objects/path.ts';
import {DEFAULT_NAMESPACE, refIn} from '../../objects/reference.ts';
import {sensitivePaths} from '../../objects/sensitive.ts';
import {celImmutableChanges} from '../../objects/transition-rules.ts';
import {withStandIns} from '../../objects/unknowns.ts';
import {dig, isObject, textIn, UNKNOWN, type Json, type JsonObject} from '../../support/json.ts';
import type {ProposedUpdate} from '../replacement/replacement.ts';
import type {ApplyOptions, ApplyRecord, ObjectUpdate} from './options.ts';
import {tryUpdate} from './update.ts';

const identityChange = (path: FieldPath, value: Json | undefined): ImmutableChange[] => [
  {path, reason: 'identity', unknown: value === UNKNOWN},
];

/** Another version of the same group is the same object. One whose kind or whole metadata is unknown is taken to be too. */
function identityChanges({ref, before, after}: ObjectUpdate): ImmutableChange[] {
  const {api, name, namespace} = refIn(after);
  const given = (key: string) => dig(after, 'metadata', key);
  if (api.kind && api.kind !== ref.api.kind) return identityChange(['kind'], api.kind);
  if (api.apiVersion && groupOf(api) !== groupOf(ref.api)) return identityChange(['apiVersion'], api.apiVersion);
  if (!isObject(after.metadata)) return [];

  if (ref.namespace && (given('namespace') === UNKNOWN || (namespace ?? DEFAULT_NAMESPACE) !== ref.namespace))
    return identityChange(['metadata', 'namespace'], given('namespace'));
  if (given('name') != null) return name === ref.name ? [] : identityChange(['metadata', 'name'], given('name'));
  const [prefix, earlierPrefix] = [given('generateName'), textIn(before, 'metadata', 'generateName')];
  const isSame =
    prefix !== UNKNOWN && (earlierPrefix ? prefix === earlierPrefix : ref.name.startsWith(String(prefix ?? '')));
  return isSame ? [] : identityChange(['metadata', 'generateName'], prefix);
}

/** What is known of an object without asking the cluster. */
export interface LastSeen {
  /** Without its sensitive values. */
  object: JsonObject;
  /** A custom kind's, if it could be read. */
  schema?: KindSchema;
}

/** The update as the judge of replacements takes it. */
export function proposeUpdate(
  update: ObjectUpdate,
  seen: LastSeen,
  options: ApplyOptions,
  record: ApplyRecord,
): Omit<ProposedUpdate, 'locate'> {
  const {ref, before, after, fieldFacts = []} = update;
  const hidden = sensitivePaths(options.sensitivePaths, seen.object);
  const changesOf = (live: JsonObject) => {
    // The identity has been judged, with its defaults.
    const edit = {before, after: {...after, metadata: before.metadata}, live};
    return [...immutableFieldsIn(fieldFacts, edit).changes, ...celImmutableChanges(edit, seen.schema?.root)];
  };
  return {
    ref,
    uid: record.foundUid ?? record.uid,
    candidates(live) {
      const moved = identityChanges(update);
      if (moved.length) return moved;
      if (live) return changesOf(live);
      // An import reads no sensitive value, so only the cluster knows whether one changes.
      const isUnseen = ({path, reason}: ImmutableChange) =>
        reason === true && record.imported && overlapsAny(path, hidden);
      return changesOf(hidden.length ? applyMergePatch(seen.object, before) : seen.object).map((change) =>
        isUnseen(change) ? {...change, reason: 'unsure'} : change,
      );
    },
    tryUpdate: (live, session) =>
      tryUpdate({...update, after: withStandIns(after, before).value as KubeObject}, options, record, session, live),
  };
}
