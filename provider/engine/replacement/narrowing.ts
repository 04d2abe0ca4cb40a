// Before a CustomResourceDefinition is written: which versions and fields would go, and whether an object uses them.
import {ApiError, KindNotServedError} from '../../kube/index.ts';
import {builtInKind, DEFINITIONS} from '../../objects/built-in.ts';
import {
  fieldsPruned,
  kindsServedBy,
  lossesBetween,
  lossesOfStorage,
  storageVersionOf,
  type SchemaLoss,
} from '../../objects/definition-changes.ts';
import {managedFieldsOf} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef, refIn, refTo} from '../../objects/reference.ts';
import {arrayOf, containsUnknown, dig, objectOf, sameJson, textIn, type JsonObject} from '../../support/json.ts';
import {retryingConflicts} from '../writes/conflicts.ts';
import {withErrorContext} from '../session/failures.ts';
import {fetchSame} from '../reads/live.ts';
import type {Session} from '../session/session.ts';

const MOST_NAMED = 5;

export interface Narrowing {
  /** All that goes, such as "the version v1" or "spec.ttl". */
  lost: string[];
  /** The first few uses of that, each as a clause. */
  uses: string[];
  /** The server itself refuses, since objects may be stored in a version that goes. */
  isStored: boolean;
}

/** Says which of the fields that an object would lose count. Undefined leaves all of it to the caller. */
export type Excuse = (object: KubeObject) => ((loss: SchemaLoss) => string[]) | undefined;

const droppedStoredVersions = (live: JsonObject, wanted: JsonObject) =>
  arrayOf(dig(live, 'status', 'storedVersions')).filter(
    (name) => !arrayOf(dig(wanted, 'spec', 'versions')).some((version) => dig(version, 'name') === name),
  );

/** All that `wanted` takes from `live`, whether or not it is used. */
export function lostFrom(live: JsonObject, wanted: JsonObject): string[] {
  const {versions, schemas} = lossesBetween(live, wanted);
  const lost = [...schemas, ...lossesOfStorage(live, wanted)].flatMap(({fields, choices}) => [...fields, ...choices]);
  return [...versions.map((name) => `the version ${name}`), ...new Set(lost)];
}

/** Undefined if nothing goes. Objects that cannot be listed count as a use. */
export async function narrowingOf(
  live: KubeObject,
  wanted: JsonObject,
  session: Session,
  givenUpBy: Excuse = () => undefined,
): Promise<Narrowing | undefined> {
  const lost = lostFrom(live, wanted);
  if (!lost.length) return undefined;
  const {versions, schemas} = lossesBetween(live, wanted);
  const losses = [...schemas, ...lossesOfStorage(live, wanted)].filter(({fields}) => fields.length);
  const stored = droppedStoredVersions(live, wanted);
  const uses = new Map<string, string>();
  let isStored = false;

  function look(object: KubeObject, version: string): void {
    const givenUp = givenUpBy(object);
    const fields = losses
      .filter((loss) => loss.version === version)
      .flatMap((loss) => fieldsPruned(object, loss).filter((field) => !givenUp?.(loss).includes(field)));
    const writtenIn = managedFieldsOf(object).map(({apiVersion = ''}) => apiVersion.replace(/.*\//, ''));
    const written = givenUp ? undefined : versions.find((name) => writtenIn.includes(name));
    isStored = stored.length > 0;
    const use = fields.length
      ? `has ${[...new Set(fields)].join(', ')}`
      : isStored
        ? `may be stored in ${stored.join(' or ')}`
        : written && `is written in ${written}`;
    if (use) uses.set(describeRef(refIn(object)), use);
  }

  try {
    for (const [i, api] of kindsServedBy(live).entries()) {
      const version = api.apiVersion.replace(/.*\//, '');
      const hasLosses = losses.some((loss) => loss.version === version);
      if (!hasLosses && (i || !versions.length)) continue;
      const options = {...session, onWarning: undefined, retry: 'short' as const, metadataOnly: !hasLosses};
      for await (const object of session.client.list(api, options)) {
        look(object, version);
        if (uses.size >= MOST_NAMED) break;
      }
    }
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof KindNotServedError)) throw error;
    return {lost, isStored, uses: [`its objects could not be listed: ${error.message.split('\n')[0]}`]};
  }
  return {lost, isStored, uses: [...uses].map((use) => use.join(' '))};
}

export const describeLost = (lost: readonly string[]): string =>
  lost.slice(0, MOST_NAMED).join(', ') + (lost.length > MOST_NAMED ? ` and ${lost.length - MOST_NAMED} more` : '');

export const describeNarrowing = ({lost, uses}: Narrowing): string =>
  `It would lose ${describeLost(lost)}${uses.length ? `, and:\n\n${uses.map((use) => `  ${use}`).join('\n')}` : '.'}`;

export function warnOfLostFields(definition: JsonObject, narrowing: Narrowing, {diagnostics}: Session): void {
  diagnostics.warn(`Narrowing ${describeRef(refIn(definition))} deletes data`, describeNarrowing(narrowing));
}

/** For the plan of an update whose user wrote that very change. It does nothing for any other kind. */
export async function warnOfNarrowing(before: JsonObject, after: JsonObject, session: Session): Promise<void> {
  const versionsIn = (definition: JsonObject) => dig(definition, 'spec', 'versions');
  if (builtInKind(after) !== DEFINITIONS.kind || sameJson(versionsIn(before), versionsIn(after))) return;
  const ref = refTo(DEFINITIONS, refIn(before).name);
  if (session.offline || containsUnknown(after.spec)) {
    const why = session.offline ? 'The cluster cannot be asked yet' : 'Its new versions are not known yet';
    if (containsUnknown(after.spec) || lostFrom(before, after).length)
      session.diagnostics.warn(
        `${describeRef(ref)} may be narrowed`,
        `${why}. Its objects lose the fields that it drops.`,
      );
    return;
  }
  const narrowing = await withErrorContext({action: `read the objects of ${describeRef(ref)}`}, async () => {
    const live = await session.client.get(ref, session);
    return live && narrowingOf(live, after, session);
  });
  if (narrowing?.uses.length) warnOfLostFields(after, narrowing, session);
}

/** The server never forgets a version that it has stored in. This is for a definition that was seen to have no object. */
export async function forgetStoredVersions(live: KubeObject, wanted: JsonObject, session: Session): Promise<void> {
  const storage = storageVersionOf(wanted);
  if (!storage || !droppedStoredVersions(live, wanted).length) return;
  const ref = refTo(DEFINITIONS, live.metadata.name);
  const others = arrayOf(dig(live, 'spec', 'versions'))
    .filter((version) => textIn(version, 'name') !== storage.name)
    .map((version) => ({...objectOf(version), storage: false}));
  await session.client.mergePatch(ref, {spec: {versions: [storage, ...others]}}, session);
  await retryingConflicts(session, async () => {
    const now = await fetchSame(ref, live.metadata.uid, session);
    const status = {...objectOf(now.status), storedVersions: [storage.name ?? null]};
    await session.client.replace(ref, {...now, status}, {...session, subresource: 'status'});
  });
}
