// The arguments of kubernetes_manifest: their schema, their validation, and reading them.
import {goRegExp} from '../../provider/engine/go-regexp.ts';
import {dig, isObject, type Json, type JsonObject} from '../../provider/json.ts';
import {block, blocks, bool, list, map, string, textOf} from '../../provider/schema/combinators.ts';
import {durationText, pathSegment, textThat, unmet} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {blockAt, itemsOf, textAt, textMapOf, textsOf, valueAt} from '../../provider/schema/state.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {validate} from '../../provider/schema/validate.ts';
import {Problem, type Diagnostics} from '../../provider/terraform/diagnostics.ts';
import type {Block} from '../../provider/terraform/schema.ts';
import type {Path, State} from '../../provider/terraform/value.ts';
import {builtInKind, isClusterWide} from './built-in.ts';
import {PENDING, toJson} from './dynamic.ts';
import {overlap, parsePath, parsePaths, type FieldPath} from './field-path.ts';
import {rollouts} from '../shared/readiness.ts';
import {textIn} from './wanted.ts';

export const MAX_BYTES = 64 * 2 ** 20;
export const TIMEOUT_MINUTES = {create: 10, update: 10, delete: 10};
export const DEFAULT_MANAGER = 'Terraform';
export const API_VERSION = /^([a-z0-9]([-a-z0-9.]*[a-z0-9])?\/)?[a-z0-9][-a-z0-9]*$/;

const IDENTITY_PATHS = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];

const pathRule = textThat(
  (text) => parsePath(text) !== undefined,
  'a path such as spec.ports[0].name or metadata.labels["example.com/tier"]',
);
const patternRule = textThat((text) => text === '*' || goRegExp(text) !== undefined, 'a regular expression, or "*"');
const limit = (operation: string) => string(`How long to ${operation} for. Defaults to "10m".`, durationText);

const shape = looseShape({
  computedFields: list(
    'Paths that others may change without that showing in a plan. Defaults to the labels and annotations, where an edit with kubectl still shows.',
    textOf(pathRule),
  ),
  sensitiveFields: list(
    'Paths to leave out of `object`. `[*]` stands for every item of a list. For a Secret it defaults to `data` and `stringData`.',
    textOf(pathRule),
  ),
  fieldManager: block(
    'How server-side apply records and settles the ownership of fields.',
    looseShape({
      name: string(
        `The manager that owns the manifest's fields. Defaults to "${DEFAULT_MANAGER}".`,
        textThat((text) => text.length <= 128, 'at most 128 characters'),
      ),
      forceConflicts: bool('Takes over fields that another manager has set to other values.'),
    }),
  ),
  wait: block(
    'What must hold before a create or an update counts as done. Set one of the three.',
    looseShape({
      rollout: bool('Waits until the pods of a workload are up to date and available.'),
      fields: map(
        'Paths, each with a regular expression that its value must match, or "*" for any value.',
        textOf(patternRule),
        pathRule,
      ),
      condition: blocks(
        'An entry that `status.conditions` must have.',
        looseShape({
          type: string('The type of the condition, such as "Ready".'),
          status: string('The status that it must have. Defaults to "True".'),
        }),
      ),
    }),
  ),
  timeouts: block(
    'Time limits, retries and waits included.',
    looseShape({create: limit('create'), update: limit('update'), delete: limit('delete')}),
  ),
});

const declared = terraformBlock(shape, 'Any one Kubernetes object, written as it would be in YAML.');

export const manifestBlock: Block = {
  ...declared,
  attributes: {
    manifest: {type: 'dynamic', required: true, description: 'The object, with its apiVersion, kind and metadata.'},
    object: {
      type: 'dynamic',
      optional: true,
      computed: true,
      description: 'The object as the cluster has it, without its status and the paths in `sensitive_fields`.',
    },
    ...declared.attributes,
    wait_for: {
      type: ['object', {fields: ['map', 'string']}],
      optional: true,
      deprecated: true,
      description: 'The older spelling of `fields` in the `wait` block.',
    },
    tracking: {
      type: 'string',
      computed: true,
      description:
        "The provider's notes on the object, such as its uid. They hold no field's value, and their format may change.",
    },
  },
};

export const managerOf = (state: State): string => textAt(state, 'field_manager', 'name') ?? DEFAULT_MANAGER;

export const computedPaths = (state: State): FieldPath[] => parsePaths(textsOf(state.computed_fields));

export const namespaceRefused = (kind: Json | undefined): Problem =>
  new Problem(
    'Namespace on a cluster-wide kind',
    `manifest.metadata.namespace is set, but a ${kind} is not in any namespace. Remove it.`,
    ['manifest', 'metadata', 'namespace'],
  );

