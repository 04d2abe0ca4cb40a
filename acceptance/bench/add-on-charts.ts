// Generated charts in the shape of a platform's add-ons, and a repository on loopback that serves them.
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {create} from 'tar';
import {stringify} from 'yaml';
import {writeChart} from '../harness/chart.ts';

/** For each of fifteen charts: its CRDs, and its components of seven objects. That is 126 CRDs and 504 objects. */
const SHAPES = [
  [10, 14],
  [23, 3],
  [22, 5],
  [20, 2],
  [15, 1],
  [14, 2],
  [10, 2],
  [6, 4],
  [6, 3],
  [0, 8],
  [0, 3],
  [0, 2],
  [0, 2],
  [0, 2],
  [0, 1],
] as const;
export const CHARTS = SHAPES.length;
export const VERSIONS = ['1.0.0', '1.1.0'];
export const GROUP_SUFFIX = '.add-ons.example.com';

const WORDS = 'the a of is that which when each field value pod name must may be set for in to this'.split(' ');

/** Prose that compresses about as well as real descriptions do. */
function sentence(seed: string): string {
  const bytes = createHash('sha256').update(seed).digest();
  return [...bytes].map((byte, i) => (i % 8 ? WORDS[byte % WORDS.length] : `term${byte}`)).join(' ');
}

/** 67 kB as JSON. Most of a real schema is types that others have too, such as a pod's. */
function definition(group: string, number: number, labels: boolean): string {
  const fields = (count: number, make: (i: number) => object) =>
    Object.fromEntries(Array.from({length: count}, (_, i) => [`field${i}`, make(i)]));
  const section = (i: number) => ({
    type: 'object',
    properties: fields(18, (j) => ({
      type: 'string',
      description: sentence(`${i < 1 && group + number} ${i % 3} ${j}`),
    })),
  });
  const openAPIV3Schema = {type: 'object', properties: {spec: {type: 'object', properties: fields(20, section)}}};
  return stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {name: `things${number}.${group}`, ...(labels && {labels: {'helm.sh/chart': 'CHART'}})},
    spec: {
      group,
      scope: 'Namespaced',
      names: {kind: `Thing${number}`, plural: `things${number}`},
      versions: [{name: 'v1', served: true, storage: true, schema: {openAPIV3Schema}}],
    },
  }).replace('CHART', '{{ .Chart.Name }}-{{ .Chart.Version }}');
}

const components = (count: number) => `{{ range until ${count} }}{{ $name := printf "%s-%d" $.Release.Name . }}
{{- $meta := dict "name" $name "labels" (dict "helm.sh/chart" (print $.Chart.Name "-" $.Chart.Version)) | toJson }}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {{ $meta }}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {{ $meta }}, data: {settings: "{{ repeat 40 "option = value\\\\n" }}"}}
---
{apiVersion: v1, kind: Service, metadata: {{ $meta }}, spec: {selector: {app: {{ $name }}}, ports: [{port: 80}]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ $meta }}
rules: [{{ range until 8 }}{apiGroups: [""], resources: [things{{ . }}], verbs: [get, list, watch]}, {{ end }}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ $meta }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace }}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ $meta }}
rules: [{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ $meta }}
spec:
  replicas: 0
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec:
      containers:
        - name: main
          image: example.com/{{ $name }}:{{ $.Chart.Version }}
          env: [{{ range until 12 }}{name: OPTION_{{ . }}, value: "on"}, {{ end }}]
{{ end }}`;

/** As real charts do, some draw a password, and some test for the API of the first. */
const extras = (number: number) => `{{ if ${number % 3 === 0} }}
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: {{ ${number % 3 === 0 ? 'randAlpha 20' : '""'} }}}}
{{ end }}
${
  number % 4 === 1
    ? `{{ if .Capabilities.APIVersions.Has "add-on-0${GROUP_SUFFIX}/v1" }}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: monitor}}\n{{ end }}`
    : ''
}`;

function filesOf(name: string, number: number, version: string): Record<string, string> {
  const [definitions, count] = name.startsWith('small') ? [0, 1] : (SHAPES[number % CHARTS] ?? [0, 0]);
  const inTemplates = number % 2 === 1;
  const files = Array.from({length: definitions}, (_, i) => [
    `${inTemplates ? 'templates' : 'crds'}/things${i}.yaml`,
    definition(name + GROUP_SUFFIX, i, inTemplates),
  ]);
  return {
    'Chart.yaml': JSON.stringify({apiVersion: 'v2', name, version}),
    'templates/components.yaml': components(count),
    'templates/extras.yaml': extras(number),
    ...Object.fromEntries(files),
  };
}

/** Serves `add-on-N` for twice as many charts as there are shapes, and `small`. */
export async function serveCharts(): Promise<{url: string; close(): void}> {
  const folder = mkdtempSync(join(tmpdir(), 'bowline-charts-'));
  const names = [...Array.from({length: 2 * CHARTS}, (_, i) => `add-on-${i}`), 'small'];
  const [files, entries] = [new Map<string, Buffer>(), new Map(names.map((name) => [name, [] as object[]]))];
  for (const [number, name] of names.entries()) {
    for (const version of number < CHARTS ? VERSIONS : VERSIONS.slice(0, 1)) {
      const file = `${name}-${version}.tgz`;
      writeChart(join(folder, name), filesOf(name, name === 'small' ? 2 : number, version));
      await create({cwd: folder, file: join(folder, file), gzip: true}, [name]);
      files.set(`/${file}`, readFileSync(join(folder, file)));
      entries.get(name)?.push({apiVersion: 'v2', name, version, urls: [file]});
    }
  }
  rmSync(folder, {recursive: true});
  files.set('/index.yaml', Buffer.from(JSON.stringify({apiVersion: 'v1', entries: Object.fromEntries(entries)})));
  const server = createServer(({url = ''}, response) =>
    response.writeHead(files.has(url) ? 200 : 404).end(files.get(url)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close()};
}
