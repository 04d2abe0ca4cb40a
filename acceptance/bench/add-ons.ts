// A platform's add-ons, as releases of hashicorp/helm and of Bowline. CRDs are the whole cluster's, so they take turns.
import {delimiter, dirname} from 'node:path';
import {resolveTool} from '../../test-cluster/tools/index.ts';
import {eventually} from '../harness/kube.ts';
import {CHARTS, GROUP_SUFFIX, serveCharts, VERSIONS} from './add-on-charts.ts';
import {COMMANDS} from './compare.ts';
import {header, row, summarise} from './report.ts';
import type {Measurement, Project, Rig} from './rig.ts';

const FIRST_APPLIES = 10;
const SMALL_RELEASES = 30;
const TYPES = {helm: 'helm_release', bowline: 'kubernetes_helm_release'};

const releases = (type: string, url: string, chart: string) => `
variable "releases" { default = ${CHARTS} }
variable "upgraded" { default = 0 }
resource "${type}" "it" {
  count            = var.releases
  name             = "\${var.namespace}-\${count.index}"
  namespace        = "\${var.namespace}-\${count.index}"
  create_namespace = true
  repository       = "${url}"
  chart            = "${chart}"
  version          = count.index < var.upgraded ? "${VERSIONS[1]}" : "${VERSIONS[0]}"
}`;

async function withProjects(
  rig: Rig,
  contenders: readonly (keyof typeof TYPES)[],
  chart: string,
  work: (project: Project) => Promise<Record<string, Measurement>>,
) {
  process.env.PATH = dirname(await resolveTool('helm')) + delimiter + process.env.PATH;
  const {url, close} = await serveCharts();
  const results = [];
  try {
    for (const contender of contenders)
      results.push(await work(await rig.project(contender, releases(TYPES[contender], url, chart))));
    return results;
  } finally {
    close();
  }
}

/** No destroy deletes those of crds/. */
async function deleteDefinitions({kube}: Rig): Promise<void> {
  await eventually('the CRDs to go', async () => {
    const left = [];
    const api = await kube.api('CustomResourceDefinition');
    for await (const {metadata} of kube.client.list(api, {...kube.options, metadataOnly: true}))
      if (metadata.name?.endsWith(GROUP_SUFFIX)) left.push(metadata.name);
    await Promise.all(left.map((name) => kube.delete('CustomResourceDefinition', name)));
    return !left.length;
  });
}

function print(title: string, [theirs = {}, ours = {}]: Record<string, Measurement>[]): void {
  header(title, 'Seconds: hashicorp/helm, Bowline', 'Ratio', 'CPU s', 'API MB', 'Plugin MB', 'All programs MB');
  for (const [command, b] of Object.entries(ours)) {
    const a = theirs[command] ?? summarise([]);
    const pair = (key: keyof Measurement, digits: number) => `${a[key].toFixed(digits)}, ${b[key].toFixed(digits)}`;
    const ratio = `${(a.seconds / b.seconds).toFixed(2)}×`;
    const sizes = [pair('trafficMegabytes', 1), pair('peakMegabytes', 0), pair('allMegabytes', 0)];
    row(command, pair('seconds', 1), ratio, pair('allCpuSeconds', 1), ...sizes);
  }
}

export async function compareAddOns(rig: Rig, rounds: number): Promise<void> {
  const twice = `-var=releases=${2 * CHARTS}`;
  const results = await withProjects(rig, ['helm', 'bowline'], 'add-on-${count.index}', async ({measure}) => {
    const repeated = async (args: string[]) => {
      const runs = [];
      for (let round = 0; round < rounds; round++) runs.push(await measure(args));
      return summarise(runs);
    };
    const measured = {
      install: await measure(COMMANDS.apply),
      'plan, no changes': await repeated(COMMANDS.plan),
      'plan, one chart upgraded': await repeated(['plan', '-var=upgraded=1']),
      'plan, all upgraded': await repeated(['plan', `-var=upgraded=${CHARTS}`]),
      destroy: await measure(COMMANDS.destroy),
    };
    await deleteDefinitions(rig);
    await measure([...COMMANDS.apply, twice]);
    const doubled = await repeated([...COMMANDS.plan, twice]);
    await measure([...COMMANDS.destroy, twice]);
    await deleteDefinitions(rig);
    return {...measured, 'plan, no changes, twice the charts': doubled};
  });
  print(`${CHARTS} add-ons`, results);
}

export async function countFirstApplies(rig: Rig): Promise<void> {
  let passed = 0;
  await withProjects(rig, ['bowline'], 'add-on-${count.index}', async ({measure}) => {
    for (let i = 0; i < FIRST_APPLIES; i++) {
      await measure(COMMANDS.apply).then(() => passed++, console.error);
      await measure(COMMANDS.destroy);
      await deleteDefinitions(rig);
    }
    return {};
  });
  console.log(`\nFirst applies of ${CHARTS} add-ons that pass: ${passed} of ${FIRST_APPLIES}`);
}

export async function compareSmallReleases(rig: Rig): Promise<void> {
  const count = `-var=releases=${SMALL_RELEASES}`;
  const results = await withProjects(rig, ['helm', 'bowline'], 'small', async ({measure}) => ({
    install: await measure([...COMMANDS.apply, count]),
    destroy: await measure([...COMMANDS.destroy, count]),
  }));
  print(`${SMALL_RELEASES} small releases`, results);
}
