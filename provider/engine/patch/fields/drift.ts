// Shows in a patch what others have made of its fields. All of it is pure.
import {withValue} from '../../../objects/path.ts';
import {objectOf, type Json, type JsonObject} from '../../../support/json.ts';
import {DIRECTIVE, type Edit} from './edits.ts';
import {foundAt} from './location.ts';
import {isIntact, type FieldsRecord, type PatchedField} from './record.ts';

export const HIDDEN = '(sensitive value)';

/** The patch with what the object holds in place of each value that someone has changed. */
export function withDrift(
  patch: JsonObject,
  {fields}: FieldsRecord,
  live: JsonObject,
  isHidden: (edit: Edit) => boolean,
): JsonObject {
  function shown(field: PatchedField): Json {
    if (isIntact(field, live)) return field.written;
    if (field.source.at(-1) === DIRECTIVE) return null;
    if (isHidden(field)) return field.written === null ? HIDDEN : null;
    return foundAt(live, field.at) ?? null;
  }
  return fields.reduce((json, field) => objectOf(withValue(json, field.source, shown(field))), patch);
}
