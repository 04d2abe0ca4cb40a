import {setTimeout as sleep} from 'node:timers/promises';
import type {KubeObject} from '../../provider/kube/index.ts';
import {readinessOf} from '../../provider/objects/readiness.ts';
import {header, median, row} from './report.ts';
import type {Contender, Project, Rig} from './rig.ts';
import {deployments} from './workloads.ts';

const ROUNDS = 3;
const HOLD_MS = 2000;

/** Milliseconds from the cluster's being done to Terraform's saying so. */
async function lag(project: Project, verb: string, happened: Promise<unknown>): Promise<number> {
  const done = happened.then(() => performance.now());
  let said = NaN;
  await project.measure([verb, '-auto-approve'], (text) => {
    if (/(Creation|Destruction) complete/.test(text)) said = performance.now();
  });
  return said - (await done);
}

export async function measureWaits({kube, project: start}: Rig, contenders: Contender[]): Promise<void> {
  header('Provider', 'Rollout, ms late', 'Delete, ms late');
  for (const contender of contenders.filter((name) => name !== 'floor')) {
    const project = await start(contender, deployments(1, true));
    const ref = await kube.ref('Deployment', 'web-0', project.namespace);
    const until = async (test: (object: KubeObject | undefined) => unknown) => {
      for await (const object of kube.client.watch(ref, kube.options)) if (test(object)) return;
    };
    const finalize = (finalizers: string[]) => kube.client.mergePatch(ref, {metadata: {finalizers}}, kube.options);
    const releaseLater = async (round: number) => {
      await until((object) => object?.metadata.deletionTimestamp);
      await sleep(HOLD_MS + round * 300);
      await finalize([]);
    };

    const [rollouts, deletes]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      rollouts.push(
        await lag(
          project,
          'apply',
          until((object) => object && readinessOf(object).ready),
        ),
      );
      await finalize(['example.com/hold']);
      deletes.push(await lag(project, 'destroy', releaseLater(round)));
    }
    row(contender, median(rollouts).toFixed(0), median(deletes).toFixed(0));
  }
}
