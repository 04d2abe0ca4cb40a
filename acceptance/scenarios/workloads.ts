import type {Scenario} from '../harness/index.ts';

export interface Parts {
  /** Arguments of the resource itself. */
  top?: string;
  metadata?: string;
  spec?: string;
  /** Beside the template's labels. */
  podMetadata?: string;
  pod?: string;
  container?: string;
  image?: string;
  name?: string;
}

export const podTemplate = ({
  podMetadata = '',
  pod = '',
  container = '',
  image = 'app:1',
  name = 'web',
}: Parts): string => `
  template {
    metadata {
      labels = { app = "${name}" }
      ${podMetadata}
    }
    spec {
      ${pod}
      container {
        name  = "app"
        image = "${image}"
        ${container}
      }
    }
  }`;

/** A workload with one container, and whatever a test puts into its blocks. */
export function workload(s: Scenario, type: string, parts: Parts = {}): string {
  const {top = '', metadata = '', spec = '', name = 'web'} = parts;
  return `
    resource "kubernetes_${type}_v1" "${name}" {
      ${top}
      ${s.meta(name, metadata)}
      spec {
        ${spec}
        selector {
          match_labels = { app = "${name}" }
        }
        ${podTemplate(parts)}
      }
    }
`;
}

/** Does not wait, unless `top` is given. */
export const deployment = (s: Scenario, parts: Parts = {}): string =>
  workload(s, 'deployment', {top: 'wait_for_rollout = false', ...parts});

export const DEPLOYMENT = 'kubernetes_deployment_v1.web';

export const configMap = (s: Scenario, body = '', name = 'settings'): string =>
  `resource "kubernetes_config_map_v1" "${name}" {\n${s.meta(name)}\n${body}\n}\n`;
