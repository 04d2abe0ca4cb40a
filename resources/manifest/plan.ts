// The plan of a manifest.
import {tryCreate} from '../../provider/engine/apply/create.ts';
import {EMPTY_RECORD, type ObjectUpdate} from '../../provider/engine/apply/options.ts';
import {proposeUpdate} from '../../provider/engine/apply/replacement.ts';
import {tryUpdate} from '../../provider/engine/apply/update.ts';
import {checkOnServer} from '../../provider/engine/writes/dry-run.ts';
import {fieldDropped} from '../../provider/engine/session/failures.ts';
import {rememberComing} from '../../provider/engine/reads/coming-kinds.ts';
import {warnOfNarrowing} from '../../provider/engine/replacement/narrowing.ts';
import {
  checkIfReplacing,
  checkReplacement,
  rememberPlannedCreate,
  wasRefreshed,
} from '../../provider/engine/replacement/checks.ts';
import {forcedReplacements} from '../../provider/engine/replacement/replacement.ts';
import {schemaIfAny} from '../../provider/engine/reads/schemas.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import type {Successor} from '../../provider/engine/replacement/successor.ts';
import {builtInKind} from '../../provider/objects/built-in.ts';
import {wantedBy, withoutGaps} from '../../provider/objects/content.ts';
import {droppedFields} from '../../provider/objects/dropped-fields.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {asAttributeStep, follow, valuesAt, type FieldPath} from '../../provider/objects/path.ts';
import {refIn} from '../../provider/objects/reference.ts';
import {sensitivePaths} from '../../provider/objects/sensitive.ts';
import {sameContent} from '../../provider/objects/spelling.ts';
import {withStandIns} from '../../provider/objects/unknowns.ts';
import {isObject, sameJson, UNKNOWN, type Json, type JsonObject} from '../../provider/support/json.ts';
import {asDynamic, toJson} from '../../provider/terraform/dynamic.ts';
import type {Plan} from '../../provider/terraform/provider.ts';
import {hasUnknown, sameValue, type Path, type State, type Value} from '../../provider/terraform/value.ts';
import {plannedRevision} from './object-plan.ts';
import {lastSeenObject, plannedAnew, plannedIdentity, withoutOmitted} from './object.ts';
import {errorContextOf, hiddenPathsOf, manifestOf, omitsDefaults, optionsOf, updateOf} from './state.ts';
import {plannedStatus} from './status.ts';
import {trackingOf} from './tracking.ts';

const OPTIONS = ['computed_fields', 'sensitive_fields', 'field_manager', 'wait', 'wait_for', 'timeouts'];

/** Whether enough is known to tell what kind of object this is, and what `object` shows of it. */
const identityIsKnown = (manifest: JsonObject, config: State) =>
  [manifest.apiVersion, manifest.kind, manifest.metadata].every((part) => part && part !== UNKNOWN) &&
  !hasUnknown(config.sensitive_fields);

/** `object` is in the configuration only when ignore_changes put it there. */
const plannedWith = (config: State, object: Value): State => ({
  ...config,
  object: config.object ?? object,
  status: plannedStatus(config),
  tracking: UNKNOWN,
});

function successorFor(
  config: State,
  {after, before, fieldFacts}: Pick<ObjectUpdate, 'after' | 'fieldFacts'> & {before: JsonObject},
): Successor {
  // A field that the old object's manifest had with the same value is no reason for the replacement.
  const checkStored = (stored: KubeObject) => {
    const [dropped] = droppedFields(fieldFacts ?? [], after, stored).filter(
      (path) => !sameJson(follow(before, path), follow(after, path)),
    );
    if (dropped) throw fieldDropped(refIn(after), dropped, ['manifest']);
  };
  const {value, unknownPaths, complete} = withStandIns(after, before);
  const manifest = manifestOf(config);
  // `ignore_changes` leaves null for a sensitive value that has changed, where the successor gets the configured one.
  const hasGaps = sensitivePaths(optionsOf(config, manifest).sensitivePaths, manifest).some((path) =>
    valuesAt(manifest, path.length > 1 ? path.slice(0, -1) : path).some(holdsNull),
  );
  return {
    value: withoutGaps(value),
    checkStored: fieldFacts && !unknownPaths.length ? checkStored : undefined,
    complete: complete && !hasGaps,
    unknownPaths: unknownPaths.map((path) => ['manifest', ...path]),
    context: errorContextOf(null, config, after),
  };
}

const holdsNull = (json: Json | undefined): boolean =>
  json === null || ((Array.isArray(json) || isObject(json)) && Object.values(json).some(holdsNull));

