import {randomBytes} from 'node:crypto';
import test, {type ExecutionContext} from 'ava';
import {dig, type JsonObject} from '../../provider/support/json.ts';
import {kinds} from '../../resources/kinds.ts';
import {resolveCli} from '../../test-cluster/tools/terraform.ts';
import {inconsistencies} from './consistency.ts';
import {kubeconfig, simulated} from './environment.ts';
import {Kube} from './kube.ts';
import {Workspace, type Instance, type Outcome} from './workspace.ts';

const AT_ONCE = 2;

/** One test's namespace and working directory. Its steps assert what must hold after any of their kind. */
export class Scenario {
  readonly ns = `acc-${randomBytes(4).toString('hex')}`;
  readonly tf = new Workspace();
  readonly kube = new Kube(kubeconfig, this.ns);

  constructor(readonly t: ExecutionContext) {}

  /** A `metadata` block in the test's namespace. */
  meta(name: string, more = ''): string {
    return `metadata {\nname = "${name}"\nnamespace = "${this.ns}"\n${more}\n}`;
  }

  /** Applies, and checks that apply kept to its plan and that the next plan is empty. */
  async apply(config?: string, args: readonly string[] = []): Promise<Outcome> {
    const outcome = await this.applyOnly(config, args);
    if (this.tf.usesBowline) await this.expectNoChanges();
    return outcome;
  }

  async applyOnly(config?: string, args: readonly string[] = []): Promise<Outcome> {
    const outcome = await this.try('apply', config, args);
    this.t.deepEqual(outcome.errors, [], 'apply succeeds');
    if (this.tf.usesBowline)
      this.t.deepEqual(inconsistencies(this.tf.read('terraform.log')), [], 'apply returns what it planned');
    return outcome;
  }

  /** The planned actions by address. */
  async plan(config?: string): Promise<Record<string, string>> {
    const {errors, actions} = await this.try('plan', config);
    this.t.deepEqual(errors, [], 'plan succeeds');
    return actions;
  }

