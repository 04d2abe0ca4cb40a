import {header, row, summarise} from './report.ts';
import type {Contender, Measurement, Rig} from './rig.ts';
import {largeDefinition, workloads} from './workloads.ts';

const COMMANDS = {
  apply: ['apply', '-auto-approve'],
  plan: ['plan', '-detailed-exitcode'],
  destroy: ['destroy', '-auto-approve'],
};
const DEFINITIONS = 40;
/** A run this short is mostly noise, so it is repeated more often. */
const REPEATS: Record<string, number> = {one: 5};

/** Runs each command with every provider in turn, so that a busy moment of the machine hits them alike. */
export async function compare(rig: Rig, names: string[], contenders: Contender[], rounds: number): Promise<void> {
  for (let number = 0; number < DEFINITIONS; number++) await rig.kube.create(largeDefinition(number));
  header(
    'Workload',
    'Command',
    `Seconds: ${contenders.join(', ')}`,
    'Ratio',
    "Floor's ratio",
    'Provider CPU s',
    'Peak MB',
    'Requests',
  );
  for (const [name, {title, config}] of Object.entries(workloads).filter(([key]) => names.includes(key))) {
    const entrants = [];
    for (const contender of contenders) {
      entrants.push({
        contender,
        project: await rig.project(contender, config),
        runs: {} as Record<string, Measurement[]>,
      });
    }
    for (let round = 0; round < rounds * (REPEATS[name] ?? 1); round++) {
      for (const [command, args] of Object.entries(COMMANDS)) {
        for (const {project, runs} of round % 2 ? entrants.toReversed() : entrants)
          (runs[command] ??= []).push(await project.measure(args));
      }
    }
    for (const command of Object.keys(COMMANDS)) {
      const results = entrants.map(({contender, runs}) => ({contender, ...summarise(runs[command] ?? [])}));
      const seconds = (wanted: Contender) => results.find(({contender}) => contender === wanted)?.seconds ?? NaN;
      const ratio = (contender: Contender) =>
        `${(seconds('incumbent') / seconds(contender)).toFixed(2)}×`.replace('NaN×', '');
      const figures = (key: keyof Measurement, digits: number) =>
        results
          .filter(({contender}) => key === 'seconds' || contender !== 'floor')
          .map((result) => result[key].toFixed(digits))
          .join(', ');
      row(
        title,
        command,
        figures('seconds', 2),
        ratio('bowline'),
        ratio('floor'),
        figures('cpuSeconds', 2),
        figures('peakMegabytes', 0),
        figures('requests', 0),
      );
    }
  }
}
