// What the expressions of validating and mutating policies can use beside the request.
import type * as k8s from '@kubernetes/client-node';
import {oneOf, shape, string} from '../../provider/schema/index.ts';
import {labelSelector} from '../shared/selectors.ts';

export const variable = shape<k8s.V1Variable>({
  name: string('Its name under `variables`.'),
  expression: string('A CEL expression that gives its value.'),
});

export const paramKind = shape<k8s.V1ParamKind>({
  apiVersion: string('Its API version.').required(),
  kind: string('Its kind.').required(),
});

export const paramRef = shape<k8s.V1ParamRef>(
  {
    name: string('One object, by name.'),
    selector: labelSelector('Any number of objects, by label.'),
    namespace: string("Their namespace. Unset, the request's."),
    parameterNotFoundAction: oneOf('What happens to a request when there is none.', 'Allow', 'Deny').required(),
  },
  {union: ['name', 'selector']},
);
