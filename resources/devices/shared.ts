import type * as k8s from '@kubernetes/client-node';
import {
  block,
  blocks,
  bool,
  int,
  intAsString,
  list,
  oneOf,
  quantities,
  rules,
  scalar,
  scalars,
  shape,
  string,
  type Field,
} from '../../provider/schema/index.ts';

export const DEVICES = 'resource.k8s.io/v1';

const cel = shape<k8s.V1CELDeviceSelector>({
  expression: string('A CEL expression over `device` that must be true.').required(),
});

export const deviceSelectors = blocks(
  'Tests that a device must all pass.',
  shape<k8s.V1DeviceSelector>({cel: block('A test in CEL.', cel).required()}),
)
  .named('selector')
  .atomic();

export const opaque = block(
  'Settings that only the driver understands.',
  shape<Omit<k8s.V1OpaqueDeviceConfiguration, 'parameters'>>(
    {driver: string("The driver's name.").required()},
    {extra: {parameters: scalar('The settings, as JSON from `jsonencode()`.', scalars.embeddedJson).required()}},
  ),
).required();

const toleration = shape<k8s.V1DeviceToleration>({
  key: string("The taint's key; unset for all."),
  operator: oneOf('Whether its value must match too.', 'Equal', 'Exists').default('Equal').equalsUnset('Equal'),
  value: string("The taint's value."),
  effect: oneOf('What the taint does.', 'NoSchedule', 'NoExecute'),
  tolerationSeconds: intAsString('For how long a `NoExecute` taint is borne; unset for ever.'),
});

const capacity = shape<k8s.V1CapacityRequirements>({
  requests: quantities("How much of each of the device's capacities is needed."),
});

const wish = {
  deviceClassName: string('The DeviceClass to pick from.').required(),
  selectors: deviceSelectors,
  allocationMode: oneOf('Whether a number of devices is wanted, or all that match.', 'ExactCount', 'All').serverDefault(
    'ExactCount',
  ),
  count: int('That number.', rules.positive).serverDefault(({allocationMode}) =>
    allocationMode === 'All' ? undefined : 1,
  ),
  capacity: block('A share of a device that several claims can use.', capacity).bowlineOnly(),
  tolerations: blocks('Taints of a device that do not rule it out.', toleration, 'key', 'effect')
    .named('toleration')
    .bowlineOnly(),
};

const name = (what: string): Field<'string'> => string(`What the ${what} is called.`, rules.dnsLabel).required();

const request = shape<k8s.V1DeviceRequest>(
  {
    name: name('request'),
    exactly: block(
      'The devices that are wanted.',
      shape<k8s.V1ExactDeviceRequest>({
        ...wish,
        adminAccess: bool('Reaches devices that are in use, for monitoring.').bowlineOnly(),
      }),
    ),
    firstAvailable: blocks(
      'Alternatives, of which the first that can be met is.',
      shape<k8s.V1DeviceSubRequest>({name: name('alternative'), ...wish}),
      'name',
    ).bowlineOnly(),
  },
  {union: ['exactly', 'firstAvailable']},
);

const requests = list('The requests that it applies to; unset for all.');

const constraint = shape<k8s.V1DeviceConstraint>({
  requests,
  matchAttribute: string('An attribute in which the devices must agree.'),
  distinctAttribute: string('An attribute in which they must all differ.').bowlineOnly(),
});

const devices = shape<k8s.V1DeviceClaim>({
  requests: blocks('What is asked for.', request, 'name').named('request'),
  constraints: blocks('What must hold across the devices.', constraint).named('constraint'),
  config: blocks('Settings for the devices.', shape<k8s.V1DeviceClaimConfiguration>({requests, opaque})),
});

export const deviceClaimSpec = block(
  'What the claim asks for.',
  shape<k8s.V1ResourceClaimSpec>({devices: block('The devices.', devices).emptyIsAbsent()}),
).required();
