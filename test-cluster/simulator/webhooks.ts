import https from 'node:https';
import {json} from 'node:stream/consumers';
import type {V1MutatingWebhook, V1RuleWithOperations} from '@kubernetes/client-node';
import type {ControlPlane} from '../control-plane/index.ts';
import {closeServer, listenOnLoopback, loopback} from '../network.ts';
import type {Teardown} from '../teardown.ts';
import {annotate, reviewFor, type AdmissionRequest, type Verdict} from './admission.ts';
import {admitToAutopilot} from './autopilot/index.ts';
import {negAnnotation} from './endpoint-groups.ts';

const autopilotLabel = 'bowline.test/autopilot';

/** GKE opts every new Service into container-native load balancing. */
const admitService = ({object}: AdmissionRequest): Verdict => ({
  patch: object.metadata?.annotations?.[negAnnotation] ? [] : [annotate(object, {[negAnnotation]: '{"ingress":true}'})],
});

const rule = (operations: string[], group: string, resources: string[]): V1RuleWithOperations => ({
  operations,
  apiGroups: [group],
  apiVersions: ['v1'],
  resources,
});

// The pod specs of pods and Jobs cannot change, so updates of those are left alone.
const workloadRules = [
  rule(['CREATE'], '', ['pods']),
  rule(['CREATE'], 'batch', ['jobs']),
  rule(['CREATE', 'UPDATE'], '', ['replicationcontrollers']),
  rule(['CREATE', 'UPDATE'], 'batch', ['cronjobs']),
  rule(['CREATE', 'UPDATE'], 'apps', ['deployments', 'replicasets', 'statefulsets', 'daemonsets']),
];

/** Serves GKE's mutating admission on loopback and registers it. */
export async function runWebhooks(
  {api, serving, connection}: ControlPlane,
  autopilotEverywhere: boolean,
  teardown: Teardown,
) {
  const server = https.createServer(serving, (incoming, outgoing) => {
    json(incoming)
      .then((body) => {
        const {request} = body as {request: AdmissionRequest};
        const verdict = request.kind.kind === 'Service' ? admitService(request) : admitToAutopilot(request);
        outgoing.setHeader('content-type', 'application/json').end(JSON.stringify(reviewFor(request, verdict)));
      })
      .catch((error: unknown) => outgoing.writeHead(500).end(String(error)));
  });
  // Closing an idle connection just as the API server reuses it would fail someone's request.
  server.keepAliveTimeout = 0;
  const port = await listenOnLoopback(server);
  teardown.add(() => closeServer(server));

  const common = {
    clientConfig: {url: `https://${loopback}:${port}/`, caBundle: Buffer.from(connection.ca).toString('base64')},
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    timeoutSeconds: 30,
  };
  const webhooks: V1MutatingWebhook[] = [
    {...common, name: 'neg.bowline.test', rules: [rule(['CREATE'], '', ['services'])]},
    {
      ...common,
      name: 'autopilot.bowline.test',
      rules: workloadRules,
      namespaceSelector: autopilotEverywhere ? {} : {matchLabels: {[autopilotLabel]: 'true'}},
    },
  ];
  const configurations = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';
  await api.create(configurations, {metadata: {name: 'gke.bowline.test'}, webhooks});
}
