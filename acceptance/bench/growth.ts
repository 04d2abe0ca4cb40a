// Whether the provider's CPU time grows in step with the size of one input.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {header, row} from './report.ts';
import type {Project, Rig} from './rig.ts';

const FACTOR = 10;
const MOST_RATIO = 15;
const APPLY = ['apply', '-auto-approve'];

const variables = (count: number, value: string) => `resource "kubernetes_manifest" "it" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web", namespace = var.namespace }
    spec = {
      replicas = 0
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec     = { containers = [{ name = "app", image = "app:1", env = ${JSON.stringify(
          Array.from({length: count}, (_, i) => ({name: `SETTING_${i}`, value})),
        )} }] }
      }
    }
  }
}`;

function rules(count: number, verb: string): string {
  const rule = (i: number) => `rule {\napi_groups = [""]\nresources = ["things${i}"]\nverbs = ["${verb}"]\n}\n`;
  const metadata = 'metadata {\nname = "reader"\nnamespace = var.namespace\n}';
  return `resource "kubernetes_role_v1" "it" {\n${metadata}\n${Array.from({length: count}, (_, i) => rule(i)).join('')}}`;
}

/** Measures the apply that takes one configuration to another. */
async function edit({directory, measure}: Project, from: string, to: string) {
  writeFileSync(join(directory, 'main.tf'), from);
  await measure(APPLY);
  writeFileSync(join(directory, 'main.tf'), to);
  return measure(APPLY);
}

/** Each scalar takes 18 bytes, which keeps 16 MB within the limit on the number of values. */
function decode({directory, measure}: Project, count: number) {
  const items = Array.from({length: count}, (_, i) => `- item-${String(i).padStart(10, '0')}\n`);
  const head = 'apiVersion: example.com/v1\nkind: Index\nmetadata:\n  name: all\nentries:\n';
  writeFileSync(join(directory, 'list.yaml'), head + items.join(''));
  const decoded = 'provider::kubernetes::manifest_decode(file("list.yaml"))';
  writeFileSync(join(directory, 'main.tf'), `output "count" {\nvalue = length(${decoded}.entries)\n}`);
  return measure(['plan']);
}

const INPUTS: {title: string; size: number; run: typeof decode}[] = [
  {
    title: 'variables in a manifest, all edited',
    size: 200,
    run: (project, count) => edit(project, variables(count, 'old'), variables(count, 'new')),
  },
  {
    title: 'typed RBAC rules, all edited',
    size: 500,
    run: (project, count) => edit(project, rules(count, 'get'), rules(count, 'list')),
  },
  {title: 'YAML scalars (1.6 and 16 MB), decoded', size: 90_000, run: decode},
];

export async function measureGrowth(rig: Rig): Promise<void> {
  header('Input', 'Provider CPU at 1×, s', `At ${FACTOR}×, s`, `Ratio, at most ${MOST_RATIO}`);
  for (const {title, size, run} of INPUTS) {
    const cpuAt = async (count: number) => (await run(await rig.project('bowline', ''), count)).cpuSeconds;
    const [small, large] = [await cpuAt(size), await cpuAt(size * FACTOR)];
    const sizes = [size, size * FACTOR].map((count) => count.toLocaleString('en-US')).join(' and ');
    row(`${sizes} ${title}`, small.toFixed(2), large.toFixed(2), (large / small).toFixed(1));
  }
}
