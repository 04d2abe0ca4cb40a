// What the whole package costs: Terraform checksums every provider of a configuration in every command.
import {header, median, row} from './report.ts';
import type {Rig} from './rig.ts';

const RUNS = 45;
const CONFIG = `
  resource "kubernetes_config_map_v1" "one" {
    metadata {
      name      = "one"
      namespace = var.namespace
    }
  }`;

export async function compareWholePackage(rig: Rig, rounds: number): Promise<void> {
  const entrants = [];
  for (const [title, contender, beside] of [
    ['hashicorp/kubernetes and hashicorp/helm', 'incumbent', 'helm'],
    ['The whole package', 'whole'],
    ['The small package', 'bowline'],
  ] as const) {
    const project = await rig.project(contender, CONFIG, {}, beside);
    await project.measure(['apply', '-auto-approve']);
    entrants.push({title, project, seconds: [] as number[]});
  }
  for (let run = 0; run < RUNS * rounds; run++)
    for (const {project, seconds} of entrants) seconds.push(await project.cpuOf(['plan', '-detailed-exitcode']));
  header('Plan of one ConfigMap', 'CPU s, CLI and plugins', "Of the peers' CPU");
  const peers = median(entrants[0]?.seconds ?? []);
  for (const {title, seconds} of entrants) row(title, median(seconds).toFixed(2), (median(seconds) / peers).toFixed(2));
}
