import type {
  V1ResourceQuota,
  V1ResourceQuotaSpec,
  V1ScopedResourceSelectorRequirement,
  V1ScopeSelector,
} from '@kubernetes/client-node';
import {
  block,
  blocks,
  choice,
  namespaced,
  oneOf,
  quantities,
  resource,
  set,
  shape,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';

const SCOPES = [
  'Terminating',
  'NotTerminating',
  'BestEffort',
  'NotBestEffort',
  'PriorityClass',
  'CrossNamespacePodAffinity',
  'VolumeAttributesClass',
];

const requirement = shape<V1ScopedResourceSelectorRequirement>({
  scopeName: oneOf('The scope to test.', ...SCOPES).required(),
  operator: oneOf('How it is tested.', 'In', 'NotIn', 'Exists', 'DoesNotExist').required(),
  values: set('What `In` and `NotIn` compare with.'),
});

const scopeSelector = shape<V1ScopeSelector>({
  matchExpressions: blocks('Tests that must all hold.', requirement).named('match_expression'),
});

const hard = quantities('The most that the namespace may use, by resource or object count.');

const spec = shape<V1ResourceQuotaSpec>({
  hard,
  scopes: set('Counts only objects in all of these scopes.', choice(...SCOPES)).immutable(),
  scopeSelector: block('Counts only objects that pass these tests.', scopeSelector).atomic(),
});

export default resource<V1ResourceQuota>({
  doc: 'A ResourceQuota: a cap on what a namespace uses in all.',
  api: namespaced('v1', 'ResourceQuota', 'resourcequotas'),
  fields: {metadata: namespacedMetadata(), spec: block('The caps.', spec).emptyIsAbsent()},
  timeouts: {create: 1, update: 1},
  wait: {on: ['create', 'update']},
});
