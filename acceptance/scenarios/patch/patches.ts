import type {Json} from '../../../provider/support/json.ts';
import type {Scenario} from '../../harness/index.ts';

const VERSIONS: Record<string, string> = {Deployment: 'apps/v1', StatefulSet: 'apps/v1'};

/** `kind` may be given in full, as "example.com/v1/Queue". Text in `body` may hold `${…}`. */
export function patch(s: Scenario, name: string, kind: string, body: Json, more = '', target = 'shared'): string {
  const [, apiVersion = VERSIONS[kind] ?? 'v1', short] = /^(?:(.*)\/)?(\w+)$/.exec(kind) ?? [];
  return `resource "kubernetes_patch" "${name}" {
    api_version = "${apiVersion}"
    kind = "${short}"
    ${s.meta(target)}
    patch = ${JSON.stringify(body)}
    ${more}
  }\n`;
}

export const inPod = (spec: Json) => ({spec: {template: {spec}}});
