import {header, row, summarise} from './report.ts';
import type {Contender, Measurement, Project, Rig} from './rig.ts';
import {largeDefinition, workloads} from './workloads.ts';

export const COMMANDS = {
  apply: ['apply', '-auto-approve'],
  plan: ['plan', '-detailed-exitcode'],
  destroy: ['destroy', '-auto-approve'],
};
const DEFINITIONS = 40;
/** A run this short is mostly noise, so it is repeated more often. */
const REPEATS: Record<string, number> = {one: 5};

export async function installDefinitions({kube}: Rig): Promise<void> {
  for (const definition of Array.from({length: DEFINITIONS}, (_, number) => largeDefinition(number)))
    if (!(await kube.find('CustomResourceDefinition', definition.metadata.name ?? ''))) await kube.create(definition);
}

/** Runs each command in every project in turn, so that a busy moment of the machine hits them alike. */
export async function measureInTurn(projects: Project[], rounds: number): Promise<Record<string, Measurement>[]> {
  const entrants = projects.map((project) => ({project, runs: {} as Record<string, Measurement[]>}));
  for (let round = 0; round < rounds; round++) {
    for (const [command, args] of Object.entries(COMMANDS)) {
      for (const {project, runs} of round % 2 ? entrants.toReversed() : entrants)
        (runs[command] ??= []).push(await project.measure(args));
    }
  }
  return entrants.map(({runs}) =>
    Object.fromEntries(Object.entries(runs).map(([name, all]) => [name, summarise(all)])),
  );
}

export async function compare(rig: Rig, names: string[], contenders: Contender[], rounds: number): Promise<void> {
  await installDefinitions(rig);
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
    const projects = [];
    for (const contender of contenders) projects.push(await rig.project(contender, config));
    const measured = await measureInTurn(projects, rounds * (REPEATS[name] ?? 1));
    for (const command of Object.keys(COMMANDS)) {
      const results = contenders.map((contender, i) => ({contender, ...(measured[i]?.[command] ?? summarise([]))}));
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
