import type {JsonObject} from '../../../support/json.ts';
import type {ReadSettings} from '../../session/session.ts';
import type {FieldDifference} from './walk.ts';

/** A key of the object's own labels or annotations that the provider was told to ignore. */
export function matchesIgnorePattern({member, entry, apiPath}: FieldDifference, settings: ReadSettings): boolean {
  const patterns = {annotations: settings.ignoreAnnotations, labels: settings.ignoreLabels}[member.api];
  if (!patterns?.length || typeof entry !== 'string') return false;
  return apiPath[0] === 'metadata' && patterns.some((pattern) => pattern.test(entry));
}

/** A key or item that the declaration names as the cluster's own. */
export const isClusterEntry = ({member, entry}: FieldDifference, object: JsonObject): boolean =>
  entry !== undefined && member.ignoreEntries?.(entry, object) === true;

/** A field, or one key of it, that a controller is meant to fill. */
export const isControllerFilled = ({member, entry}: FieldDifference, object: JsonObject): boolean =>
  member.filledWhen?.(object, typeof entry === 'string' ? entry : undefined) === true;
