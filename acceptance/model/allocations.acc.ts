// The successor of a Service with fixed addresses and node ports, which takes a server that nobody else allocates from.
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

test("the old object's health check port hides no refusal of its successor", async (t) => {
  const {server, stop} = await startServer();
  t.teardown(stop);
  const terraform = await Terraform.start('kubernetes_service_v1', server.connection);
  const spec = {
    type: 'LoadBalancer',
    external_traffic_policy: 'Local',
    health_check_node_port: 30003,
    port: [{port: 80}],
  };
  const at = (cluster_ip) =>
    blockFromJson(
      {metadata: [metadata], spec: [{...spec, cluster_ip}], wait_for_load_balancer: false},
      terraform.block,
    );
  const first = at('127.96.0.11');
  const {stored} = await terraform.apply(null, await terraform.plan(null, first), first);
  t.is((await terraform.plan(stored, at('127.96.0.12'))).action, 'replace');
  t.regex((await terraform.plan(stored, at('None'))).error, /would refuse the replacement.*may not be set to 'None'/s);
});

test('a node port that the server refuses with a 500 fails the apply at once', async (t) => {
  const {server, stop} = await startServer();
  t.teardown(stop);
  const terraform = await Terraform.start('kubernetes_service_v1', server.connection);
  const ports = (second) => [
    {name: 'a', port: 80, node_port: 30001},
    {name: 'b', port: 81, node_port: second},
  ];
  const having = (spec) =>
    blockFromJson(
      {metadata: [metadata], spec: [{type: 'LoadBalancer', ...spec}], wait_for_load_balancer: false},
      terraform.block,
    );
  const apply = async (stored, config) => terraform.apply(stored, await terraform.plan(stored, config), config);
  const {stored} = await apply(null, having({port: ports(30002)}));
  t.regex((await apply(stored, having({port: ports(30001)}))).error, /^Cannot update.*duplicate nodePort/s);
  const checked = having({port: ports(30002), external_traffic_policy: 'Local', health_check_node_port: 40000});
  t.regex((await apply(stored, checked)).error, /^Cannot update.*not in the valid range/s);
});
