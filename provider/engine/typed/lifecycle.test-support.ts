// The one way from the table tests into the provider. It makes the calls that Terraform makes, against a small server.
import {registry} from '../../../resources/index.ts';
import {kinds} from '../../../resources/kinds.ts';
import {readinessCheckOf} from '../../../resources/manifest/state.ts';
import {createProvider} from '../../config/registry.ts';
import {Diagnostics} from '../../terraform/diagnostics.ts';
import {formatPath, isState, sameValue, UNKNOWN} from '../../terraform/value.ts';
import {waitOfState} from './apply.ts';
import {ApiServer} from './testing/api-server.test-support.ts';

export {UNKNOWN};

const MOVED_VERSION = /^metadata\.(generation|resource_version): .* -> unknown$/;

/** One resource in state, and the server that holds its object. */
export class Lifecycle {
  server = new ApiServer();
  stored;

  /** `settings` are arguments of the provider block. */
  static async start(t, settings = {}) {
    const lifecycle = new Lifecycle();
    lifecycle.provider = createProvider(registry);
    const host = await lifecycle.server.listen(t);
    lifecycle.provider.configure(complete(lifecycle.provider.block, {host, ...settings}), new Diagnostics());
    return lifecycle;
  }

  get state() {
    return this.stored.state;
  }

  /** The private state, decoded. */
  get privateText() {
    return Object.values(JSON.parse(Buffer.from(this.stored.private).toString()))
      .map(atob)
      .join();
  }

  async refresh() {
    this.stored = (await call((context) => this.resource.read(this.stored, context))).result;
  }

  /**
   * Refreshes and plans. `changes` has a line for each difference, `moves` names the versions that the write is to move,
   * and `replace` has the paths that force a new object.
   */
  async plan({type, body}) {
    this.resource = await this.provider.resources[type]();
    if (this.stored) await this.refresh();
    const change = {
      prior: this.stored?.state ?? null,
      config: complete(this.resource.schema.block, body),
      private: this.stored?.private,
    };
    await call(({diagnostics}) => this.resource.validate(change.config, diagnostics));
    const {result, warnings} = await call((context) => this.resource.plan(change, context));
    const lines = change.prior ? changesBetween(change.prior, result.state) : ['create'];
    const edits = lines.filter((line) => !MOVED_VERSION.test(line));
    return {
      state: result.state,
      // A plan that only moves versions must not pass for an empty one.
      changes: edits.length ? edits : lines,
      moves: lines.flatMap((line) => MOVED_VERSION.exec(line)?.[1] ?? []),
      replace: (result.replace ?? []).map(shortPath),
      warnings,
      request: {...change, planned: result.state, private: result.private},
    };
  }

  /** Creates or updates. As in Terraform, an empty plan is not applied, and its private state is not kept. */
  async apply(configuration) {
    const plan = await this.plan(configuration);
    if (plan.replace.length) throw new Error(`The plan replaces the object for ${plan.replace}.`);
    if (!plan.changes.length) return plan;
    const {result, warnings} = await call((context) => this.resource.apply(plan.request, context));
    this.stored = result;
    return {...plan, warnings: [...plan.warnings, ...warnings]};
  }

  /** Has `manager` make the object that a configuration describes. It is not in state afterwards. */
  async createAs(manager, configuration) {
    this.server.manager = manager;
    await this.apply(configuration);
    this.server.manager = this.stored = undefined;
  }

  async import() {
    const {name, namespace} = this.server.object.metadata;
    const id = namespace ? `${namespace}/${name}` : name;
    this.stored = (await call((context) => this.resource.import({id}, context))).result;
  }

  /** Takes state as hashicorp/kubernetes leaves it: the whole object, its own arguments, and no private state of ours. */
  async switchFromIncumbent({body}) {
    await this.import();
    const waits = Object.entries(body).filter(([name]) => name.startsWith('wait_'));
    const state = structuredClone({...this.state, ...Object.fromEntries(waits)});
    this.stored = {state, private: Buffer.from('{"schema_version":"1"}')};
  }

  async readDataSource(type, body) {
    const source = await this.provider.dataSources[type]();
    return (await call((context) => source.read(complete(source.schema.block, body), context))).result;
  }
}

async function call(work) {
  const diagnostics = new Diagnostics();
  const result = await work({diagnostics, signal: new AbortController().signal, defer: () => false});
  const lines = diagnostics.all.map(({summary, detail, path}) => ({summary, detail, path: path && shortPath(path)}));
  if (diagnostics.failed) throw new Error(JSON.stringify(lines));
  return {result, warnings: lines};
}

/** A block as Terraform sends it: with null for each missing argument, and a list for each kind of block. */
function complete({attributes, blocks}, written) {
  const stray = Object.keys(written).find((name) => !attributes[name] && !blocks[name]);
  if (stray) throw new Error(`The schema has no "${stray}" here.`);
  const state = {};
  for (const name in attributes) state[name] = written[name] ?? null;
  for (const [name, {nesting, block}] of Object.entries(blocks)) {
    if (written[name] === UNKNOWN) state[name] = UNKNOWN;
    else {
      const items = [written[name] ?? []].flat().map((item) => complete(block, item));
      state[name] = nesting === 'single' ? (items[0] ?? null) : items;
    }
  }
  return state;
}

/** Without the index of a first item, which most blocks are. */
const shortPath = (path) => formatPath(path.filter((step) => step !== 0));

function show(value) {
  if (value === UNKNOWN) return 'unknown';
  return Array.isArray(value) && value.some(isState) ? 'blocks' : JSON.stringify(value);
}

/** `path: old -> new` for an argument, and `+ path` or `- path` for a block or a key that comes or goes. */
function changesBetween(before, after, path = []) {
  if (sameValue(before, after)) return [];
  if (before === undefined) return [`+ ${shortPath(path)}`];
  if (after === undefined) return [`- ${shortPath(path)}`];
  const areBlocks = [before, after].every((value) => Array.isArray(value) && value.every(isState));
  if (!areBlocks && !(isState(before) && isState(after)))
    return [`${shortPath(path)}: ${show(before)} -> ${show(after)}`];
  return Object.keys({...before, ...after}).flatMap((key) =>
    changesBetween(before[key], after[key], [...path, areBlocks ? Number(key) : key]),
  );
}

/** The types that wait for their object, without their deprecated names. */
export async function typesThatWait() {
  const current = Object.entries(kinds).filter(([, {supersededBy}]) => !supersededBy);
  const loaded = await Promise.all(current.map(async ([name, {load}]) => [name, (await load()).default]));
  return loaded.filter(([, kind]) => kind.wait).map(([name]) => name);
}

/** How a type's wait judges an object. `state` holds the resource's own arguments, such as `target_state`. */
export async function readiness(type, object, state = {}) {
  const kind = (await kinds[type].load()).default;
  return verdict(
    waitOfState(kind, {[kind.wait.option]: true, ...state})({
      apiVersion: kind.api.apiVersion,
      kind: kind.api.kind,
      ...object,
    }),
  );
}

/** How a manifest's `wait { rollout = true }` judges an object of a type's kind. */
export async function rolloutReadiness(type, object) {
  const {apiVersion, kind} = (await kinds[type].load()).default.api;
  const whole = {apiVersion, kind, ...object};
  return verdict(readinessCheckOf({wait: [{rollout: true}]}, whole)(whole));
}

const verdict = ({ready, failed, reason}) =>
  ready ? {status: 'ready'} : {status: failed ? 'failed' : 'waiting', reason};
