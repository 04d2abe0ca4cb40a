// Plans a manifest from its state and, for an update of a custom object, its kind's schema.
import {DEFAULT_NAMESPACE} from '../../provider/objects/reference.ts';
import {dig, objectOf, sameJson, type Json, type JsonObject} from '../../provider/support/json.ts';
import type {Plan} from '../../provider/terraform/provider.ts';
import {hasUnknown, sameValue, UNKNOWN, type Path, type State, type Value} from '../../provider/terraform/value.ts';
import {computedPaths, managerOf} from './arguments.ts';
import {builtInKind, groupOf, isClusterWide} from '../../provider/objects/built-in.ts';
import {equivalent} from '../../provider/engine/apply/differences.ts';
import {asDynamic, PENDING, toJson} from '../../provider/terraform/dynamic.ts';
import {fixedByRule} from '../../provider/objects/transition-rules.ts';
import {immutableChanges} from './immutable.ts';
import type {KindSchema} from '../../provider/objects/kind-schema.ts';
import {storedTarget, targetOf, type Target} from './locate.ts';
import {plannedAnew, plannedRevision} from './object.ts';
import {sensitivePaths} from '../../provider/objects/sensitive.ts';
import {trackingOf} from './tracking.ts';
import {namespaceRefused} from './validation.ts';
import {manifestOf, textIn, wantedBy} from '../../provider/objects/content.ts';

const OPTIONS = ['computed_fields', 'sensitive_fields', 'field_manager', 'wait', 'wait_for', 'timeouts'];

/** Whether enough is known to tell what kind of object this is, and what `object` shows of it. */
const isOutlined = (manifest: JsonObject, config: State) =>
  [manifest.apiVersion, manifest.kind, manifest.metadata].every((part) => part && part !== PENDING) &&
  !hasUnknown(config.sensitive_fields);

export function planManifest(prior: State | null, config: State, schema?: KindSchema): Plan {
  const tracking = prior ? trackingOf(prior) : undefined;
  const sameOptions = prior && !tracking?.unfinished && OPTIONS.every((name) => sameValue(prior[name], config[name]));
  if (prior && sameOptions && sameValue(prior.manifest, config.manifest)) return {state: prior};

  const manifest = manifestOf(config);
  const hidden = sensitivePaths(config, manifest);
  // `object` is in the configuration only when ignore_changes put it there.
  const planned = (object: Value): State => ({...config, object: config.object ?? object, tracking: UNKNOWN});
  const outlined = isOutlined(manifest, config);
  if (!prior) {
    const {name, namespace = impliedNamespace(manifest)} = targetOf(manifest);
    return {state: planned(outlined ? plannedAnew(manifest, hidden, name || PENDING, namespace) : UNKNOWN)};
  }

  const [earlier, stored] = [manifestOf(prior), storedTarget(prior)];
  const [before, after] = [wantedBy(earlier), wantedBy(manifest)];
  const imported = Boolean(tracking?.imported || !earlier.kind);
  const inPlace = {...after, metadata: {namespace: stored.namespace, ...after.metadata}};
  const matchesImport = imported && equivalent(before, inPlace);
  if (matchesImport && sameOptions) return {state: prior};

  const moved = identityChanges(stored, earlier, manifest);
  const live = objectOf(toJson(prior.object));
  const changed = moved.length
    ? moved
    : [
        ...immutableChanges({before, after, live, hidden, imported}),
        ...fixedByRule({was: before, is: after, live}, schema?.root),
      ];
  const replace = changed.map((path) => attributePath(path, earlier, manifest));
  const object = asDynamic(prior.object);
  if (!outlined || !object || replace.length) return {state: planned(UNKNOWN), replace};
  // Another version may have other fields, and what was hidden is not in state.
  if (after.apiVersion !== stored.apiVersion || !sameJson(hidden as Json, sensitivePaths(prior, live) as Json))
    return {state: planned(plannedAnew(manifest, hidden, stored.name, stored.namespace ?? null))};
  if (matchesImport || sameJson(before, after)) {
    const state = {...planned(object), manifest: matchesImport ? prior.manifest : config.manifest};
    const writes = !imported && (hasUnknown(config.field_manager) || managerOf(prior) !== managerOf(config));
    return {state: tracking && !tracking.unfinished && !writes ? {...state, tracking: prior.tracking} : state};
  }
  return {state: planned(plannedRevision(object, {manifest, before, after, hidden, computed: computedPaths(config)}))};
}

function impliedNamespace(manifest: JsonObject): Json {
  if (!builtInKind(manifest)) return PENDING;
  return isClusterWide(manifest) ? null : DEFAULT_NAMESPACE;
}

/** Another version of the same group is the same object. A manifest that is unknown as a whole is taken to be too. */
function identityChanges(stored: Target, earlier: JsonObject, manifest: JsonObject): string[][] {
  const next = targetOf(manifest);
  if (!next.kind) return [];
  if (next.kind !== stored.kind) return [['kind']];
  if (next.apiVersion !== PENDING && groupOf(next) !== groupOf(stored)) return [['apiVersion']];
  if (manifest.metadata === PENDING) return [];
  if (next.namespace && !stored.namespace) {
    if (next.namespace !== PENDING) throw namespaceRefused(next.kind);
  } else if (stored.namespace && (next.namespace ?? DEFAULT_NAMESPACE) !== stored.namespace) {
    return [['metadata', 'namespace']];
  }
  if (next.name) return next.name === stored.name ? [] : [['metadata', 'name']];
  const prefix = textIn(manifest, 'metadata', 'generateName') ?? '';
  const earlierPrefix = textIn(earlier, 'metadata', 'generateName');
  return (earlierPrefix ? prefix === earlierPrefix : stored.name.startsWith(prefix))
    ? []
    : [['metadata', 'generateName']];
}

/** Terraform ignores a path whose value is the same on both sides. */
const attributePath = (path: string[], earlier: JsonObject, manifest: JsonObject): Path =>
  sameJson(dig(earlier, ...path), dig(manifest, ...path)) ? ['manifest'] : ['manifest', ...path];