/** Tries a write as the provider's `dry_run` asks. Sensitive values are never sent for that. */
async function tryOnServer(
  prior: State | null,
  config: State,
  wanted: KubeObject,
  session: Session,
  send: (session: Session) => Promise<unknown>,
) {
  if (session.settings.dryRun === 'off' || hasUnknown(config) || session.diagnostics.failed) return;
  const context = errorContextOf(prior, config, wanted);
  if (!context.secrets?.length)
    await checkOnServer({verb: prior ? 'update' : 'create', ref: refIn(wanted), context}, session, send);
}

export async function planManifestCreate(config: State, session: Session): Promise<Plan> {
  const manifest = manifestOf(config);
  const wanted = wantedBy(manifest);
  rememberPlannedCreate(refIn(wanted), session);
  rememberComing(wanted, session);
  await checkIfReplacing(refIn(wanted), () => successorFor(config, {after: wanted, before: {}}), session);
  await tryOnServer(null, config, wanted, session, (short) => tryCreate(wanted, short));
  return {
    state: plannedWith(
      config,
      identityIsKnown(manifest, config) ? plannedAnew(manifest, hiddenPathsOf(config, manifest)) : UNKNOWN,
    ),
  };
}

export async function planManifestUpdate(prior: State, config: State, session: Session): Promise<Plan> {
  const tracking = trackingOf(prior);
  const sameOptions = !tracking?.unfinished && OPTIONS.every((name) => sameValue(prior[name], config[name]));
  if (sameOptions && sameValue(prior.manifest, config.manifest)) return {state: prior};

  const manifest = manifestOf(config);
  const [update, options] = [await updateOf(prior, manifest), optionsOf(config, manifest)];
  const {ref, before, after} = update;
  // The incumbent's import leaves no manifest.
  const record = {...(tracking ?? EMPTY_RECORD), imported: tracking?.imported || !before.kind};
  const matchesImport =
    record.imported && sameContent(before, {...after, metadata: {namespace: ref.namespace, ...after.metadata}});
  // During an apply, the first plan had an unknown and so promised the manifest as it is configured.
  const takesSpelling = matchesImport && sameOptions;
  if (takesSpelling && wasRefreshed(ref, session)) return {state: prior};

  if (matchesImport || sameJson(before, after)) {
    const writes = !record.imported && (hasUnknown(config.field_manager) || update.previousManager !== options.manager);
    const keepsTracking = tracking && !tracking.unfinished && !writes && !takesSpelling;
    const state = plannedWith(config, plannedInPlace(prior, config, {...update, before: after}));
    return {
      state: {
        ...state,
        ...(matchesImport && !takesSpelling && {manifest: prior.manifest}),
        ...(keepsTracking && {tracking: prior.tracking, status: plannedStatus(config, prior)}),
      },
    };
  }

  const isWhollyUnknown = !isObject(toJson(config.manifest));
  const stored = lastSeenObject(prior);
  const schema = builtInKind(ref.api) || session.offline ? undefined : await schemaIfAny(ref.api, session);
  // Terraform ignores a path whose value is the same on both sides.
  const locate = (path: FieldPath): Path =>
    sameJson(follow(manifestOf(prior), path), follow(manifest, path))
      ? ['manifest']
      : ['manifest', ...path.map(asAttributeStep)];
  const proposed = {...proposeUpdate(update, {object: stored, schema}, options, record), locate};
  const forced = isWhollyUnknown ? [] : await forcedReplacements(proposed, session);
  if (forced.length) {
    await checkReplacement({stored, isOurs: !record.foundUid, successor: () => successorFor(config, update)}, session);
    return {state: plannedWith(config, UNKNOWN), replace: forced.map(({path}) => locate(path))};
  }
  await warnOfNarrowing({...stored, ...before}, after, session);
  await tryOnServer(prior, config, after, session, (short) => tryUpdate(update, options, record, short));
  return {state: plannedWith(config, plannedInPlace(prior, config, update))};
}

function plannedInPlace(prior: State, config: State, {ref, before, after, fieldFacts}: ObjectUpdate): Value {
  const [object, manifest] = [asDynamic(prior.object), manifestOf(config)];
  if (!object || hasUnknown(config.sensitive_fields)) return UNKNOWN;
  const [hidden, wasHidden] = [hiddenPathsOf(config, ref.api), hiddenPathsOf(prior, ref.api)];
  const revision = {manifest, before: withoutOmitted(before, config), after: withoutOmitted(after, config), hidden};
  // Another version may have other fields, and what was hidden is not in state.
  if (
    !identityIsKnown(manifest, config) ||
    after.apiVersion !== ref.api.apiVersion ||
    !sameJson(hidden as Json, wasHidden as Json) ||
    omitsDefaults(config) !== omitsDefaults(prior)
  )
    return plannedIdentity(object, ref, revision);
  return sameJson(before, after) ? object : plannedRevision(object, revision, fieldFacts);
}
