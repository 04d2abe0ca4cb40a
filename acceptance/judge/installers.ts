// The two ways in which a trial's release is made: by the real helm, and by Bowline.
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import type {JsonObject} from '../../provider/support/json.ts';
import type {Stored} from '../../provider/terraform/provider.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import {kubeconfigFor, type Connection} from '../../test-cluster/api.ts';
import {run} from '../../test-cluster/tools/run.ts';
import {Terraform} from '../model/terraform.ts';

export const NAME = 'shop';
const PORT = 12345678;

/** One namespace's means. The chart is in `folder`. */
export interface Bench {
  namespace: string;
  folder: string;
  connection: Connection;
  helm: {path: string; version: string};
}

export interface Settings {
  values: JsonObject;
  wait: boolean;
  atomic: boolean;
  maxHistory: number;
  timeout: number;
}

/** Each method gives the error, if there is one. */
export class Helm {
  constructor(private readonly bench: Bench) {
    writeFileSync(join(bench.folder, 'kubeconfig'), JSON.stringify(kubeconfigFor(bench.connection)));
  }

  install(settings: Settings, ...more: string[]) {
    return this.run('install', NAME, ...this.input(settings), ...more);
  }

  upgrade(settings: Settings) {
    return this.run('upgrade', NAME, ...this.input(settings), `--history-max=${settings.maxHistory}`);
  }

  rollback(settings: Settings) {
    return this.run('rollback', NAME, ...this.waiting(settings), `--history-max=${settings.maxHistory}`);
  }

  uninstall(...more: string[]) {
    return this.run('uninstall', NAME, ...more);
  }

  async run(...args: string[]): Promise<string | undefined> {
    const {namespace, folder, helm} = this.bench;
    const env = {HOME: folder, KUBECONFIG: join(folder, 'kubeconfig')};
    const {code, stderr} = await run(helm.path, ['--namespace', namespace, ...args], {cwd: folder, env});
    return code ? stderr : undefined;
  }

  waiting({wait, timeout}: Pick<Settings, 'wait' | 'timeout'>): string[] {
    return [`--timeout=${timeout}s`, ...(wait ? [this.bench.helm.version === '3' ? '--wait' : '--wait=legacy'] : [])];
  }

  private input(settings: Settings): string[] {
    const {folder, helm} = this.bench;
    writeFileSync(join(folder, 'values.json'), `${JSON.stringify(settings.values)}\n`);
    const atomic = settings.atomic ? [helm.version === '3' ? '--atomic' : '--rollback-on-failure'] : [];
    return ['./chart', '-f', 'values.json', `--set=port=${PORT}`, ...this.waiting(settings), ...atomic];
  }
}

export class Bowline {
  private stored: Stored | null = null;
  private isTainted = false;
  /** What Terraform would have refused, or a plan that does not settle. */
  readonly faults: string[] = [];

  constructor(private readonly bench: Bench) {}

  /** The plan and the apply each have a provider of their own, as they have under Terraform. */
  async apply(settings: Settings): Promise<string | undefined> {
    const [planning, applying] = [await this.start(), await this.start()];
    await this.refresh(planning);
    const config = this.configOf(settings, planning);
    const tainted = this.isTainted ? this.stored : null;
    const planned = await planning.plan(tainted ? null : this.stored, config);
    if (planned.error !== undefined) return planned.error;
    if (tainted) {
      const error = await applying.destroy({state: tainted.state, private: planned.plan.private});
      if (error) return error;
      this.stored = null;
    }
    const {stored, error, replanned = [], unplanned = []} = await applying.apply(this.stored, planned, config);
    [this.stored, this.isTainted] = [stored, !this.stored && error !== undefined];
    const broken = [...replanned, ...(error ? [] : unplanned)];
    this.faults.push(...broken.map(({path}) => `The apply does not keep to its plan at ${path.join('.')}.`));
    if (!error) await this.checkSettled(settings);
    return error;
  }

  async import(): Promise<string | undefined> {
    const {stored, error} = await (await this.start()).import(`${this.bench.namespace}/${NAME}`);
    [this.stored, this.isTainted] = [stored, false];
    return error;
  }

  async destroy(): Promise<string | undefined> {
    await this.refresh(await this.start());
    const error = this.stored ? await (await this.start()).destroy(this.stored) : undefined;
    if (!error) this.stored = null;
    return error;
  }

  private start(): Promise<Terraform> {
    return Terraform.start('kubernetes_helm_release', this.bench.connection, {helm_path: this.bench.helm.path});
  }

  private async refresh(terraform: Terraform): Promise<void> {
    const refreshed = this.stored && (await terraform.refresh(this.stored));
    if (refreshed?.error) this.faults.push(`A refresh fails: ${refreshed.error}`);
    else this.stored = refreshed?.stored ?? null;
  }

  private async checkSettled(settings: Settings): Promise<void> {
    const terraform = await this.start();
    await this.refresh(terraform);
    const next = await terraform.plan(this.stored, this.configOf(settings, terraform));
    if (next.action === 'none') return;
    this.faults.push(`The next plan is not empty: ${next.error ?? next.plan?.state.changes?.toString()}`);
  }

  private configOf({values, wait, atomic, maxHistory, timeout}: Settings, {block}: Terraform) {
    const {namespace, folder} = this.bench;
    const given = {
      name: NAME,
      namespace,
      chart: join(folder, 'chart'),
      values: [JSON.stringify(values)],
      set: [{name: 'port', value: String(PORT)}],
      max_history: maxHistory,
    };
    return blockFromJson({...given, wait, atomic, timeout}, block);
  }
}
