import type * as k8s from '@kubernetes/client-node';
import {
  amend,
  block,
  blocks,
  clusterWide,
  isNested,
  list,
  looseShape,
  mapFields,
  oneOf,
  resource,
  shape,
  string,
  within,
  wrapper,
  type Field,
} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {labelSelectorShape} from '../shared/selectors.ts';
import {matchResources} from './match-resources.ts';
import {paramKind, variable} from './policy-inputs.ts';
import {ADMISSION, failurePolicy, matchCondition} from './webhook.ts';

/** The incumbent writes this one kind with `=` throughout, and its selector values as lists. */
function asAttribute<F extends Field>(field: F): F {
  const {traits} = field;
  if (!isNested(traits)) return field;
  const nesting = traits.kind === 'block' ? 'single' : 'list';
  return field.with({attribute: true, nesting, shape: mapFields(traits.shape, asAttribute)}) as F;
}

const selector = amend(labelSelectorShape, {
  matchExpressions: within({values: list('What `In` and `NotIn` compare with.')}),
});

const constraints = amend(matchResources, {
  namespaceSelector: (field) => field.with({shape: selector}),
  objectSelector: (field) => field.with({shape: looseShape({labelSelector: wrapper('The selector.', selector)})}),
});

const validation = shape<k8s.V1Validation>({
  expression: string('A CEL expression that must be true.').required(),
  message: string('What a refused request is told.'),
  messageExpression: string('A CEL expression that gives that message.'),
  reason: oneOf(
    'The reason, and with it the status, of the refusal.',
    'Invalid',
    'Forbidden',
    'Unauthorized',
    'RequestEntityTooLarge',
  ),
});

const auditAnnotation = shape<k8s.V1AuditAnnotation>({
  key: string("The annotation's key.").required(),
  valueExpression: string('A CEL expression that gives its value.').required(),
});

const spec = shape<k8s.V1ValidatingAdmissionPolicySpec>({
  matchConstraints: block('The requests that the policy can judge.', constraints).required(),
  matchConditions: blocks('Further tests that must all hold.', matchCondition, 'name'),
  paramKind: block('The kind of object from which a binding gives it parameters.', paramKind),
  variables: blocks('Values for the other expressions to use.', variable, 'name'),
  validations: blocks('What a request must satisfy.', validation, 'expression'),
  auditAnnotations: blocks("Notes for the request's audit event.", auditAnnotation, 'key'),
  failurePolicy: failurePolicy.default('Fail'),
});

const NO_NAMESPACE = 'A policy has no namespace.';
const settable = (field: Field) => field.with({settable: true});

const metadata = within({
  namespace: string(NO_NAMESPACE).local().deprecated(NO_NAMESPACE),
  generation: settable,
  resourceVersion: settable,
  uid: settable,
})(clusterMetadata()).with({required: false});

export default resource<k8s.V1ValidatingAdmissionPolicy>({
  doc: 'A ValidatingAdmissionPolicy: CEL rules for API requests. It takes effect through a binding.',
  api: clusterWide(ADMISSION, 'ValidatingAdmissionPolicy', 'validatingadmissionpolicies'),
  fields: {metadata: asAttribute(metadata), spec: asAttribute(block('The rules.', spec).required())},
  timeouts: {read: 20},
});
