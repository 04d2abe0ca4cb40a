// One drawn sequence of steps, taken by the real helm in one namespace and by Bowline in another.
import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {dig} from '../../provider/support/json.ts';
import type {Api, Connection} from '../../test-cluster/api.ts';
import {writeChart} from '../harness/chart.ts';
import {Random} from '../model/random.ts';
import {drawShape, filesOf, PARTS, revised, valuesOf, type Shape} from './chart.ts';
import {verdictOn, type Result} from './differences.ts';
import {Bowline, Helm, NAME, type Bench, type Settings} from './installers.ts';
import {Place, type Seen} from './place.ts';

const STEPS = 6;
const TIMEOUT = 50;
/** For a step whose pods never start, where helm waits for all of it. */
const SHORT_TIMEOUT = 15;

export interface Court {
  api: Api;
  connection: Connection;
  folder: string;
  /** The path of each major version. */
  helms: Record<string, string>;
}

export interface Report {
  seed: string;
  /** Each as "step: outcome". */
  steps: string[];
  /** The rows of the manual's table that explained a difference. */
  allowed: string[];
  finding?: string;
}

interface Side {
  place: Place;
  bench: Bench;
  /** As someone runs it by hand. */
  helm: Helm;
}

type Errors = [helm?: string, bowline?: string];

/** Where the release stands under helm, which picks the next step. */
type Standing = 'absent' | 'half installed' | 'failed' | 'deployed';

const NEXT: Record<Standing, Record<string, number>> = {
  absent: {install: 5, 'failing install': 2, 'install with helm and import': 2},
  'half installed': {retry: 1, mend: 3, destroy: 1},
  failed: {retry: 1, mend: 3, 'roll back with helm': 1, import: 1, destroy: 1},
  deployed: {
    upgrade: 6,
    'rename a workload': 1,
    'failing upgrade': 3,
    'upgrade with helm': 1.5,
    'roll back with helm': 1.5,
    'label and annotate': 1,
    import: 1,
    destroy: 1,
  },
};

export const STEP_NAMES = [...new Set(Object.values(NEXT).flatMap(Object.keys))];

export class Trial {
  private readonly random: Random;
  private readonly isNamespaceAdmin: boolean;
  private readonly parts: string[];
  private readonly version: string;
  private shape: Shape;
  private settings: Settings;
  private edits = 0;
  private records: Seen['records'] = {};
  private sides!: [helm: Side, bowline: Side];
  private bowline!: Bowline;

  constructor(
    private readonly court: Court,
    private readonly seed: string,
  ) {
    const random = (this.random = new Random(seed));
    this.version = random.pick(Object.keys(court.helms)) ?? '';
    this.isNamespaceAdmin = random.chance(0.35);
    const wait = random.chance(0.5);
    const [atomic, maxHistory] = [wait && random.chance(0.3), random.pick([0, 0, 2, 3]) ?? 0];
    this.settings = {values: valuesOf(0), wait, atomic, maxHistory, timeout: TIMEOUT};
    // No volume is bound to the claim, only a cluster's admin may define a kind, and Helm 4 refuses an unknown field.
    const excluded = [
      wait && 'claim',
      (this.isNamespaceAdmin || random.chance(0.5)) && 'queue',
      this.version === '4' && 'unknown',
    ];
    this.parts = Object.keys(PARTS).filter((part) => !excluded.includes(part));
    this.shape = drawShape(random, this.parts);
  }

  async run(): Promise<Report> {
    const report: Report = {seed: this.seed, steps: [], allowed: []};
    this.sides = [await this.sideOf('helm'), await this.sideOf('ours')];
    this.bowline = new Bowline(this.sides[1].bench);
    try {
      for (let goesOn = true, i = 0; goesOn && i < STEPS; i++) goesOn = await this.step(report, i === STEPS - 1);
      return report;
    } finally {
      await Promise.all(this.sides.map(({place}) => place.delete()));
    }
  }

  private async step(report: Report, isLast: boolean): Promise<boolean> {
    const choices = Object.entries(NEXT[this.standing]).filter(([name]) => this.isPossible(name));
    const [name = ''] =
      isLast && this.standing !== 'absent' ? ['destroy'] : (this.random.pick(choices, ([, weight]) => weight) ?? []);
    const errors = await this.take(name);
    const [helm, bowline] = (await Promise.all(
      this.sides.map(async ({place}, i) => ({...(await place.look()), error: errors[i]})),
    )) as [Result, Result];
    this.records = helm.records;
    const hadFailed = report.steps.some((step) => step.endsWith('fails'));
    report.steps.push(`${name}: ${helm.error ? 'fails' : 'succeeds'}`);

    const {allowed, unexplained, hasParted} = verdictOn({step: name, hadFailed, helm, bowline});
    report.allowed.push(...allowed);
    const faults = [...this.bowline.faults, ...unexplained];
    if (faults.length) {
      const {version, isNamespaceAdmin, settings, shape} = this;
      const setting = JSON.stringify({helm: version, isNamespaceAdmin, settings, shape});
      report.finding = [`Seed ${this.seed}: ${report.steps.join(', ')}`, setting, ...faults].join('\n  ');
    }
    return !faults.length && !hasParted;
  }

