// The schema of kubernetes_helm_template, which has every argument of hashicorp/helm's helm_template.
import type {Attribute, Block} from '../../provider/terraform/schema.ts';
import {nested} from '../sets/nested.ts';
import {computed, filled, optional, releaseBlock, required} from './schema.ts';

const AS_IN_RELEASE = [
  'chart',
  'repository',
  'devel',
  'keyring',
  'values',
  'postrender',
  ...['username', 'password', 'ca_file', 'cert_file', 'key_file'].map((name) => `repository_${name}`),
];

const WITHOUT_EFFECT = [
  'atomic',
  'create_namespace',
  'disable_openapi_validation',
  'replace',
  'reset_values',
  'reuse_values',
  'skip_crds',
  'wait',
];

const SWITCHES = {
  dependency_update: 'Downloads the dependencies that a local chart lacks into its `charts/` folder.',
  disable_webhooks: "Leaves the chart's hooks out.",
  include_crds: 'Puts the objects of `crds/` into `manifest` and `manifests`.',
  is_upgrade: 'Renders as for an upgrade.',
  pass_credentials: "Sends the repository's credentials to other hosts that its index names, too.",
  render_subchart_notes: "Adds the subcharts' notes to `notes`.",
  skip_tests: 'Leaves the test hooks out.',
  validate:
    "Renders with the cluster's version, APIs and objects, and fails on a kind or a field that its server does not know.",
  verify: "Checks the chart's signature against `keyring`.",
  ...Object.fromEntries(WITHOUT_EFFECT.map((name) => [name, 'Has no effect on a render.'])),
};

const TEXTS = ['list', 'string'] as const;
const inRelease = releaseBlock.attributes;
const membersOf = (name: string) => inRelease[name]?.nested?.block.attributes ?? {};
const plainSetting = {...membersOf('set_sensitive'), value: required('The value, as for `set`.')};

const fromRelease: Record<string, Attribute> = Object.fromEntries(
  Object.entries(inRelease).filter(([name]) => AS_IN_RELEASE.includes(name)),
);

export const templateBlock: Block = {
  description: 'What a chart renders, as text. It needs no cluster unless `validate` is set, and writes nothing.',
  blocks: {},
  attributes: {
    ...fromRelease,
    ...Object.fromEntries(Object.entries(SWITCHES).map(([name, text]) => [name, optional(text, 'bool')])),
    name: required('The name of the release that the templates see.'),
    namespace: optional('Its namespace. Defaults to `HELM_NAMESPACE`, or else "default".'),
    version: filled("The chart's version, or a range. Without it, the latest."),
    description: optional('Has no effect on a render.'),
    timeout: optional('Seconds for the download and for the render, if they need more than five minutes.', 'number'),
    timeouts: nested(optional('A limit on top of `timeout`.'), 'single', {
      read: optional('How long the whole read may take, such as "30m".'),
    }),
    set: nested(optional('Single values, which win over `values`.'), 'set', membersOf('set')),
    set_list: nested(optional('Lists, which win over `set`.'), 'list', {
      ...membersOf('set_list'),
      name: optional('The path of the value.'),
    }),
    set_sensitive: nested(
      optional('Values that no error quotes. They win over `set_list`, and are plain in what is rendered.'),
      'set',
      membersOf('set_sensitive'),
    ),
    set_wo: nested(
      optional('Values that win over all others. A data source keeps them in state.'),
      'list',
      plainSetting,
    ),
    kube_version: optional(
      "The version of Kubernetes that the templates see, without `validate`. Defaults to helm's own.",
    ),
    api_versions: optional('More APIs for the templates to see, without `validate`.', TEXTS),
    show_only: optional('Keeps only what these files render, such as `templates/*.yaml`.', TEXTS),
    id: computed('The name of the release.'),
    manifest: filled('All objects and hooks, as YAML documents.'),
    manifests: filled('The same, by the file that rendered them.', ['map', 'string']),
    crds: filled('The text of each file in `crds/`.', TEXTS),
    notes: filled("The chart's notes."),
  },
};
