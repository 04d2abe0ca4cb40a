import type * as k8s from '@kubernetes/client-node';
import type {ImmutableWhen} from '../../provider/schema/field.ts';
import {
  block,
  blocks,
  bool,
  clusterWide,
  int,
  list,
  looseShape,
  oneOf,
  resource,
  rules,
  scalar,
  scalars,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {clientConfig} from '../admission/webhook.ts';
import {clusterMetadata} from '../shared/metadata.ts';

/** The API refuses these in place, and a replacement would delete every object of the kind. */
const fixed = (path: string): ImmutableWhen => ({
  test: () => ({
    summary: `${path} cannot change`,
    detail:
      'Only a new definition can, and deleting this one deletes every object of its kind. If that is meant, remove the resource and apply, and then add it again.',
  }),
});

const names = shape<k8s.V1CustomResourceDefinitionNames>({
  kind: string('The kind, such as `Queue`.').required().immutable(fixed('spec.names.kind')),
  plural: string('The name in paths, such as `queues`.', rules.dnsLabel)
    .required()
    .immutable(fixed('spec.names.plural')),
  singular: string('The name of one. Unset, the kind in lower case.', rules.dnsLabel).serverDefault(),
  listKind: string('The kind of a list of them.').serverDefault(),
  shortNames: list('Abbreviations for kubectl.'),
  categories: list('Groups, such as `all`, under which kubectl lists them.'),
});

const jsonPath = string('The field, such as `.spec.size`.').required();

const column = shape<k8s.V1CustomResourceColumnDefinition>({
  name: string('The heading.').required(),
  jsonPath,
  type: oneOf('The type of the value.', 'string', 'integer', 'number', 'boolean', 'date').required(),
  format: string('Its OpenAPI format.'),
  description: string('What it means.'),
  priority: int('Above 0, it is shown in wide output only.', rules.nonNegative),
});

const scale = shape<k8s.V1CustomResourceSubresourceScale>({
  specReplicasPath: string('The field with the wanted count.').required(),
  statusReplicasPath: string('The field with the actual count.').required(),
  labelSelectorPath: string("The field with the pods' selector."),
});

const subresources = shape<Omit<k8s.V1CustomResourceSubresources, 'status'>>(
  {scale: block('Lets kubectl and autoscalers scale the objects.', scale)},
  {extra: {status: block('An empty block gives `status` an endpoint of its own.', looseShape({}))}},
);

const validation = shape<k8s.V1CustomResourceValidation>({
  openAPIV3Schema: scalar<'object'>('The schema, as JSON from `jsonencode()`.', scalars.embeddedJson)
    .named('open_api_v3_schema')
    .required(),
});

const version = shape<k8s.V1CustomResourceDefinitionVersion>({
  name: string('The version, such as `v1`.', rules.dnsLabel).required(),
  served: bool('Whether the API offers it.').required(),
  storage: bool('Whether objects are stored in it. True for exactly one version.').required(),
  schema: block('What objects of this version may hold.', validation).required(),
  subresources: block('Further endpoints.', subresources).emptyIsAbsent(),
  additionalPrinterColumns: blocks('Columns for `kubectl get`.', column, 'name'),
  selectableFields: blocks(
    'Fields that a field selector may name.',
    shape<k8s.V1SelectableField>({jsonPath}),
    'jsonPath',
  ).bowlineOnly(),
  deprecated: bool('Warns those who use it.'),
  deprecationWarning: string('The text of that warning.'),
});

const conversionWebhook = shape<k8s.V1WebhookConversion>({
  clientConfig,
  conversionReviewVersions: list('The versions of the review that it understands, such as `v1`.').required(),
});

const conversion = shape<k8s.V1CustomResourceConversion>({
  strategy: oneOf('Whether only apiVersion changes, or a webhook converts.', 'None', 'Webhook').default('None'),
  webhook: block('That webhook.', conversionWebhook).onlyWhen('strategy', 'Webhook'),
});

const spec = shape<k8s.V1CustomResourceDefinitionSpec>({
  group: string('The API group.', rules.dnsSubdomain).required().immutable(fixed('spec.group')),
  names: block('What the kind is called.', names).required(),
  scope: oneOf('Whether its objects are in a namespace.', 'Namespaced', 'Cluster')
    .required()
    .immutable(fixed('spec.scope')),
  versions: blocks('Its versions.', version, 'name').named('version').required(),
  conversion: block('How objects are converted between versions.', conversion).legacyComputed(),
  preserveUnknownFields: bool('Only for definitions from the beta API: keeps fields that the schema lacks.'),
});

export default resource<k8s.V1CustomResourceDefinition>({
  doc: 'A CustomResourceDefinition: adds a kind to the API. Its name is PLURAL.GROUP. Deleting it deletes every object of the kind.',
  api: clusterWide('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'customresourcedefinitions'),
  fields: {metadata: clusterMetadata(), spec: block('The kind and its versions.', spec).required()},
  timeouts: {create: 5, update: 5, delete: 10},
  wait: {on: ['create', 'update']},
});
