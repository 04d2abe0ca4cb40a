// The schema of kubernetes_helm_release, which has every argument of hashicorp/helm's helm_release.
import {bool} from '../../provider/schema/combinators.ts';
import {looseShape} from '../../provider/schema/shape.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import type {Attribute, Block} from '../../provider/terraform/schema.ts';
import type {Type} from '../../provider/terraform/value.ts';
import {nested} from '../sets/nested.ts';
import {objectArguments, objectAttributes} from '../sets/objects.ts';
import {patchesAttribute} from '../sets/patches.ts';

/** What an argument is when it is not set. */
export const DEFAULTS = {
  atomic: false,
  cleanup_on_fail: false,
  create_namespace: false,
  dependency_update: false,
  disable_crd_hooks: false,
  disable_openapi_validation: false,
  disable_webhooks: false,
  force_update: false,
  lint: false,
  max_history: 0,
  pass_credentials: false,
  recreate_pods: false,
  render_subchart_notes: true,
  replace: false,
  reset_values: false,
  reuse_values: false,
  skip_crds: false,
  take_ownership: false,
  timeout: 300,
  upgrade_install: false,
  verify: false,
  wait: true,
  wait_for_jobs: false,
} as const;

const DEFAULTED: Record<keyof typeof DEFAULTS, string> = {
  atomic: 'Rolls a failed upgrade back, and uninstalls a failed install. It implies `wait`.',
  cleanup_on_fail: 'Deletes the objects that a failed upgrade added.',
  create_namespace: 'Creates the namespace if it is missing. A destroy leaves it.',
  dependency_update: 'Downloads the dependencies that a local chart lacks into its `charts/` folder.',
  disable_crd_hooks: 'Has no effect, since Helm 3 has no such hooks.',
  disable_openapi_validation: 'Has no effect: the server drops a field that it does not know, with a warning.',
  disable_webhooks: "Runs none of the chart's hooks.",
  force_update:
    'Has no effect: an apply always sets the values of its plan, and re-creates what cannot change in place.',
  lint: 'Runs `helm lint` when a new revision is planned.',
  max_history: 'How many revisions to keep, or 0 for all.',
  pass_credentials: "Sends the repository's credentials to other hosts that its index names, too.",
  recreate_pods: "Deletes the pods of the release's workloads after each upgrade.",
  render_subchart_notes: "Adds the subcharts' notes to `metadata.notes`.",
  replace: 'Installs over a release of this name whose last revision failed.',
  reset_values: 'Turns `reuse_values` off.',
  reuse_values: 'Lays the given values over those of the deployed revision.',
  skip_crds: "Leaves the chart's `crds/` out. Otherwise those are installed and upgraded, and never deleted.",
  take_ownership: "Adopts objects that exist without this release's marks.",
  timeout: 'Seconds for each hook, for writing the objects, and for waiting for them.',
  upgrade_install: 'Takes over a release of this name that exists, in place of refusing it.',
  verify: "Checks the chart's signature against `keyring`.",
  wait: 'Waits until the objects are ready.',
  wait_for_jobs: 'Also waits until Jobs are complete.',
};

const TEXTS: Type = ['list', 'string'];

export const required = (description: string, type: Type = 'string'): Attribute => ({
  type,
  description,
  required: true,
});
export const optional = (description: string, type: Type = 'string'): Attribute => ({
  type,
  description,
  optional: true,
});
export const computed = (description: string, type: Type = 'string'): Attribute => ({
  type,
  description,
  computed: true,
});
export const filled = (description: string, type?: Type): Attribute => ({
  ...optional(description, type),
  computed: true,
});
const writeOnly = (attribute: Attribute): Attribute => ({...attribute, writeOnly: true});

const setting = {
  name: required('The path of the value, such as `image.tag` or `hosts[0]`.'),
  value: required('The value, as for `helm --set`: write `\\\\,` for a comma.'),
  type: optional('"auto" reads booleans, null and integers, "string" keeps text, and "literal" reads YAML.'),
};

const limit = (operation: string) => optional(`How long the whole ${operation} may take, such as "30m".`);

/** The arguments that hashicorp/helm lacks. */
export const sharedShape = looseShape({
  pruneData: bool(
    "Lets an apply delete or replace what may hold data, narrow a CRD under its objects, and delete a Namespace or CRD with others' objects.",
  ),
  skipSchemaValidation: bool("Does not check the values against the chart's schema. It needs Helm 3.16 or later."),
  waitForCustomObjects: bool('Also waits for the `Ready` condition of a custom object that has one. Defaults to true.'),
  ...objectArguments,
});
const shared = terraformBlock(sharedShape, '');

