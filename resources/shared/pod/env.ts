import type {
  V1ConfigMapEnvSource,
  V1ConfigMapKeySelector,
  V1EnvFromSource,
  V1EnvVar,
  V1EnvVarSource,
  V1FileKeySelector,
  V1ObjectFieldSelector,
  V1ResourceFieldSelector,
} from '@kubernetes/client-node';
import {block, bool, scalar, scalars, shape, string} from '../../../provider/schema/index.ts';

export const mayBeMissing = bool('Lets the pod start without it.').default(false).equalsUnset(false);

const keySelector = shape<V1ConfigMapKeySelector>({
  name: string('The name of the object.'),
  key: string('The key in its data.'),
  optional: mayBeMissing,
});

export const fieldSelector = shape<V1ObjectFieldSelector>({
  apiVersion: string('The API version in which the path is written.').default('v1'),
  fieldPath: string('A field of the pod, such as `metadata.name`.'),
});

/** The server writes an unset divisor as "0", which it treats as 1. */
const orOne = (json: unknown) => (json === '0' ? '1' : String(json));
const divisor = {
  ...scalars.amount,
  fromApi: orOne,
  canonical: (json: unknown) => scalars.amount.canonical?.(orOne(json)) ?? '',
};

export const resourceSelector = shape<V1ResourceFieldSelector>({
  containerName: string('The container whose resources are meant.'),
  resource: string('A request or limit, such as `limits.cpu`.').required(),
  divisor: scalar('The unit in which to give it.', divisor).default('1').equalsUnset('1'),
});

const fileKeySelector = shape<V1FileKeySelector>({
  volumeName: string('The volume that holds the file.').required(),
  path: string('The file, within the volume.').required(),
  key: string('The variable in the file.').required(),
  optional: mayBeMissing,
});

const envSource = shape<V1EnvVarSource>(
  {
    configMapKeyRef: block('A key of a ConfigMap.', keySelector),
    secretKeyRef: block('A key of a Secret.', keySelector),
    fieldRef: block('A field of the pod.', fieldSelector),
    resourceFieldRef: block("A container's request or limit.", resourceSelector),
    fileKeyRef: block('A variable in a file that an init container wrote.', fileKeySelector).bowlineOnly(),
  },
  {union: ['configMapKeyRef', 'secretKeyRef', 'fieldRef', 'resourceFieldRef', 'fileKeyRef']},
);

export const envVar = shape<V1EnvVar>(
  {
    name: string('The name of the variable.').required(),
    value: string('Its value, in which `$(NAME)` stands for an earlier variable.'),
    valueFrom: block('Where else its value comes from.', envSource),
  },
  {union: ['value', 'valueFrom']},
);

const wholeSource = shape<V1ConfigMapEnvSource>({
  name: string('The name of the object.').required(),
  optional: mayBeMissing,
});

export const envFrom = shape<V1EnvFromSource>(
  {
    configMapRef: block('A ConfigMap.', wholeSource),
    secretRef: block('A Secret.', wholeSource),
    prefix: string('Put before each key.'),
  },
  {union: ['configMapRef', 'secretRef']},
);
