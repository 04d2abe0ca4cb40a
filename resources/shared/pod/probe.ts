import type {
  V1ExecAction,
  V1GRPCAction,
  V1HTTPGetAction,
  V1HTTPHeader,
  V1Lifecycle,
  V1LifecycleHandler,
  V1Probe,
  V1SleepAction,
  V1TCPSocketAction,
} from '@kubernetes/client-node';
import {block, blocks, int, intOrString, list, oneOf, rules, shape, string} from '../../../provider/schema/index.ts';

const port = intOrString("The container's port, by number or name.", rules.portNumberOrName);
const host = string("The host to connect to instead of the pod's address.");

const exec = block(
  'Runs a command in the container.',
  shape<V1ExecAction>({command: list('The program and its arguments. No shell is involved.')}),
);

const header = shape<V1HTTPHeader>({name: string("The header's name."), value: string('Its value.')});

const httpGet = block(
  'Sends an HTTP GET.',
  shape<V1HTTPGetAction>({
    host,
    port,
    path: string('The path to ask for.').equalsUnset('/'),
    scheme: oneOf('Whether to use TLS.', 'HTTP', 'HTTPS').default('HTTP'),
    httpHeaders: blocks('Headers to send.', header, 'name').named('http_header'),
  }),
);

const tcpSocket = block(
  'Opens a TCP connection.',
  shape<V1TCPSocketAction>({host: host.bowlineOnly(), port: port.required()}),
).unbounded();

const grpc = shape<V1GRPCAction>({
  port: int("The container's port.", rules.portNumber).required(),
  service: string('The service to name in the health check.'),
});

export const probe = shape<V1Probe>(
  {
    exec,
    httpGet,
    tcpSocket,
    grpc: block('Calls the gRPC health service.', grpc).unbounded(),
    initialDelaySeconds: int('Seconds from the start of the container to the first try.', rules.nonNegative),
    periodSeconds: int('Seconds between tries.', rules.positive).default(10),
    timeoutSeconds: int('Seconds after which a try has failed.', rules.positive).default(1),
    successThreshold: int('Successes in a row that end a failure.', rules.positive).default(1),
    failureThreshold: int('Failures in a row that count as one.', rules.positive).default(3),
    terminationGracePeriodSeconds: int(
      "Replaces the pod's grace period when this probe kills the container.",
      rules.positive,
    ).bowlineOnly(),
  },
  {union: ['exec', 'httpGet', 'tcpSocket', 'grpc']},
);

const sleep = shape<V1SleepAction>({seconds: int('For how long.', rules.nonNegative).required().sendsZero()});

const handler = shape<V1LifecycleHandler>(
  {exec, httpGet, tcpSocket, sleep: block('Only waits.', sleep).bowlineOnly()},
  {union: ['exec', 'httpGet', 'tcpSocket', 'sleep']},
);

export const lifecycle = shape<V1Lifecycle>({
  postStart: block('Runs right after the container is created.', handler).unbounded(),
  preStop: block('Runs before the container is told to stop.', handler).unbounded(),
  stopSignal: string('The signal that stops the container, such as `SIGINT`.').bowlineOnly(),
});
