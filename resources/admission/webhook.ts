import type * as k8s from '@kubernetes/client-node';
import {
  block,
  blocks,
  choice,
  int,
  list,
  oneOf,
  rules,
  scalar,
  scalars,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {labelSelector} from '../shared/selectors.ts';

export const ADMISSION = 'admissionregistration.k8s.io/v1';

export const caBundle = scalar(
  'The authority that signed its certificate, as PEM. Left unset, it is for an injector to fill.',
  scalars.encodedText,
);

export const serviceReference = shape<k8s.AdmissionregistrationV1ServiceReference>({
  name: string("The Service's name.").required(),
  namespace: string('Its namespace.').required(),
  path: string('The path to call.'),
  port: int('Its port.', rules.portNumber).default(443),
});

export const clientConfig = block(
  'How the API server reaches the webhook.',
  shape<k8s.AdmissionregistrationV1WebhookClientConfig>(
    {service: block('A Service in the cluster.', serviceReference), url: string('An https address instead.'), caBundle},
    {union: ['service', 'url']},
  ),
).required();

export const requestRule = shape<k8s.V1RuleWithOperations>({
  operations: list('The operations.', choice('CREATE', 'UPDATE', 'DELETE', 'CONNECT', '*')).required(),
  apiGroups: list('The API groups, or "*".').required(),
  apiVersions: list('Their versions, or "*".').required(),
  resources: list('The resources, or "*".').required(),
  scope: oneOf('Limits it to resources with or without a namespace.', '*', 'Cluster', 'Namespaced').default('*'),
});

export const matchCondition = shape<k8s.V1MatchCondition>({
  name: string('Names the condition in logs.').required(),
  expression: string('A CEL expression that must be true.').required(),
});

export const failurePolicy = oneOf('What an error in the check does to the request.', 'Fail', 'Ignore');
export const matchPolicy = oneOf('Whether other versions of a listed resource match too.', 'Equivalent', 'Exact');
export const namespaceSelector = labelSelector("Limits it by the labels of the object's namespace.").emptyIsAbsent();
export const objectSelector = labelSelector("Limits it by the object's own labels.").emptyIsAbsent();

export const webhook = shape<k8s.V1ValidatingWebhook>({
  name: string('A qualified name, such as `check.example.com`.').required(),
  clientConfig,
  rules: blocks('The requests that are sent to it. Any one rule is enough.', requestRule).named('rule'),
  matchPolicy: matchPolicy.default('Equivalent'),
  namespaceSelector,
  objectSelector,
  matchConditions: blocks('Further tests that must all hold.', matchCondition, 'name').bowlineOnly(),
  failurePolicy: failurePolicy.default('Fail'),
  sideEffects: oneOf('Whether a call changes anything else.', 'None', 'NoneOnDryRun', 'Some', 'Unknown'),
  timeoutSeconds: int('How long a call may take.', rules.between(1, 30)).default(10),
  admissionReviewVersions: list('The versions of the review that it understands, such as `v1`.'),
});
