// Runs trials side by side on a test cluster of their own.
import {Api, readConnection} from '../../test-cluster/api.ts';
import {startCluster} from '../../test-cluster/index.ts';
import {resolveTool} from '../../test-cluster/tools/index.ts';
import {Trial, type Report} from './trial.ts';

/** Helm sleeps between its looks at an object, so a trial is mostly idle. */
const AT_ONCE = 4;

export async function runTrials(seeds: IterableIterator<string>, onReport?: (report: Report) => void) {
  const helms = {'3': await resolveTool('helm', {version: '3'}), '4': await resolveTool('helm', {version: '4'})};
  const cluster = await startCluster({nodes: 2});
  const connection = readConnection(cluster.kubeconfig);
  const court = {api: new Api(connection), connection, folder: cluster.directory, helms};
  const reports: Report[] = [];
  const work = async () => {
    for (const seed of seeds) {
      const report = await new Trial(court, seed).run();
      reports.push(report);
      onReport?.(report);
    }
  };
  try {
    await Promise.all(Array.from({length: AT_ONCE}, work));
    return reports;
  } finally {
    court.api.close();
    await cluster.stop();
  }
}

export function summaryOf(reports: readonly Report[]): string {
  const counted = (names: string[]) =>
    [...new Set(names)].sort().map((name) => `  ${names.filter((it) => it === name).length} × ${name}`);
  const steps = reports.flatMap((report) => report.steps);
  return [
    `${reports.length} trials, ${steps.length} steps:`,
    ...counted(steps),
    'Allowed differences:',
    ...counted(reports.flatMap(({allowed}) => allowed)),
    `Findings: ${reports.filter(({finding}) => finding).length}.`,
  ].join('\n');
}