  /** The lines of the plan that add, change or remove a value, apart from the counters that any write moves. */
  async changedLines(config?: string): Promise<string[]> {
    if (config !== undefined) this.tf.write('main.tf', config);
    const lines = (await this.tf.must(['plan', '-no-color'])).split('\n');
    return lines
      .filter((line) => /^ +[-+~] .* = .*[^[{]$/.test(line) && !/~ (resource_version|generation) +=/.test(line))
      .map((line) => line.trim().replace(/ +/g, ' '));
  }

  /** The plan as it is printed, and the lines of each `changes` in it. */
  async printedPlan(config?: string): Promise<{text: string; changes: string[]}> {
    if (config !== undefined) this.tf.write('main.tf', config);
    const text = await this.tf.must(['plan', '-no-color']);
    const texts = [...text.matchAll(/ changes +=(?: <<-EOT\n([^]*?)\n +EOT| "(.*)")$/gm)];
    const lines = texts.flatMap(([, long, short = '']) => (long ?? short).split('\n'));
    return {text, changes: lines.map((line) => line.trim())};
  }

  async expectNoChanges(config?: string): Promise<Outcome> {
    const outcome = await this.try('plan', config);
    const text = outcome.code === 2 ? (await this.tf.exec(['plan', '-no-color'])).stdout : outcome.errors.join('\n');
    this.t.is(outcome.code, 0, `The plan is not empty:\n${text.replace(/^.*Refreshing state.*\n/gm, '')}`);
    return outcome;
  }

  /** Expects a command to fail, and returns its errors as one text. */
  async fails(verb: 'plan' | 'apply' | 'destroy', config: string | undefined, pattern: RegExp): Promise<string> {
    const {code, errors} = await this.try(verb, config);
    this.t.is(code, 1, `${verb} fails`);
    this.t.regex(errors.join('\n'), pattern);
    return errors.join('\n');
  }

  try(verb: 'plan' | 'apply' | 'destroy', config?: string, args: readonly string[] = []): Promise<Outcome> {
    if (config !== undefined) this.tf.write('main.tf', config);
    return this.tf.command(verb, args);
  }

  attributes(address: string): JsonObject {
    const instance = this.tf.instances().find((candidate) => candidate.address === address);
    if (!instance) throw new Error(`${address} is not in state.`);
    return instance.attributes;
  }

  /** Forgets the state, imports everything that it held, and checks that the configuration then plans nothing. */
  async reimport(idOf = ({attributes}: Instance) => String(attributes.id)): Promise<void> {
    const instances = this.tf.instances();
    const state = this.tf.read('terraform.tfstate');
    const blocks = instances.map(
      (instance) => `import {\nto = ${instance.address}\nid = ${JSON.stringify(idOf(instance))}\n}`,
    );
    this.tf.write('imports.tf', blocks.join('\n'));
    this.tf.remove('terraform.tfstate');
    try {
      const {actions, errors} = await this.try('apply');
      this.t.deepEqual(errors, [], 'import succeeds');
      this.t.deepEqual(
        actions,
        Object.fromEntries(instances.map(({address}) => [address, 'import'])),
        'import plans no change',
      );
    } finally {
      this.tf.remove('imports.tf');
      if (this.tf.instances().length < instances.length) this.tf.write('terraform.tfstate', state);
    }
  }

  /** Destroys, and checks that each object that was in state is gone from the cluster. */
  async destroy(): Promise<void> {
    const instances = this.tf.instances();
    if (!instances.length) return;
    this.t.deepEqual((await this.try('destroy')).errors, [], 'destroy succeeds');
    this.t.deepEqual(this.tf.instances(), []);
    for (const instance of instances) {
      const {kind, metadata} = await objectBehind(instance);
      const name = dig(metadata, 'name');
      if (!kind || typeof name !== 'string' || instance.attributes.cluster) continue;
      const namespace = String(dig(metadata, 'namespace') ?? '');
      // A kind that is no longer served has gone with its definition.
      if (!(await this.kube.api(kind).catch(() => undefined))) continue;
      const live = await this.kube.find(kind, name, namespace);
      this.t.true(
        !live || live.metadata.uid !== (dig(metadata, 'uid') ?? live.metadata.uid),
        `${instance.address} is gone`,
      );
    }
  }
}

async function objectBehind({type, attributes}: Instance) {
  const manifest = dig(attributes, 'manifest', 'value');
  if (manifest)
    return {kind: `${dig(manifest, 'apiVersion')}/${dig(manifest, 'kind')}`, metadata: dig(manifest, 'metadata')};
  const [, entry] =
    Object.entries(kinds).find(([name, {old}]) => [name, old].includes(type.replace('kubernetes_', ''))) ?? [];
  const api = (await entry?.load())?.default.api;
  return {
    kind: api && `${api.apiVersion}/${api.kind}`,
    metadata: dig(attributes, 'metadata', 0) ?? attributes.metadata,
  };
}

export interface Needs {
  /** Relies on the simulator, or disturbs the whole cluster. Reported as skipped on a user's own cluster. */
  simulated?: boolean;
  /** Autopilot mutates the objects in the test's namespace. */
  autopilot?: boolean;
  /** Uses a feature of this CLI, whichever one `TF` picks. */
  cli?: string;
  /** Each launch of the plugin is a real one, over TLS. */
  everyLaunch?: boolean;
}

type Body = (scenario: Scenario) => Promise<void>;

const queue: (() => void)[] = [];
let running = 0;

/** Declares an acceptance test. Whatever it leaves in state is destroyed, and checked to be gone. */
export function scenario(title: string, ...rest: [Body] | [Needs, Body]): void {
  const [needs, body] = rest.length === 1 ? [{} as Needs, rest[0]] : rest;
  const declare = (needs.simulated || needs.autopilot) && !simulated ? test.skip : test;
  declare(title, async (t) => {
    if (running++ >= AT_ONCE) await new Promise<void>((resolve) => queue.push(resolve));
    const current = new Scenario(t);
    try {
      current.tf.sparesLaunches = !needs.everyLaunch;
      if (needs.cli) current.tf.cli = await resolveCli(needs.cli);
      const labels = needs.autopilot ? {'bowline.test/autopilot': 'true'} : undefined;
      await current.kube.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name: current.ns, labels}});
      await body(current);
      await current.destroy();
    } finally {
      if (current.tf.instances().length) await current.try('destroy');
      await current.kube.delete('Namespace', current.ns);
      current.tf.remove('.');
      running--;
      queue.shift()?.();
    }
  });
}
