import {scenario} from '../harness/index.ts';

const service = (s, spec, ports = {web: 80}) => `
  resource "kubernetes_service_v1" "web" {
    ${s.meta('web')}
    spec {
      ${spec}
      ${Object.entries(ports)
        .map(([name, port]) => `port {\nname = "${name}"\nport = ${port}\nnode_port = 0\n}`)
        .join('\n')}
    }
  }`;

const live = (s) => s.kube.get('Service', 'web');

scenario('removing a port leaves its neighbour as it was', async (s) => {
  await s.apply(service(s, 'type = "NodePort"', {admin: 7001, web: 7002}));
  const [, kept] = (await live(s)).spec.ports;
  await s.apply(service(s, 'type = "NodePort"', {web: 7002}));
  s.t.deepEqual((await live(s)).spec.ports, [kept]);
});

scenario('a Service goes through every type in place, and is replaced only to become headless', async (s) => {
  await s.apply(service(s, 'session_affinity = "ClientIP"'));
  const {metadata, spec} = await live(s);
  for (const step of [
    'type = "LoadBalancer"\nexternal_traffic_policy = "Local"',
    'type = "LoadBalancer"',
    'type = "NodePort"',
    '',
  ]) {
    await s.apply(service(s, step));
    s.t.is((await live(s)).spec.clusterIP, spec.clusterIP);
  }
  await s.apply(service(s, 'type = "ExternalName"\nexternal_name = "example.com"'));
  await s.apply(service(s, ''));
  s.t.is((await live(s)).metadata.uid, metadata.uid);
  s.t.deepEqual((await s.apply(service(s, 'cluster_ip = "None"'))).actions, {'kubernetes_service_v1.web': 'replace'});
});

scenario('a block that its sibling ruled out is filled by the server once it applies', async (s) => {
  const affinity = (mode) => service(s, `session_affinity = "${mode}"\nsession_affinity_config {\nclient_ip {}\n}`);
  const output = `
    output "timeout" {
      value = one(kubernetes_service_v1.web.spec[0].session_affinity_config[*].client_ip[0].timeout_seconds)
    }`;
  await s.apply(affinity('None'));
  await s.apply(affinity('ClientIP') + output);
  s.t.deepEqual(s.tf.outputs(), {timeout: 10800});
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
