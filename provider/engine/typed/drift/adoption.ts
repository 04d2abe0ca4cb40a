// The first look at an object that was imported, or whose state another provider wrote.
import {isAddedByTool, RESTARTED_AT} from '../../../objects/added-metadata.ts';
import {authorsOf, isAksExemption, isControlPlane, isKubectl, managedFieldsOf} from '../../../objects/managers.ts';
import {Ownership} from '../../../objects/ownership.ts';
import {formatApiPath} from '../../../objects/path.ts';
import type {Shape} from '../../../schema/shape.ts';
import type {Json, JsonObject} from '../../../support/json.ts';
import type {ReadSettings} from '../../session/session.ts';
import {isClusterEntry, isControllerFilled, matchesIgnorePattern} from './ignored.ts';
import {walkDifferences, type FieldDifference} from './walk.ts';

/** Managed fields never list these. */
const UNTRACKED = /^metadata\.(name|namespace)$/;

const tracksOwners = (object: JsonObject) => managedFieldsOf(object).length > 0;

/** Whether a person's tool wrote a place, as against a controller or admission. */
function authorship(live: JsonObject): (difference: FieldDifference) => boolean {
  const authors = authorsOf(live).map(({manager}) => manager);
  return ({ownership}) => !tracksOwners(live) || ownership.writers.some((name) => authors.includes(name));
}

/** Everything that a configuration could say about the object, without the cluster's own bookkeeping. */
export function readForImport(shape: Shape, live: JsonObject, settings: ReadSettings): JsonObject {
  const isAuthored = authorship(live);
  return walkDifferences(shape, {}, live, {
    whole: true,
    takeLive(difference) {
      const {entry, additions, ownership} = difference;
      if (matchesIgnorePattern(difference, settings)) return false;
      if (additions === 'keep')
        return tracksOwners(live) && isAuthored(difference) && !isClusterEntry(difference, live);
      if (!isClusterEntry(difference, live)) return true;
      // Many keys under kubernetes.io are written by people, such as an ingress controller's settings.
      return (
        ownership.isExplicit &&
        !isAddedByTool(String(entry), live) &&
        !ownership.writers.some(isControlPlane) &&
        isAuthored(difference)
      );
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
  const isForeign = (difference: FieldDifference) => {
    const {additions, ownership, apiPath, entry} = difference;
    if (additions === 'keep' || isControllerFilled(difference, live)) return true;
    if (difference.member.api === 'matchExpressions' && isAksExemption(apiPath, ownership.writers)) return true;
    if (isClusterEntry(difference, live)) return imported || !isAuthored(difference) || isRestart(entry, ownership);
    if (additions === 'show' || UNTRACKED.test(formatApiPath(apiPath)) || isAuthored(difference)) return false;
    return additions !== 'show-unless-admission' || ownership.writers.length === 0;
  };
  walkDifferences(shape, {}, live, {
    takeLive(difference) {
      if (!isForeign(difference)) return true;
      foreign.push(formatApiPath(difference.apiPath));
      return false;
    },
    passedOver: (apiPath) => foreign.push(formatApiPath(apiPath)),
  });
  return foreign;
}

const isRestart = (entry: Json | undefined, {writers}: Ownership) => entry === RESTARTED_AT && writers.some(isKubectl);
