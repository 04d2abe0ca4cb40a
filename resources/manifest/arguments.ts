// The schema of kubernetes_manifest.
import {DEFAULT_MANAGER} from '../../provider/objects/managers.ts';
import {block, bool, list, string, textOf} from '../../provider/schema/combinators.ts';
import {textThat} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {timeoutsShape} from '../../provider/schema/timeouts.ts';
import type {Block} from '../../provider/terraform/schema.ts';
import {pathRule, waitBlock} from '../shared/wait.ts';

export const TIMEOUT_MINUTES = {create: 10, update: 10, delete: 10};

export const argumentShape = looseShape({
  computedFields: list(
    'Paths that others may change without that showing in a plan. Defaults to the labels and annotations, where an edit with kubectl still shows.',
    textOf(pathRule),
  ),
  sensitiveFields: list(
    "Further paths to leave out of `object` and of messages. A list's item goes by its name, its index, or `*` for all. `[]` also turns the defaults off: a Secret's values, containers' variables, commands and arguments, and a custom object's text under a key that names a secret.",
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
  wait: waitBlock('What must hold before a create or an update counts as done.'),
  timeouts: block('Time limits, retries and waits included.', timeoutsShape(TIMEOUT_MINUTES)),
});

const declared = terraformBlock(argumentShape, 'Any one Kubernetes object, written as it would be in YAML.');

export const manifestBlock: Block = {
  ...declared,
  attributes: {
    manifest: {type: 'dynamic', required: true, description: 'The object, with its apiVersion, kind and metadata.'},
    object: {
      type: 'dynamic',
      optional: true,
      computed: true,
      description: 'The object as the cluster has it, without its status and what `sensitive_fields` leaves out.',
    },
    status: {
      type: 'dynamic',
      computed: true,
      description:
        "The object's status at the end of its last wait, or null without a wait. A refresh leaves it as it is.",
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
