import type {KubeObject} from '../../provider/kube/index.ts';

export const GROUP = 'bench.example.com';

const metadata = (prefix: string) => `metadata {\nname = "${prefix}-\${count.index}"\nnamespace = var.namespace\n}`;
const many = (type: string, count: number, body: string) =>
  `resource "kubernetes_${type}" "it" {\ncount = ${count}\n${body}\n}\n`;

export const configMaps = (count: number, value = '"live"') =>
  many('config_map_v1', count, `${metadata('settings')}\ndata = { mode = ${value}, owner = "bench" }`);

export const deployments = (count: number, waits = false) =>
  many(
    'deployment_v1',
    count,
    `wait_for_rollout = ${waits}
    ${metadata('web')}
    spec {
      replicas = ${waits ? 1 : 0}
      selector {
        match_labels = { app = "web-\${count.index}" }
      }
      template {
        metadata {
          labels = { app = "web-\${count.index}" }
        }
        spec {
          container {
            name  = "app"
            image = "${waits ? 'slow-2:1' : 'app:1'}"
            port {
              container_port = 8080
            }
            env {
              name  = "MODE"
              value = "live"
            }
            resources {
              requests = { cpu = "100m", memory = "128Mi" }
            }
          }
        }
      }
    }`,
  );

export const customResources = (count: number) =>
  many(
    'manifest',
    count,
    `manifest = {
      apiVersion = "${GROUP}/v1"
      kind       = "Widget0"
      metadata   = { name = "widget-\${count.index}", namespace = var.namespace }
      spec       = { size = 3, colour = "blue" }
    }`,
  );

const mixed =
  deployments(20) +
  configMaps(20) +
  many('secret_v1', 20, `${metadata('login')}\ndata = { password = "bench" }`) +
  many('service_account_v1', 20, metadata('robot')) +
  many('service_v1', 20, `${metadata('web')}\nspec {\nselector = { app = "web" }\nport {\nport = 80\n}\n}`) +
  customResources(40);

export const workloads: Record<string, {title: string; config: string}> = {
  one: {title: '1 Deployment', config: deployments(1)},
  custom: {title: '100 custom resources', config: customResources(100)},
  mixed: {title: '140 mixed', config: mixed},
  deployments: {title: '100 Deployments', config: deployments(100)},
  configmaps: {title: '500 ConfigMaps', config: configMaps(500)},
};

/** A definition of about 50 kB, as vendors ship them. */
export function largeDefinition(number: number): KubeObject {
  const properties = <T>(count: number, value: T) =>
    Object.fromEntries(Array.from({length: count}, (_, i) => [`field${i}`, value]));
  const leaf = {type: 'string', description: 'A setting that is described at some length. '.repeat(5)};
  const spec = {
    type: 'object',
    properties: {
      size: {type: 'integer'},
      colour: {type: 'string'},
      ...properties(19, {type: 'object', properties: properties(10, leaf)}),
    },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {name: `widget${number}s.${GROUP}`},
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: {kind: `Widget${number}`, plural: `widget${number}s`},
      versions: [
        {name: 'v1', served: true, storage: true, schema: {openAPIV3Schema: {type: 'object', properties: {spec}}}},
      ],
    },
  };
}
