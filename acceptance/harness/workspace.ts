import {existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {arrayOf, dig, objectOf, type JsonObject} from '../../provider/support/json.ts';
import {ADDRESS} from '../../provider/support/release.ts';
import {resolveProvider} from '../../test-cluster/tools/index.ts';
import {run, type Finished, type RunOptions} from '../../test-cluster/tools/run.ts';
import {cleanEnvironment, mirrorSettings} from '../../test-cluster/tools/terraform.ts';
import * as environment from './environment.ts';
import {sparingFirstLaunches} from './first-launches.ts';

const INCUMBENT = 'registry.terraform.io/hashicorp/kubernetes';

export interface Outcome extends Finished {
  /** Each as "summary: detail", followed by the line of HCL that it points at. */
  errors: string[];
  warnings: string[];
  /** What was planned, by address: create, update, replace, delete, import or move. */
  actions: Record<string, string>;
}

export interface Instance {
  address: string;
  type: string;
  attributes: JsonObject;
  private: string;
}

/** A Terraform working directory. Commands here report what happened and assert nothing. */
export class Workspace {
  readonly directory = mkdtempSync(join(environment.scratch, 'case-'));
  readonly env = cleanEnvironment();
  cli = environment.cli;
  /** Whether the test's process answers for the launches that are not configured. */
  sparesLaunches = false;
  private source = ADDRESS;
  private initialised = false;

  constructor(readonly kubeconfig = environment.kubeconfig) {
    Object.assign(this.env, {
      TF_CLI_CONFIG_FILE: this.path('cli.tfrc'),
      // Terraform spends a good part of a short run collecting garbage.
      GOGC: '400',
      TF_LOG_CORE: 'warn',
      TF_LOG_PATH: this.path('terraform.log'),
    });
    this.provider(`config_path = ${JSON.stringify(kubeconfig)}`);
    this.require([environment.mirror]);
  }

  path(name: string): string {
    return join(this.directory, name);
  }

  write(name: string, text: string): void {
    writeFileSync(this.path(name), text);
  }

  read(name: string): string {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), 'utf8') : '';
  }

  remove(name: string): void {
    rmSync(this.path(name), {force: true, recursive: true});
  }

  /** Sets the body of the provider block. */
  provider(body: string): void {
    this.write('provider.tf', `provider "kubernetes" {\n${body}\n}\n`);
  }

  /** Goes on with a release of hashicorp/kubernetes, or without a version with ours, as a user would switch. */
  async switchTo(incumbentVersion?: string): Promise<void> {
    const [from, to] = [this.source, incumbentVersion ? INCUMBENT : ADDRESS];
    if (from !== to && this.instances().length)
      await this.must(['state', 'replace-provider', '-auto-approve', from, to]);
    this.source = to;
    this.remove('.terraform.lock.hcl');
    this.require([incumbentVersion ? await resolveProvider('kubernetes', incumbentVersion) : environment.mirror]);
  }

  /** Goes on with another build of ours. Builds may share a version, so nothing installed may stay. */
  useMirror(mirror = environment.mirror): void {
    this.remove('.terraform.lock.hcl');
    this.remove('.terraform');
    this.require([mirror]);
  }

  get usesBowline(): boolean {
    return this.source === ADDRESS;
  }

  /** Runs the CLI as it is, with text output. */
  async exec(args: readonly string[], onStart?: RunOptions['onStart']): Promise<Finished> {
    const options = {cwd: this.directory, env: this.env};
    if (!this.initialised) {
      const init = await run(this.cli, ['init', '-no-color'], options);
      if (init.code) return init;
      this.initialised = true;
    }
    this.remove('terraform.log');
    const start = (more = {}) => run(this.cli, args, {...options, env: {...this.env, ...more}, onStart});
    return this.sparesLaunches ? sparingFirstLaunches(args, this.read('main.tf'), start) : start();
  }

  async must(args: readonly string[]): Promise<string> {
    const {code, stdout, stderr} = await this.exec(args);
    if (code) throw new Error(`${args.join(' ')} failed:\n${stderr}${stdout}`);
    return stdout;
  }

  /** Runs plan, apply or destroy, and reads its machine-readable output. */
  async command(
    verb: 'plan' | 'apply' | 'destroy',
    args: readonly string[] = [],
    onStart?: RunOptions['onStart'],
  ): Promise<Outcome> {
    const finished = await this.exec(
      [verb, '-json', verb === 'plan' ? '-detailed-exitcode' : '-auto-approve', ...args],
      onStart,
    );
    const outcome: Outcome = {...finished, errors: finished.stderr ? [finished.stderr] : [], warnings: [], actions: {}};
    for (const line of finished.stdout.split('\n').filter((text) => text.startsWith('{'))) {
      const event = JSON.parse(line) as JsonObject;
      if (event.type === 'planned_change') {
        const action = String(dig(event, 'change', 'action'));
        if (action !== 'read') outcome.actions[String(dig(event, 'change', 'resource', 'addr'))] = action;
      }
      if (event.type !== 'diagnostic') continue;
      const {severity, summary, detail, snippet} = objectOf(event.diagnostic);
      const at = String(dig(snippet, 'code') ?? '').trim();
      outcome[severity === 'error' ? 'errors' : 'warnings'].push(`${summary}: ${detail}${at && `\nat: ${at}`}`);
    }
    return outcome;
  }

  instances(): Instance[] {
    const state = JSON.parse(this.read('terraform.tfstate') || '{}') as JsonObject;
    return arrayOf(state.resources)
      .map(objectOf)
      .filter(({mode}) => mode === 'managed')
      .flatMap(({module, type, name, instances}) =>
        arrayOf(instances)
          .map(objectOf)
          .map((instance) => ({
            address: `${module ? `${module}.` : ''}${type}.${name}${instance.index_key === undefined ? '' : `[${JSON.stringify(instance.index_key)}]`}`,
            type: String(type),
            attributes: objectOf(instance.attributes),
            private: Buffer.from(String(instance.private ?? ''), 'base64').toString(),
          })),
      );
  }

  outputs(): JsonObject {
    const outputs = objectOf(dig(JSON.parse(this.read('terraform.tfstate') || '{}') as JsonObject, 'outputs'));
    return Object.fromEntries(Object.entries(outputs).map(([name, output]) => [name, dig(output, 'value')]));
  }

  private require(mirrors: string[]): void {
    this.write('cli.tfrc', mirrorSettings(...mirrors));
    this.write(
      'versions.tf',
      `terraform {\n  required_providers {\n    kubernetes = { source = "${this.source}" }\n  }\n}\n`,
    );
    this.initialised = false;
  }
}
