import type {JsonObject} from '../../../support/json.ts';
import type {Difference} from './walk.ts';

/** The provider arguments that decide what a read shows. */
export interface ReadSettings {
  ignoreAnnotations: readonly RegExp[];
  ignoreLabels: readonly RegExp[];
  showForeignChanges: boolean;
}

/** A key of the object's own labels or annotations that the provider was told to ignore. */
export function isIgnored({member, entry, trail}: Difference, settings: ReadSettings): boolean {
  const patterns = {annotations: settings.ignoreAnnotations, labels: settings.ignoreLabels}[member.api];
  if (!patterns?.length || typeof entry !== 'string') return false;
  return String(trail).startsWith('metadata.') && patterns.some((pattern) => pattern.test(entry));
}

/** A key or item that the declaration names as the cluster's own. */
export const isHidden = ({member, entry}: Difference, object: JsonObject): boolean =>
  entry !== undefined && member.hides?.(entry, object) === true;

/** A field, or one key of it, that a controller is meant to fill. */
export const isFilled = ({member, entry}: Difference, object: JsonObject): boolean =>
  member.filled?.(object, typeof entry === 'string' ? entry : undefined) === true;
