// The schema of kubernetes_bundle.
import {bool, list, string} from '../../provider/schema/combinators.ts';
import {dnsLabel} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {timeoutsField} from '../../provider/schema/timeouts.ts';
import type {Block} from '../../provider/terraform/schema.ts';
import {objectArguments, objectAttributes, setName} from '../sets/objects.ts';

export const TIMEOUT_MINUTES = {create: 10, update: 10, delete: 10};
const INPUTS = ['files', 'yaml', 'manifests', 'kustomize'];

export const bundleShape = looseShape(
  {
    name: string('Names the inventory.', setName(200)).required(),
    namespace: string(
      'The home of the inventory, and of objects that name no namespace. Defaults to "default".',
      dnsLabel,
    ),
    files: list('Files, folders and globs, of YAML or JSON.'),
    yaml: list('Texts of YAML or JSON, each with any number of documents.').sensitive(),
    kustomize: string('A folder with a kustomization, to be rendered by `kustomize` or `kubectl`.'),
    createNamespace: bool('Creates the namespace if it is missing. A destroy leaves it.'),
    adopt: bool('Takes over objects that exist. Without it, they are refused before anything is written.'),
    wait: bool('Waits until every object is ready. Defaults to true.'),
    pruneData: bool(
      "Lets an apply delete or replace what may hold data, narrow a CRD under its objects, and delete a Namespace or CRD with others' objects.",
    ),
    ...objectArguments,
    timeouts: timeoutsField(TIMEOUT_MINUTES),
  },
  {
    check(config, report) {
      if (INPUTS.every((name) => config[name] == null))
        report.error('The bundle has no input', 'Set files, yaml, manifests or kustomize, in any mix.');
      if (config.name === '') report.error('Invalid value', 'name must not be empty.', ['name']);
    },
  },
);

const declared = terraformBlock(
  bundleShape,
  "A set of objects as one resource, such as a vendor's YAML or an overlay. Its plan shows the values that change.",
);

export const bundleBlock: Block = {
  ...declared,
  attributes: {
    ...declared.attributes,
    manifests: {
      type: 'dynamic',
      optional: true,
      sensitive: true,
      description: 'A list of objects, each written as it would be in YAML.',
    },
    ...objectAttributes,
    status: {
      type: 'string',
      computed: true,
      description: '"applied", or "unfinished" after an apply that failed or was cut short.',
    },
    input_digest: {
      type: 'string',
      computed: true,
      sensitive: true,
      description:
        'Stands for all the objects of the input, so that an apply stops if files have changed since its plan.',
    },
  },
};
