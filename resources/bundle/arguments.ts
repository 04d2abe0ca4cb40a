// The schema of kubernetes_bundle.
import {bool, int, list, string} from '../../provider/schema/combinators.ts';
import {dnsLabel} from '../../provider/schema/rules.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {timeoutsField} from '../../provider/schema/timeouts.ts';
import type {Block} from '../../provider/terraform/schema.ts';
import {nestedAttribute} from '../sets/nested.ts';
import {objectArguments, objectAttributes, setName} from '../sets/objects.ts';
import {patchesAttribute} from '../sets/patches.ts';

export const TIMEOUT_MINUTES = {create: 10, update: 10, delete: 10};
const INPUTS = ['files', 'urls', 'yaml', 'yaml_wo', 'manifests', 'kustomize'];

export const bundleShape = looseShape(
  {
    name: string('Names the inventory.', setName(200)).required(),
    namespace: string(
      'The home of the inventory, and of objects that name no namespace. Defaults to "default".',
      dnsLabel,
    ),
    files: list('Files, folders and globs, of YAML or JSON.'),
    yaml: list('Texts of YAML or JSON, each with any number of documents.').sensitive(),
    yamlWo: list('As `yaml`, but the values of these objects are kept out of state and plans.').writeOnly(),
    yamlWoRevision: int('Change it to send `yaml_wo` anew. Until then its objects keep the values they have.'),
    kustomize: string('A folder with a kustomization, to be rendered by `kustomize` or `kubectl`.'),
    kustomizeHelm: bool('Lets the kustomization use `helmCharts`.'),
    kustomizeLoadAnywhere: bool(
      'Lets it read files outside its own folder, as `--load-restrictor=LoadRestrictionsNone` does.',
    ),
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
        report.error('The bundle has no input', 'Set files, urls, yaml, yaml_wo, manifests or kustomize, in any mix.');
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
    urls: nestedAttribute('Files of YAML or JSON to download.', 'list', {
      url: {
        type: 'string',
        required: true,
        sensitive: true,
        description: 'An HTTPS or HTTP address. It may have a login.',
      },
      sha256: {type: 'string', required: true, description: 'The SHA-256 of the content, as `sha256sum` prints it.'},
    }),
    patches: patchesAttribute,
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
