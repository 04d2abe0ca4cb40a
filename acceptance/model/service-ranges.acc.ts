// A second ServiceCIDR changes how every Service gets its address, so this has a server of its own.
import test from 'ava';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import {waitFor} from '../../test-cluster/wait.ts';
import {startServer} from './control-plane.ts';
import {Terraform} from './terraform.ts';

const RANGES = {apiVersion: 'networking.k8s.io/v1', kind: 'ServiceCIDR', plural: 'servicecidrs', namespaced: false};
const SERVICES = {apiVersion: 'v1', kind: 'Service', plural: 'services', namespaced: true};
const metadata = {name: 'web', namespace: 'shop'};

test('among several ranges, a Service moves to an address of any, and to no other', async (t) => {
  const {server, stop} = await startServer();
  t.teardown(stop);
  if (await server.serves(RANGES)) {
    for (const n of [1, 2, 3, 4, 5, 6, 7]) {
      const range = {metadata: {name: `extra-${n}`}, spec: {cidrs: [`127.97.${n}.0/24`]}};
      await server.api.create('/apis/networking.k8s.io/v1/servicecidrs', range);
    }
    const trial = {metadata, spec: {clusterIP: '127.96.0.12', ports: [{port: 80}]}};
    await waitFor(
      'a dry run that looks in another range',
      async () => (await server.tryCreate(SERVICES, trial)).refusal,
    );
  }

  const terraform = await Terraform.start('kubernetes_service_v1', server.connection);
  const at = (cluster_ip) =>
    blockFromJson({metadata: [metadata], spec: [{cluster_ip, port: [{port: 80}]}]}, terraform.block);
  const first = at('127.96.0.11');
  const {stored} = await terraform.apply(null, await terraform.plan(null, first), first);
  for (let plans = 0; plans < 10; plans++) t.is((await terraform.plan(stored, at('127.96.0.12'))).action, 'replace');
  t.regex((await terraform.plan(stored, at('127.98.0.12'))).error, /not in the valid range/);
});
