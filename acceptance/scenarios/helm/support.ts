// Charts, and the real helm beside a scenario.
import {arrayOf, dig, type Json} from '../../../provider/support/json.ts';
import {resolveProvider, resolveTool} from '../../../test-cluster/tools/index.ts';
import {run} from '../../../test-cluster/tools/run.ts';
import {mirrorSettings} from '../../../test-cluster/tools/terraform.ts';
import {writeChart} from '../../harness/chart.ts';
import {mirror} from '../../harness/environment.ts';
import type {Scenario} from '../../harness/index.ts';

export {writeChart};

export const ADDRESS = 'kubernetes_helm_release.shop';
export const HELM_VERSIONS = ['3', '4'] as const;

/** Writes the chart, has the provider render with this major version of helm, and gives the way to run that by hand. */
export async function setUp(s: Scenario, files: Record<string, string>, version = '4') {
  const path = await resolveTool('helm', {version});
  writeChart(s.tf.path('chart'), files);
  Object.assign(s.tf.env, {
    BOWLINE_CACHE_DIR: s.tf.path('cache'),
    ...Object.fromEntries(['CACHE', 'CONFIG', 'DATA'].map((name) => [`HELM_${name}_HOME`, s.tf.path('helm')])),
  });
  s.tf.provider(`config_path = ${JSON.stringify(s.tf.kubeconfig)}\nhelm_path = ${JSON.stringify(path)}`);
  async function helm(...args: string[]): Promise<string> {
    const env = {...s.tf.env, KUBECONFIG: s.tf.kubeconfig, KUBECACHEDIR: s.tf.path('helm')};
    const {code, stdout, stderr} = await run(path, ['--namespace', s.ns, ...args], {cwd: s.tf.directory, env});
    if (code) throw new Error(`helm ${args.join(' ')} failed: ${stderr}`);
    return stdout;
  }
  return {helm, path};
}

export async function withHashicorpHelm(s: Scenario, version = '3.1.2'): Promise<void> {
  s.tf.write('cli.tfrc', mirrorSettings(mirror, await resolveProvider('helm', version)));
  const connection = `${version.startsWith('2.') ? '' : '='} { config_path = ${JSON.stringify(s.tf.kubeconfig)} }`;
  s.tf.write('helm.tf', `provider "helm" {\nkubernetes ${connection}\n}`);
}

export const release = (s: Scenario, more = '', type = 'kubernetes_helm_release'): string =>
  `resource "${type}" "shop" {\nname = "shop"\nnamespace = "${s.ns}"\n${/^chart =/m.test(more) ? '' : 'chart = "./chart"'}\n${more}\n}\n`;

export const values = (json: Json): string => `values = [${JSON.stringify(JSON.stringify(json))}]`;

/** The status of each revision, oldest first. */
export async function statuses(s: Scenario): Promise<string[]> {
  const labels = (await s.kube.list('Secret', 'owner=helm')).map(({metadata}) => metadata.labels ?? {});
  return labels.sort((a, b) => Number(a.version) - Number(b.version)).map(({status = ''}) => status);
}

export const containerOf = async (s: Scenario) =>
  dig(await s.kube.get('Deployment', 'web'), 'spec', 'template', 'spec', 'containers', 0);

export const variablesOf = async (s: Scenario) =>
  arrayOf(dig(await containerOf(s), 'env')).map((item) => dig(item, 'name'));

export async function identityOf(s: Scenario, kind: string, name: string): Promise<string> {
  const {uid, generation} = (await s.kube.get(kind, name)).metadata;
  return `${uid} ${generation}`;
}

export const configMap = (name: string, data = '{}', annotations = '{}'): string =>
  `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  annotations: ${annotations}\ndata: ${data}\n`;

export const hookJob = (name: string, events: string, image: string, more = ''): string =>
  job(name, image, `{helm.sh/hook: "${events}", ${more}}`);

export const job = (name: string, image: string, annotations = '{}'): string => `---
apiVersion: batch/v1
kind: Job
metadata:
  name: ${name}
  annotations: ${annotations}
spec:
  backoffLimit: 0
  template:
    spec: {restartPolicy: Never, containers: [{name: job, image: "${image}"}]}
`;

export const definition = (group: string, field = 'size'): string => `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.${group}}
spec:
  group: ${group}
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {${field}: {type: integer}}}}}}
`;

export const WEB = {
  'values.yaml': 'image: example/web:1\ndebug: true\nextra: false\n',
  'templates/NOTES.txt': 'Runs {{ .Values.image }}.',
  'templates/web.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: {{ .Values.image }}
          env:
            - {name: MODE, value: {{ .Values.mode | default "slow" | quote }}}
            {{- if .Values.debug }}
            - {name: DEBUG, value: "1"}
            {{- end }}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
{{- if .Values.extra }}
${configMap('extra')}
{{- end }}
`,
};
