import type {V1Pod, V1Service} from '@kubernetes/client-node';
import type {ControlPlane} from './control-plane/index.ts';
import {waitFor} from './wait.ts';

/** Proves the controllers, the scheduler, the nodes and admission by using each once. Leaves nothing behind. */
export async function runCanary({api, assertRunning}: ControlPlane): Promise<void> {
  const until = (what: string, probe: () => Promise<unknown>) =>
    waitFor(what, () => {
      assertRunning();
      return probe();
    });
  const namespace = '/api/v1/namespaces/default';
  const metadata = {name: 'canary'};

  await until('the default service account', () => api.find(`${namespace}/serviceaccounts/default`));
  await until('the admission webhook', async () => {
    const service: V1Service = {metadata, spec: {ports: [{port: 80}]}};
    return (await api.create(`${namespace}/services?dryRun=All`, service)).metadata?.annotations;
  });
  await api.create(`${namespace}/pods`, {metadata, spec: {containers: [{name: 'canary', image: 'canary'}]}});
  const pod = `${namespace}/pods/${metadata.name}`;
  await until('the canary pod', async () => (await api.get<V1Pod>(pod)).status?.phase === 'Running');
  await api.call('DELETE', pod, {gracePeriodSeconds: 0});
  await api.call('DELETE', `${namespace}/events?fieldSelector=involvedObject.name=${metadata.name}`);
}