export const releaseBlock: Block = {
  description: 'A Helm release, with a plan that shows what changes in its objects.',
  blocks: shared.blocks,
  attributes: {
    name: required('The name of the release. A change replaces it.'),
    namespace: filled('Its namespace. Defaults to `HELM_NAMESPACE`, or else "default". A change replaces the release.'),
    chart: required('A folder, an archive, the address of either kind of remote chart, or a name in `repository`.'),
    repository: optional('An HTTP or `oci://` address, a folder, or a name from `helm repo add`.'),
    version: filled("The chart's version, or a range. Without it, the latest is installed, and stays."),
    devel: optional('Lets the latest version be a pre-release.', 'bool'),
    repository_username: optional('The user at the repository or registry.'),
    repository_password: {...optional("That user's password."), sensitive: true},
    repository_ca_file: optional("A file with the authority that signed the repository's certificate."),
    repository_cert_file: optional('A file with a client certificate for the repository.'),
    repository_key_file: optional('A file with its private key.'),
    keyring: optional('A file with the public keys for `verify`.'),
    values: optional('Values as YAML texts. A later one wins.', TEXTS),
    set: nested(optional('Single values, which win over `values`.'), 'list', {
      ...setting,
      value: optional(setting.value.description),
      type: filled(setting.type.description),
    }),
    set_list: nested(optional('Lists, which win over `set`.'), 'list', {
      name: setting.name,
      value: required('The items.', TEXTS),
    }),
    set_sensitive: nested(optional('Values that are masked wherever they land. They win over `set_list`.'), 'list', {
      ...setting,
      value: {...setting.value, sensitive: true},
    }),
    set_wo: nested(
      writeOnly(optional('As `set_sensitive`, but kept out of state. They win over all others.')),
      'list',
      {
        name: writeOnly(setting.name),
        value: writeOnly(setting.value),
        type: writeOnly(optional('"auto" or "string".')),
      },
    ),
    set_wo_revision: optional(
      'Change it to send `set_wo` anew. Until then the release keeps the values it has.',
      'number',
    ),
    values_wo: writeOnly(
      optional('As `values`, but kept out of state and plans. They win over all but `set_wo`.', TEXTS),
    ),
    values_wo_revision: optional(
      'Change it to send `values_wo` anew. Until then the release keeps the values it has.',
      'number',
    ),
    patches: patchesAttribute,
    description: filled('What `helm history` says of the revisions.'),
    postrender: nested(optional('A program that edits the rendered manifest, apart from hooks.'), 'single', {
      binary_path: required('The program. It reads the manifest and prints the new one.'),
      args: optional('Its arguments.', TEXTS),
    }),
    ...Object.fromEntries(
      Object.entries(DEFAULTED).map(([name, text]) => {
        const value = DEFAULTS[name as keyof typeof DEFAULTS];
        return [
          name,
          filled(value ? `${text} Defaults to ${value}.` : text, typeof value === 'number' ? 'number' : 'bool'),
        ];
      }),
    ),
    timeouts: nested(optional('Limits on top of `timeout`.'), 'single', {
      create: limit('install'),
      read: limit('refresh'),
      update: limit('upgrade'),
      delete: limit('uninstall'),
    }),
    ...shared.attributes,
    ...objectAttributes,
    chart_digest: computed("Stands for the chart's files, so that an edit of them is planned."),
    id: computed('The name of the release.'),
    status: computed('The status of the last revision, such as "deployed" or "failed".'),
    metadata: nested(computed('The last revision.'), 'single', {
      name: computed('The name of the release.'),
      namespace: computed('Its namespace.'),
      revision: computed('The number of the revision.', 'number'),
      chart: computed('The name of the chart.'),
      version: computed("The chart's version."),
      app_version: computed('The version of the application, as the chart gives it.'),
      values: {...computed('The given values as JSON, without those that are write-only.'), sensitive: true},
      notes: {...computed("The chart's notes."), sensitive: true},
      first_deployed: computed('When the release was installed, in seconds since 1970.', 'number'),
      last_deployed: computed('When this revision was made, in seconds since 1970.', 'number'),
    }),
    manifest: computed('Always null. See `objects`.'),
    resources: computed('Always null. See `objects`.', ['map', 'string']),
  },
};
