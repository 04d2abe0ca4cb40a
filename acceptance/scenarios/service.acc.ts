import {scenario} from '../harness/index.ts';

const service = (s, name, spec, ports = {web: 80}) => `
  resource "kubernetes_service_v1" "${name}" {
    ${s.meta(name)}
    spec {
      ${spec}
      ${Object.entries(ports)
        .map(([name, port]) => `port {\nname = "${name}"\nport = ${port}\nnode_port = 0\n}`)
        .join('\n')}
    }
  }\n`;

const NODE_PORT = 'type = "NodePort"';
const BALANCER = 'type = "LoadBalancer"';
const LOCAL = `${BALANCER}\nexternal_traffic_policy = "Local"`;
const EXTERNAL = 'type = "ExternalName"\nexternal_name = "example.com"';
const affinity = (mode) => `session_affinity = "${mode}"\nsession_affinity_config {\nclient_ip {}\n}`;

/** A spec, the next one, and what the Service keeps through that edit. */
const EDITS = {
  exposed: ['session_affinity = "ClientIP"', LOCAL, 'address'],
  spread: [LOCAL, BALANCER, 'address'],
  unbalanced: [BALANCER, NODE_PORT, 'address'],
  hidden: [NODE_PORT, '', 'address'],
  external: ['', EXTERNAL, 'object'],
  internal: [EXTERNAL, '', 'object'],
  headless: ['', 'cluster_ip = "None"', 'nothing'],
  sticky: [affinity('None'), affinity('ClientIP'), 'address'],
};

scenario('a Service takes every type in place, and is replaced only to become headless', async (s) => {
  const rows = Object.entries(EDITS);
  const config = (step, ports) =>
    rows.map(([name, row]) => service(s, name, row[step])).join('') + service(s, 'ports', NODE_PORT, ports);
  const live = async () => Object.fromEntries((await s.kube.list('Service')).map((it) => [it.metadata.name, it]));
  await s.apply(config(0, {admin: 7001, web: 7002}));
  const before = await live();
  const {actions} = await s.apply(`${config(1, {web: 7002})}
    output "timeout" {
      value = one(kubernetes_service_v1.sticky.spec[0].session_affinity_config[*].client_ip[0].timeout_seconds)
    }`);
  const after = await live();

  s.t.is(actions['kubernetes_service_v1.headless'], 'replace');
  for (const [name, [, , expected]] of rows) {
    const [was, is] = [before[name], after[name]];
    const kept = was.spec.clusterIP === is.spec.clusterIP ? 'address' : 'object';
    s.t.is(was.metadata.uid === is.metadata.uid ? kept : 'nothing', expected, name);
  }
  s.t.deepEqual(after.ports.spec.ports, before.ports.spec.ports.slice(1), "a removed port's neighbour stays as it was");
  s.t.deepEqual(s.tf.outputs(), {timeout: 10800}, 'the server fills a block once its sibling allows it');
});

scenario('the old Ingress type is sent as v1, and moves to its twin', async (s) => {
  const ingress = (type, backend) => `
    resource "${type}" "web" {
      wait_for_load_balancer = true
      ${s.meta('web')}
      spec {
        rule {
          http {
            path {
              path = "/*"
              backend {
                ${backend}
              }
            }
          }
        }
      }
    }`;
  await s.apply(ingress('kubernetes_ingress', 'service_name = "web"\nservice_port = 80'));
  await s.apply(ingress('kubernetes_ingress', 'service_name = "web"\nservice_port = "http"'));
  s.t.deepEqual((await s.kube.get('Ingress', 'web')).spec.rules[0].http.paths[0].backend, {
    service: {name: 'web', port: {name: 'http'}},
  });
  const moved = '\nmoved {\nfrom = kubernetes_ingress.web\nto = kubernetes_ingress_v1.web\n}';
  const {actions} = await s.apply(
    ingress('kubernetes_ingress_v1', 'service {\nname = "web"\nport {\nname = "http"\n}\n}') + moved,
  );
  s.t.deepEqual(actions, {'kubernetes_ingress_v1.web': 'move'});
});
