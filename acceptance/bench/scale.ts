import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {arrayOf, dig, objectOf, type JsonObject} from '../../provider/support/json.ts';
import type {KubeObject} from '../../provider/kube/index.ts';
import {header, row} from './report.ts';
import type {Project, Rig} from './rig.ts';
import {configMaps, deployments} from './workloads.ts';

const AT_ONCE = 20;
const WIDE = '-parallelism=100';

/** Terraform rewrites a state file whole after each create, so applying thousands with one would measure little else. */
const STATE_IN_MEMORY = 'terraform {\nbackend "inmem" {}\n}\n';

/** Copies a project's one object and its state, for a plan at a size that was never applied. */
async function multiply({kube}: Rig, {directory, namespace}: Project, kind: string, prefix: string, count: number) {
  const file = join(directory, 'terraform.tfstate');
  const state = JSON.parse(readFileSync(file, 'utf8')) as JsonObject;
  const instances = arrayOf(dig(state, 'resources', 0, 'instances'));
  const first = await kube.get(kind, `${prefix}-0`, namespace);
  const {name, labels} = first.metadata;
  const [object, instance] = [
    JSON.stringify({...first, metadata: {name, namespace, labels}}),
    JSON.stringify(instances[0]),
  ];
  const copy = async (index: number) => {
    const renamed = (text: string) => text.replaceAll(`${prefix}-0"`, `${prefix}-${index}"`);
    const {metadata} = await kube.create(JSON.parse(renamed(object)) as KubeObject, 'bowline');
    const stored = JSON.parse(renamed(instance).replace(first.metadata.uid ?? '', metadata.uid ?? '')) as JsonObject;
    instances[index] = {...objectOf(stored), index_key: index};
  };
  for (let start = 1; start < count; start += AT_ONCE) {
    await Promise.all(Array.from({length: Math.min(AT_ONCE, count - start)}, (_, offset) => copy(start + offset)));
  }
  writeFileSync(file, JSON.stringify(state));
}

export async function measureScale(rig: Rig): Promise<void> {
  header('Workload', 'Command', 'Seconds', 'Provider CPU, ms an object', 'Peak MB', 'Connections');
  const report = async (title: string, count: number, project: Project, args: string[]) => {
    const {seconds, cpuSeconds, peakMegabytes, connections} = await project.measure([...args, WIDE]);
    row(
      title,
      args[0] ?? '',
      seconds.toFixed(1),
      ((cpuSeconds * 1000) / count).toFixed(1),
      peakMegabytes.toFixed(0),
      connections,
    );
  };

  const large = await rig.project('bowline', configMaps(1, 'format("%1000000s", "x")'));
  await report('1 ConfigMap of 1 MB', 1, large, ['apply', '-auto-approve']);
  await report('1 ConfigMap of 1 MB', 1, large, ['plan', '-detailed-exitcode']);

  for (const [kind, prefix, config, size] of [
    ['ConfigMap', 'settings', configMaps, 500],
    ['Deployment', 'web', deployments, 100],
  ] as const) {
    const small = await rig.project('bowline', config(size));
    await report(`${size} ${kind}s`, size, small, ['apply', '-auto-approve']);
    await report(`${size} ${kind}s`, size, small, ['plan', '-detailed-exitcode']);

    const fleeting = await rig.project('bowline', config(size * 10) + STATE_IN_MEMORY);
    await report(`${size * 10} ${kind}s`, size * 10, fleeting, ['apply', '-auto-approve']);

    const tenfold = await rig.project('bowline', config(1));
    await tenfold.measure(['apply', '-auto-approve']);
    await multiply(rig, tenfold, kind, prefix, size * 10);
    writeFileSync(join(tenfold.directory, 'main.tf'), config(size * 10));
    await report(`${size * 10} ${kind}s`, size * 10, tenfold, ['plan', '-detailed-exitcode']);
  }
}
