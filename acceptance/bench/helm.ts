// A chart of 120 objects, as a release of hashicorp/helm and of Bowline.
import {delimiter, dirname, join} from 'node:path';
import {resolveTool} from '../../test-cluster/tools/index.ts';
import {writeChart} from '../harness/chart.ts';
import {COMMANDS, measureInTurn} from './compare.ts';
import {header, row} from './report.ts';
import type {Rig} from './rig.ts';

const TEMPLATE = `{{ range until 24 }}{{ $name := print "part-" . }}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: {{ $name }}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ $name }}}, data: {mode: live}}
---
{apiVersion: v1, kind: Secret, metadata: {name: {{ $name }}}, stringData: {token: bench}}
---
{apiVersion: v1, kind: Service, metadata: {name: {{ $name }}}, spec: {selector: {app: {{ $name }}}, ports: [{port: 80}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  replicas: 0
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec: {serviceAccountName: {{ $name }}, containers: [{name: web, image: "example/web:1"}]}
{{ end }}`;

const release = (type: string) => `resource "${type}" "it" {
  name      = "bench"
  namespace = var.namespace
  chart     = "./chart"
}`;

export async function compareReleases(rig: Rig, rounds: number): Promise<void> {
  process.env.PATH = dirname(await resolveTool('helm')) + delimiter + process.env.PATH;
  const projects = [
    await rig.project('helm', release('helm_release')),
    await rig.project('bowline', release('kubernetes_helm_release')),
  ];
  for (const {directory} of projects) writeChart(join(directory, 'chart'), {'templates/parts.yaml': TEMPLATE});
  const [theirs, ours] = await measureInTurn(projects, rounds);
  header('Workload', 'Command', 'Seconds: hashicorp/helm, Bowline', 'Ratio', 'Peak MB', 'Requests');
  for (const command of Object.keys(COMMANDS)) {
    const [a, b] = [theirs?.[command], ours?.[command]];
    if (!a || !b) continue;
    const pair = (key: keyof typeof a, digits: number) => `${a[key].toFixed(digits)}, ${b[key].toFixed(digits)}`;
    const ratio = `${(a.seconds / b.seconds).toFixed(2)}×`;
    row('A chart of 120 objects', command, pair('seconds', 2), ratio, pair('peakMegabytes', 0), pair('requests', 0));
  }
}
