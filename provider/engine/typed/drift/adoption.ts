// The first look at an object that was imported, or whose state another provider wrote.
import {dig, type JsonObject} from '../../../support/json.ts';
import type {Shape} from '../../../schema/shape.ts';
import {isFilled, isHidden, isIgnored, type ReadSettings} from './ignored.ts';
import {isKubectl, isTerraform, Ownership} from '../../../objects/ownership.ts';
import {reconcile, type Difference} from './walk.ts';

/** Managed fields never list these. */
const UNTRACKED = /^metadata\.(name|namespace)$/;
/** Stamps that a person's tool or the server leaves, which look like the person's own keys. */
const STAMP =
  /^kubectl\.kubernetes\.io\/(last-applied|restartedAt)|^kubernetes\.io\/metadata\.name$|(^|\/)(controller-uid|job-name)$|^deprecated\./;

export const tracksOwners = (object: JsonObject) => dig(object, 'metadata', 'managedFields', 0) !== undefined;

/** Whether a person's tool wrote a place, as against a controller or admission. */
function authorship(live: JsonObject): (difference: Difference) => boolean {
  const root = Ownership.of(live);
  const creator = root.managers.some(isTerraform) ? undefined : root.mainManager;
  return ({ownership}) =>
    !tracksOwners(live) || ownership.managers.some((name) => isTerraform(name) || isKubectl(name) || name === creator);
}

/** Everything that a configuration could say about the object, without the cluster's own bookkeeping. */
export function readForImport(shape: Shape, live: JsonObject, settings: ReadSettings): JsonObject {
  const isAuthored = authorship(live);
  return reconcile(shape, {}, live, {
    whole: true,
    accepts(difference) {
      const {entry, additions, ownership} = difference;
      if (isIgnored(difference, settings)) return false;
      if (additions === 'guarded') return tracksOwners(live) && isAuthored(difference) && !isHidden(difference, live);
      if (!isHidden(difference, live)) return true;
      // Many keys under kubernetes.io are written by people, such as an ingress controller's settings.
      const byController = ownership.managers.some((name) => name.startsWith('kube-'));
      return ownership.isExplicit && !STAMP.test(String(entry)) && !byController && isAuthored(difference);
    },
  });
}

/**
 * Paths in an adopted object that its configuration never set, or may well not set. With no record of an apply, who
 * wrote a field is the only evidence.
 */
export function foreignPaths(shape: Shape, live: JsonObject, imported: boolean): string[] {
  const isAuthored = authorship(live);
  const foreign: string[] = [];
  const isForeign = (difference: Difference) => {
    const {additions, ownership, trail, entry} = difference;
    if (additions === 'guarded' || isFilled(difference, live)) return true;
    if (isHidden(difference, live)) return imported || !isAuthored(difference) || isRestart(entry, ownership);
    if (additions === 'shown' || UNTRACKED.test(String(trail)) || isAuthored(difference)) return false;
    return additions !== 'security' || ownership.managers.length === 0;
  };
  reconcile(shape, {}, live, {
    accepts: (difference) => !(isForeign(difference) && foreign.push(String(difference.trail))),
    passedOver: (trail) => foreign.push(String(trail)),
  });
  return foreign;
}

const isRestart = (entry: unknown, {managers}: Ownership) =>
  typeof entry === 'string' && entry.endsWith('/restartedAt') && managers.some(isKubectl);