  private get statuses(): unknown[] {
    return Object.values(this.records).map(({status}) => status);
  }

  private get standing(): Standing {
    if (!this.statuses.length) return 'absent';
    if (this.statuses.at(-1) === 'deployed') return 'deployed';
    return this.statuses.includes('deployed') ? 'failed' : 'half installed';
  }

  /** What can be made to fail in an operation. */
  private breakable(operation: string): string[] {
    const {hooks, parts} = this.shape;
    const jobs = hooks.filter(({kind, events}) => kind === 'Job' && events.some((it) => it.endsWith(operation)));
    return [...jobs.map(({name}) => name), ...(this.settings.wait && 'web' in parts ? ['Deployment'] : [])];
  }

  private isPossible(step: string): boolean {
    if (step.startsWith('failing')) return this.breakable(step.replace('failing ', '')).length > 0;
    if (step === 'rename a workload') return 'web' in this.shape.parts;
    if (step !== 'roll back with helm') return true;
    const [earlier, edit] = [Object.values(this.records).at(-2), this.settings.values.edit];
    return /^(superseded|deployed)$/.test(String(earlier?.status)) && dig(earlier, 'config', 'edit') !== edit;
  }

  private async take(step: string): Promise<Errors> {
    const {random, shape, parts} = this;
    switch (step) {
      case 'failing install':
      case 'failing upgrade':
        return this.edit(shape, random.pick(this.breakable(step.replace('failing ', ''))));
      case 'upgrade':
        return this.edit(revised(random, shape, parts));
      case 'rename a workload':
        return this.edit({
          ...shape,
          version: shape.version + 1,
          parts: {...shape.parts, web: shape.parts.web === 3 ? 0 : 3},
        });
      case 'install':
      case 'mend':
        return this.edit(shape);
      case 'retry':
        return this.apply(true);
      case 'destroy':
        return Promise.all([this.sides[0].helm.uninstall(), this.bowline.destroy()]);
      default:
        return this.takeAfterOthers(step);
    }
  }

  /** Someone does the same in both namespaces, and then the configuration is applied. */
  private async takeAfterOthers(step: string): Promise<Errors> {
    const both = (work: (side: Side) => Promise<string | undefined>) => Promise.all(this.sides.map(work));
    const foreign = {...this.settings, values: valuesOf(1000 + this.edits++), timeout: TIMEOUT};
    if (step === 'label and annotate') return both((side) => this.mark(side)).then(() => this.edit(this.shape));
    if (step === 'install with helm and import') this.write(this.shape);
    const [theirs, ours] = await both(async ({helm}) => {
      if (step === 'install with helm and import') return helm.install(this.settings);
      if (step === 'upgrade with helm') return helm.upgrade(foreign);
      return step === 'roll back with helm' ? helm.rollback(foreign) : undefined;
    });
    if (theirs || ours) return [theirs, ours];
    if (!step.endsWith('import')) return this.apply();
    const error = await this.bowline.import();
    if (error) return [undefined, error];
    return this.standing === 'failed' ? this.apply() : [undefined, await this.bowline.apply(this.settings)];
  }

  private async mark({place}: Side): Promise<undefined> {
    const record = `sh.helm.release.v1.${NAME}.v${Object.keys(this.records).at(-1)}`;
    await this.court.api.patch(`${place.pathOf('secrets')}/${record}`, {metadata: {labels: {team: 'a'}}});
    await this.court.api.patch(`${place.pathOf('configmaps')}/settings`, {metadata: {annotations: {seen: 'yes'}}});
  }

  private write(shape: Shape, breaks?: string): void {
    const timeout = breaks === 'Deployment' ? SHORT_TIMEOUT : TIMEOUT;
    [this.shape, this.settings] = [shape, {...this.settings, values: valuesOf(++this.edits, breaks), timeout}];
    for (const {bench} of this.sides)
      writeChart(join(bench.folder, 'chart'), filesOf(shape, bench.namespace, this.parts.includes('queue')));
  }

  private edit(shape: Shape, breaks?: string): Promise<Errors> {
    this.write(shape, breaks);
    return this.apply();
  }

  private apply(isSameInput = false): Promise<Errors> {
    return Promise.all([this.applyWithHelm(isSameInput), this.bowline.apply(this.settings)]);
  }

  private async applyWithHelm(isSameInput: boolean): Promise<string | undefined> {
    const [{helm}] = this.sides;
    if (this.standing === 'absent') return helm.install(this.settings);
    if (this.standing !== 'half installed') return helm.upgrade(this.settings);
    // Helm has no command that carries on with a revision. These come nearest.
    if (!isSameInput) return helm.install(this.settings, '--replace');
    return (await helm.uninstall('--no-hooks')) ?? helm.install(this.settings);
  }

  private async sideOf(name: string): Promise<Side> {
    const {api, connection, folder, helms} = this.court;
    const place = new Place(api, `${name}-${this.seed}`);
    const limited = await place.create(connection);
    const bench = {
      namespace: place.namespace,
      folder: join(folder, place.namespace),
      connection: this.isNamespaceAdmin ? limited : connection,
      helm: {path: helms[this.version] ?? '', version: this.version},
    };
    mkdirSync(bench.folder);
    return {place, bench, helm: new Helm(bench)};
  }
}
