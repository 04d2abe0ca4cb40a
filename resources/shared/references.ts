import type {
  V1LocalObjectReference,
  V1ObjectReference,
  V1SecretReference,
  V1TypedLocalObjectReference,
} from '@kubernetes/client-node';
import {block, shape, string} from '../../provider/schema/index.ts';

export const localReference = shape<V1LocalObjectReference>({name: string('Its name, in the same namespace.')});

export const secretReference = (doc: string) =>
  block(
    doc,
    shape<V1SecretReference>({
      name: string("The Secret's name."),
      namespace: string("The Secret's namespace.").legacyComputed(),
    }),
  );

export const typedReference = shape<V1TypedLocalObjectReference>({
  apiGroup: string('Its API group; unset for the core group.'),
  kind: string('Its kind.').required(),
  name: string('Its name.').required(),
});

export const objectReference = shape<V1ObjectReference>({
  apiVersion: string('Its API version.').bowlineOnly(),
  kind: string('Its kind.').bowlineOnly(),
  name: string('Its name.').required(),
  namespace: string('Its namespace.'),
  uid: string('Its uid.'),
  resourceVersion: string('The version of it that is meant.'),
  fieldPath: string('A part of it, such as one container.'),
});
