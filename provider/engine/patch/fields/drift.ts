// Shows in a patch what others have made of its fields. All of it is pure.
import {withValue} from '../../../objects/path.ts';
import {dig, objectOf, sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {DIRECTIVE} from './edits.ts';
import {foundAt} from '../../../objects/keyed-path.ts';
import {isIntact, type FieldsRecord, type PatchedField} from './record.ts';
import {hasPlaceholder, type Shown} from './shown.ts';

/** The patch with what the object holds in place of each value that someone has changed. */
export function withDrift(patch: JsonObject, {fields}: FieldsRecord, live: JsonObject, shown: Shown): JsonObject {
  function drifted(field: PatchedField): Json {
    if (isIntact(field, live)) return field.written;
    const found = foundAt(live, field.at);
    return field.source.at(-1) === DIRECTIVE || found === undefined ? null : shown(field, found, field.written);
  }
  return fields.reduce((json, field) => objectOf(withValue(json, field.source, drifted(field))), patch);
}

/**
 * `ignore_changes` carries what a refresh showed into the plan. A placeholder must never be written, so in both patches
 * it gives way to the patch's own value.
 */
export function withoutPlaceholders(prior: JsonObject, planned: JsonObject, fields: readonly PatchedField[] = []) {
  const carried = fields.filter(({source}) => {
    const value = dig(planned, ...source);
    return hasPlaceholder(value) && sameJson(value, dig(prior, ...source));
  });
  const restored = (patch: JsonObject) =>
    carried.reduce((json, {source, written}) => objectOf(withValue(json, source, written)), patch);
  return {prior: restored(prior), planned: restored(planned)};
}
