// A bundle beside a resource for each object, and at ten times the size.
import {statSync} from 'node:fs';
import {join} from 'node:path';
import type {JsonObject} from '../../provider/support/json.ts';
import {encodeYaml} from '../../provider/objects/yaml/encode.ts';
import {COMMANDS, installDefinitions, measureInTurn} from './compare.ts';
import {header, row} from './report.ts';
import type {Contender, Project, Rig} from './rig.ts';
import {configMaps, customResources, GROUP, largeDefinition} from './workloads.ts';

const BUNDLE = `resource "kubernetes_bundle" "it" {
  name      = "bench"
  namespace = var.namespace
  files     = ["objects.yaml"]
}`;

const KUBECTL = `resource "kubectl_manifest" "it" {
  for_each           = { for i, text in split("---\\n", file("objects.yaml")) : i => text }
  yaml_body          = each.value
  override_namespace = var.namespace
}`;

const times = (count: number, make: (i: number) => JsonObject) => Array.from({length: count}, (_, i) => make(i));

const settings = (count: number) =>
  times(count, (i) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {name: `settings-${i}`},
    data: {mode: 'live', owner: 'bench'},
  }));

const widgets = (count: number) =>
  times(count, (i) => ({
    apiVersion: `${GROUP}/v1`,
    kind: 'Widget0',
    metadata: {name: `widget-${i}`},
    spec: {size: 3, colour: 'blue'},
  }));

async function projectOf(rig: Rig, contender: Contender, config: string, objects: JsonObject[]): Promise<Project> {
  return rig.project(contender, config, {'objects.yaml': objects.map((object) => encodeYaml(object)).join('---\n')});
}

export async function compareBundles(rig: Rig, rounds: number): Promise<void> {
  await installDefinitions(rig);
  header('Workload', 'Beside', 'Command', 'Seconds: peer, bundle', 'Ratio', 'Peak MB', 'Requests');
  for (const [title, objects, incumbent, others] of [
    ['500 ConfigMaps', settings(500), configMaps(500), []],
    ['100 custom resources', widgets(100), customResources(100), ['kubectl']],
  ] as const) {
    const peers = ['incumbent', ...others] as const;
    const projects = [await projectOf(rig, 'bowline', BUNDLE, objects)];
    for (const peer of peers)
      projects.push(await projectOf(rig, peer, peer === 'kubectl' ? KUBECTL : incumbent, objects));
    const [ours, ...theirs] = await measureInTurn(projects, rounds);
    for (const [i, peer] of peers.entries())
      for (const command of Object.keys(COMMANDS)) {
        const [a, b] = [theirs[i]?.[command], ours?.[command]];
        if (!a || !b) continue;
        const pair = (key: keyof typeof a, digits: number) => `${a[key].toFixed(digits)}, ${b[key].toFixed(digits)}`;
        const ratio = `${(a.seconds / b.seconds).toFixed(1)}×`;
        row(title, peer, command, pair('seconds', 2), ratio, pair('peakMegabytes', 0), pair('requests', 0));
      }
  }
}

export async function measureBundleScale(rig: Rig): Promise<void> {
  header('Bundle', 'Input, kB', 'Command', 'Seconds', 'Provider CPU s', 'Peak MB', 'State, kB');
  const definitions = (count: number) => times(count, (i) => largeDefinition(1000 + i));
  for (const [title, objects] of [
    ['500 ConfigMaps', settings(500)],
    ['5,000 ConfigMaps', settings(5000)],
    ['8 CRDs', definitions(8)],
    ['80 CRDs', definitions(80)],
  ] as const) {
    const project = await projectOf(rig, 'bowline', BUNDLE, objects);
    const kilobytes = (name: string) => Math.round(statSync(join(project.directory, name)).size / 1000);
    for (const [command, args] of Object.entries(COMMANDS)) {
      const {seconds, cpuSeconds, peakMegabytes} = await project.measure(args);
      const figures = [seconds.toFixed(1), cpuSeconds.toFixed(1), peakMegabytes.toFixed(0)];
      row(title, kilobytes('objects.yaml'), command, ...figures, kilobytes('terraform.tfstate'));
    }
  }
}