export function validateArguments(config: State, diagnostics: Diagnostics): void {
  validate(shape, config, diagnostics);
  if (config.object != null)
    diagnostics.error('Invalid argument', 'object is read from the cluster. Set manifest instead.', ['object']);
  textsOf(config.sensitive_fields).forEach((text) => {
    if (!parsePaths([text]).some((path) => IDENTITY_PATHS.some((other) => overlap(path, other)))) return;
    const detail = `sensitive_fields cannot hide ${text}, which says what object this is.`;
    diagnostics.error('Invalid value', detail, ['sensitive_fields']);
  });
  const manifest = toJson(config.manifest);
  validateWait(config, isObject(manifest) ? manifest : {}, diagnostics);
  if (manifest !== PENDING) validateManifest(manifest, diagnostics);
}

function validateManifest(manifest: Json, diagnostics: Diagnostics): void {
  const refuse = (detail: string, ...path: Path) =>
    diagnostics.error('Invalid manifest', detail, ['manifest', ...path]);
  if (!isObject(manifest))
    return refuse('manifest must be one object. Read YAML text with provider::kubernetes::manifest_decode().');
  for (const key of ['apiVersion', 'kind'])
    if (typeof manifest[key] !== 'string' || !manifest[key]) refuse(`manifest.${key} is missing, or is not text.`, key);
  const apiVersion = textIn(manifest, 'apiVersion');
  if (apiVersion && apiVersion !== PENDING && !API_VERSION.test(apiVersion))
    refuse('manifest.apiVersion must be a version such as "v1" or "apps/v1".', 'apiVersion');
  if (String(manifest.kind).endsWith('List') && Array.isArray(manifest.items)) {
    return refuse(
      `manifest is a ${manifest.kind}, and a resource holds one object. Use for_each over its items, which provider::kubernetes::manifest_decode_multi() returns.`,
    );
  }
  const {bytes, rounds} = measure(manifest);
  if (bytes > MAX_BYTES) refuse('manifest is larger than 64 MB.');
  if (rounds) diagnostics.warn('A number will be rounded', 'manifest has a whole number beyond 2^53.', ['manifest']);
  if (manifest.metadata === PENDING) return;
  if (!textIn(manifest, 'metadata', 'name') && !textIn(manifest, 'metadata', 'generateName'))
    refuse('manifest.metadata.name is missing. Set it, or generateName.', 'metadata');
  for (const key of ['name', 'namespace']) {
    const value = dig(manifest, 'metadata', key) ?? '';
    const expectation = typeof value === 'object' ? 'text' : value && unmet(pathSegment, String(value));
    if (expectation) refuse(`manifest.metadata.${key} must be ${expectation}.`, 'metadata', key);
  }
  const namespace = textIn(manifest, 'metadata', 'namespace');
  if (namespace && namespace !== PENDING && isClusterWide(manifest))
    diagnostics.caught(namespaceRefused(manifest.kind));
}

function measure(json: Json | undefined, found = {bytes: 0, rounds: false}) {
  if (typeof json === 'string') found.bytes += Buffer.byteLength(json);
  else if (typeof json === 'number') found.rounds ||= Math.abs(json) > Number.MAX_SAFE_INTEGER;
  else if (json && typeof json === 'object') {
    for (const [key, value] of Object.entries(json)) {
      found.bytes += key.length;
      // A schema's bounds are floating-point numbers on the server too.
      if (key !== 'maximum' && key !== 'minimum') measure(value, found);
    }
  }
  return found;
}

function validateWait(config: State, manifest: JsonObject, diagnostics: Diagnostics): void {
  const refuse = (detail: string, path: Path) => diagnostics.error('Invalid wait', detail, path);
  if (config.wait_for != null) {
    diagnostics.warn('"wait_for" is deprecated', 'Put its fields in a wait block.', ['wait_for']);
    for (const [path, pattern] of Object.entries(textMapOf(valueAt(config, 'wait_for', 'fields')))) {
      const expectation = unmet(pathRule, path) ?? unmet(patternRule, pattern);
      if (expectation) refuse(`wait_for.fields["${path}"] needs ${expectation}.`, ['wait_for']);
    }
  }
  const wait = blockAt(config, 'wait') ?? {};
  const conditions = itemsOf(wait.condition);
  const ways = [wait.rollout === true, Object.keys(textMapOf(wait.fields)).length, conditions.length];
  if (ways.filter(Boolean).length > 1) refuse('wait takes only one of rollout, fields and condition.', ['wait']);
  if (conditions.some(({type}) => !type)) refuse('wait.condition needs a type.', ['wait']);
  const isKnown = [manifest.apiVersion, manifest.kind].every((text) => text && text !== PENDING);
  if (wait.rollout === true && isKnown && !Object.hasOwn(rollouts, builtInKind(manifest))) {
    const kinds = Object.keys(rollouts).join(', ');
    refuse(`wait.rollout is for these kinds: ${kinds}. For a ${manifest.kind}, wait for a condition or fields.`, [
      'wait',
    ]);
  }
}
