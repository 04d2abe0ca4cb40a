// The arguments of kubernetes_patch, and what is wrong with them that can be told without a cluster.
import {invalidPatch} from '../../provider/engine/patch/fields/edits.ts';
import {contentOf} from '../../provider/objects/content.ts';
import {block, bool, list, single, string, textOf} from '../../provider/schema/combinators.ts';
import {dnsLabel, pathSegment} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {valueAt} from '../../provider/schema/state.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {timeoutsShape} from '../../provider/schema/timeouts.ts';
import {validate} from '../../provider/schema/validate.ts';
import {isObject, objectOf, UNKNOWN, type Json} from '../../provider/support/json.ts';
import type {Diagnostics, Problem} from '../../provider/terraform/diagnostics.ts';
import {toJson} from '../../provider/terraform/dynamic.ts';
import type {State} from '../../provider/terraform/value.ts';
import {kindArguments} from '../shared/kind-arguments.ts';
import {pathRule, validateConditions, waitBlock} from '../shared/wait.ts';

export const TIMEOUT_MINUTES = {create: 10, update: 10, delete: 10};

const shape = looseShape({
  apiVersion: kindArguments.apiVersion.immutable(),
  kind: kindArguments.kind.immutable(),
  metadata: block(
    'The object to change. An apply waits for it to appear.',
    looseShape({
      name: string('The name of the object.', pathSegment).required().immutable(),
      namespace: string('Its namespace, if its kind has one. Defaults to `default`.', dnsLabel).immutable(),
    }),
  ).required(),
  restore: bool('Puts back what was there when a field leaves the patch, and on destroy. Defaults to `true`.'),
  force: bool('Takes over fields that a patch outside this configuration has set.'),
  sensitiveFields: list(
    "Paths in the patch whose values in the cluster no plan or message shows. A Secret's are never shown.",
    textOf(pathRule),
  ),
  showValues: bool(
    '`true` lets plans and messages show free text too, such as variables and annotations. `false` shows no value that the cluster has.',
  ),
  wait: waitBlock('What must hold before a create or an update counts as done.'),
  timeouts: single('Time limits, the wait for the object included.', timeoutsShape(TIMEOUT_MINUTES)),
});

export const patchBlock = terraformBlock(
  shape,
  'Some fields of an object that something else manages, until it is destroyed.',
  {
    patch: {
      type: 'dynamic',
      required: true,
      description:
        "The fields to set, as they are nested in the object. `null` removes one, and lists merge by the API's keys.",
    },
    tracking: {
      type: 'string',
      computed: true,
      sensitive: true,
      description: "The provider's notes, with the values to put back. Their format may change.",
    },
  },
);

export function validateArguments(config: State, diagnostics: Diagnostics): void {
  validate(shape, config, diagnostics);
  validateConditions(config, diagnostics);
  for (const names of [['api_version'], ['kind'], ['metadata', 'name']])
    if (valueAt(config, ...names) === '')
      diagnostics.error('Invalid value', `${names.join('.')} must not be empty.`, names.slice(0, 1));
  for (const problem of problemsIn(toJson(config.patch))) diagnostics.caught(problem);
}

function problemsIn(patch: Json): Problem[] {
  if (patch === UNKNOWN) return [];
  if (!isObject(patch))
    return [invalidPatch([], 'must be an object. Read YAML text with yamldecode(), and JSON with jsondecode().')];
  const {metadata = {}} = patch;
  if (metadata !== UNKNOWN && !isObject(metadata)) return [invalidPatch(['metadata'], 'must be an object.')];
  const [top, inner] = [Object.keys(patch), Object.keys(objectOf(metadata))];
  const writable = objectOf(contentOf(patch).metadata);
  const identity = [
    ...top.filter((name) => name === 'apiVersion' || name === 'kind').map((name) => [name]),
    ...inner.filter((name) => name === 'name' || name === 'namespace').map((name) => ['metadata', name]),
  ];
  return [
    ...identity.map((path) =>
      invalidPatch(path, 'says which object this is, and cannot be patched. Give it in the arguments beside patch.'),
    ),
    ...inner
      .filter((name) => !Object.hasOwn(writable, name))
      .map((name) => invalidPatch(['metadata', name], 'is written by the server alone.')),
    ...(top.includes('status') ? [invalidPatch(['status'], "is for the object's controller to write.")] : []),
  ];
}
