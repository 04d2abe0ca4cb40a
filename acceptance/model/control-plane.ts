// An API server for the model alone. No controller runs, so nothing but a step ever writes to an object.
import {resolveBinaries, startControlPlane} from '../../test-cluster/control-plane/index.ts';
import {scratchDirectory} from '../../test-cluster/control-plane/processes.ts';
import {Teardown} from '../../test-cluster/teardown.ts';
import {waitFor} from '../../test-cluster/wait.ts';
import {Server} from './server.ts';

/** The objects that examples and drawn values refer to. */
async function addFixtures({api}: Server): Promise<void> {
  const named = (name: string, rest = {}) => ({metadata: {name}, ...rest});
  for (const namespace of ['shop', 'shop-2', 'limited', 'limited-2']) {
    await api.create('/api/v1/namespaces', named(namespace));
    for (const name of ['default', 'probe', 'other'])
      await api.create(`/api/v1/namespaces/${namespace}/serviceaccounts`, named(name));
  }
  const expandable = {provisioner: 'example.com/disk', allowVolumeExpansion: true};
  for (const name of ['standard', 'probe', 'other']) {
    await api.create('/apis/storage.k8s.io/v1/storageclasses', named(name, expandable));
    await api.create('/apis/scheduling.k8s.io/v1/priorityclasses', named(name, {value: name.length}));
    await api.create('/apis/node.k8s.io/v1/runtimeclasses', named(name, {handler: name}));
  }
  // Admission reads these from caches.
  const spec = {containers: [{name: 'main', image: 'main'}], priorityClassName: 'other', runtimeClassName: 'other'};
  await waitFor('the fixtures', () =>
    api.create('/api/v1/namespaces/shop/pods?dryRun=All', named('trial', {spec})).catch(() => undefined),
  );
}

export async function startServer(
  apiServer: Record<string, string> = {},
): Promise<{server: Server; stop(): Promise<void>}> {
  const teardown = new Teardown();
  try {
    const scratch = scratchDirectory();
    teardown.add(scratch.remove);
    // `true` is the program that ends at once.
    const binaries = {...(await resolveBinaries()), 'kube-controller-manager': 'true', 'kube-scheduler': 'true'};
    const {api, connection} = await startControlPlane(
      binaries,
      {scratch: scratch.path, logs: scratch.path, apiServer},
      teardown,
    );
    const server = new Server(api, connection);
    await addFixtures(server);
    return {server, stop: () => teardown.run()};
  } catch (error) {
    await teardown.run();
    throw error;
  }
}
