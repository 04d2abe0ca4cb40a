// Reads a manifest's state into what the apply engine takes.
import type {ApplyOptions, ObjectUpdate} from '../../provider/engine/apply/options.ts';
import {readinessCheck} from '../../provider/engine/apply/waits.ts';
import type {ErrorContext} from '../../provider/engine/session/failures.ts';
import {wantedBy, withDataPaths} from '../../provider/objects/content.ts';
import {DEFAULT_MANAGER} from '../../provider/objects/managers.ts';
import {parsePaths, stepText, type FieldPath} from '../../provider/objects/path.ts';
import {describeRef, refIn, type NamedRef} from '../../provider/objects/reference.ts';
import {secretValues, sensitivePaths} from '../../provider/objects/sensitive.ts';
import {withIndexedPaths} from '../../provider/objects/user-paths.ts';
import {textAt, textMapOf, textsOf, valueAt} from '../../provider/schema/state.ts';
import {objectOf, type JsonObject} from '../../provider/support/json.ts';
import {asDynamic, membersOf, toJson} from '../../provider/terraform/dynamic.ts';
import type {State} from '../../provider/terraform/value.ts';
import {fieldFactsFor} from '../kinds.ts';
import {waitOptionsOf} from '../shared/wait.ts';

export const manifestOf = (state: State): JsonObject => objectOf(toJson(state.manifest));

/** The object that a state stands for. Only `object` has a generated name. */
export function storedRef(state: State): NamedRef {
  const top = membersOf(asDynamic(state.object)) ?? membersOf(asDynamic(state.manifest));
  return refIn(Object.fromEntries(['apiVersion', 'kind', 'metadata'].map((key) => [key, toJson(top?.get(key))])));
}

export function optionsOf(state: State, manifest: JsonObject): ApplyOptions {
  const computedPaths = state.computed_fields == null ? undefined : parsePaths(textsOf(state.computed_fields));
  const named = state.sensitive_fields == null ? undefined : parsePaths(textsOf(state.sensitive_fields));
  return {
    manager: textAt(state, 'field_manager', 'name') ?? DEFAULT_MANAGER,
    force: valueAt(state, 'field_manager', 'force_conflicts') === true,
    computedPaths: computedPaths && withDataPaths(withIndexedPaths(computedPaths, manifest), manifest),
    sensitivePaths: named && withIndexedPaths(named, manifest),
  };
}

export const hiddenPathsOf = (state: State, object: JsonObject): FieldPath[] =>
  sensitivePaths(optionsOf(state, {}).sensitivePaths, object);

export const omitsDefaults = ({sensitive_fields: named}: State): boolean => !Array.isArray(named) || named.length > 0;

export function readinessCheckOf(state: State, manifest: JsonObject) {
  const wait = waitOptionsOf(state);
  const fields = {...textMapOf(valueAt(state, 'wait_for', 'fields')), ...wait.fields};
  return readinessCheck(manifest, {...wait, fields}, optionsOf(state, manifest));
}

export async function updateOf(prior: State, manifest: JsonObject): Promise<ObjectUpdate> {
  const [ref, earlier] = [storedRef(prior), manifestOf(prior)];
  const fieldFacts = await fieldFactsFor(ref.api);
  return {
    ref,
    before: wantedBy(earlier),
    after: wantedBy(manifest),
    previousManager: optionsOf(prior, earlier).manager,
    fieldFacts,
  };
}

export function errorContextOf(prior: State | null, planned: State, wanted: JsonObject): ErrorContext {
  const secretsOf = (state: State, object: JsonObject) => secretValues(optionsOf(state, {}).sensitivePaths, object);
  return {
    action: prior ? `update ${describeRef(storedRef(prior))}` : `create ${describeRef(refIn(wanted))}`,
    locate: (path) => ['manifest', ...path.map((step) => (typeof step === 'number' ? step : stepText(step)))],
    secrets: [...secretsOf(planned, wanted), ...(prior ? secretsOf(prior, wantedBy(manifestOf(prior))) : [])],
  };
}
