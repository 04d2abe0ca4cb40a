// Makes the calls that Terraform makes for one resource, in this process. The only file that starts a provider.
import {createProvider, type Registry} from '../../provider/config/registry.ts';
import {lazy} from '../../provider/support/lazy.ts';
import {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import type {Call, Plan, Resource, Stored} from '../../provider/terraform/provider.ts';
import {blockFromJson, impliedType, type Block} from '../../provider/terraform/schema.ts';
import {hasUnknown, UNKNOWN, type State, type Value} from '../../provider/terraform/value.ts';
import {registry} from '../../resources/index.ts';
import type {Connection} from '../../test-cluster/api.ts';
import {mismatches, valueAt, type Mismatch} from './consistency.ts';

/** A call that would hang fails instead. */
const CALL_LIMIT_MS = 60_000;

export type Planned =
  | {action: 'none' | 'create' | 'update' | 'replace'; plan: Plan; error?: undefined}
  | {action: 'refused'; error: string; inValidation?: boolean};

export interface Applied {
  stored: Stored | null;
  error?: string;
  /** The final plan was a replacement that the first was not, so Terraform went no further. */
  stopped?: boolean;
  /** Between the first plan and the final one, which Terraform never tolerates. */
  replanned?: Mismatch[];
  /** Between the final plan and the result. */
  unplanned?: Mismatch[];
}

async function calling<T>(work: (call: Call) => T | Promise<T>): Promise<{result?: T; error?: string}> {
  const diagnostics = new Diagnostics();
  const interrupt = new AbortController();
  const timer = setTimeout(() => interrupt.abort(), CALL_LIMIT_MS);
  let result: T | undefined;
  try {
    result = await work({diagnostics, signal: interrupt.signal, defer: () => false});
  } catch (error) {
    diagnostics.caught(error);
  }
  clearTimeout(timer);
  const first = diagnostics.all.find(({severity}) => severity === 'error');
  return {result, error: first && `${first.summary}: ${first.detail}`};
}

const registries = new Map<string, Registry>();

/** Offers one type, which is loaded once. Binding every type and importing it anew would cost more than most plans. */
function registryOf(type: string): Registry {
  const load = registry.resources[type];
  const others = {dataSources: {}, fleetDataSources: {}, ephemerals: {}, actions: {}, functions: {}};
  const known = registries.get(type) ?? {...others, resources: load ? {[type]: lazy(load)} : {}};
  registries.set(type, known);
  return known;
}

export class Terraform {
  readonly block: Block;

  private constructor(private readonly resource: Resource) {
    this.block = resource.schema.block;
  }

  /** Starts a provider. Without a connection, its host is unknown. */
  static async start(type: string, connection?: Connection, more = {}): Promise<Terraform> {
    const provider = createProvider(registryOf(type));
    const settings = {host: connection?.server, cluster_ca_certificate: connection?.ca, token: connection?.token};
    const config = blockFromJson({...settings, ...more}, provider.block);
    provider.configure(connection ? config : {...config, host: UNKNOWN}, new Diagnostics());
    const load = provider.resources[type];
    if (!load) throw new Error(`The provider has no ${type}.`);
    return new Terraform(await load());
  }

  get legacy(): boolean {
    return Boolean(this.resource.legacy);
  }

  async refresh(stored: Stored): Promise<Applied> {
    const {result = stored, error} = await calling((call) => this.resource.read(stored, call));
    return {stored: result, error};
  }

  async import(id: string): Promise<Applied> {
    const {result, error} = await calling((call) => this.resource.import?.({id}, call));
    return result && !error ? this.refresh(result) : {stored: null, error};
  }

  async plan(prior: Stored | null, config: State): Promise<Planned> {
    const invalid = await calling(({diagnostics}) => this.resource.validate(config, diagnostics));
    if (invalid.error) return {action: 'refused', error: invalid.error, inValidation: true};
    const first = await this.planChange(prior?.state ?? null, config, prior?.private);
    if (!prior || first.error !== undefined) return first;
    const {state, replace = []} = first.plan;
    const differs = (a: Value, b: Value) => hasUnknown(b) || mismatches(a, b).length > 0;
    // Terraform ignores a path whose value stays.
    if (replace.some((path) => differs(valueAt(prior.state, path), valueAt(state, path)))) {
      const second = await this.planChange(null, config, first.plan.private);
      return second.error === undefined ? {...second, action: 'replace'} : second;
    }
    return {...first, action: hasUnknown(state) || this.compare(prior.state, state).length ? 'update' : 'none'};
  }

  /** A tainted resource is planned as a new one, which is told nothing of the old. */
  async planTainted(config: State): Promise<Planned> {
    const planned = await this.plan(null, config);
    return planned.error === undefined ? {...planned, action: 'replace'} : planned;
  }

  /** The delete of a replacement gets the private data of its successor's plan. Returns the error, if there is one. */
  async deleteReplaced({state}: Stored, successor: Plan): Promise<string | undefined> {
    return (await calling((call) => this.resource.delete({state, private: successor.private}, call))).error;
  }

  /** `config` is the one that was planned, with its unknown values resolved. */
  async apply(before: Stored | null, planned: Planned, config: State): Promise<Applied> {
    if (planned.action === 'refused' || planned.action === 'none') return {stored: before, error: planned.error};
    let prior = before;
    if (prior && planned.action === 'replace') {
      const error = await this.deleteReplaced(prior, planned.plan);
      if (error) return {stored: prior, error};
      prior = null;
    }
    const final = await this.plan(prior, config);
    if (final.action === 'refused') return {stored: prior, error: final.error};
    if (final.action === 'replace') return {stored: prior, stopped: true};
    const replanned = this.compare(planned.plan.state, final.plan.state);
    if (replanned.length || final.action === 'none') return {stored: prior, replanned};

    const {state, private: bytes} = final.plan;
    const change = {prior: prior?.state ?? null, planned: state, config, private: bytes};
    const {result, error} = await calling((call) => this.resource.apply(change, call));
    if (!result) return {stored: prior && {state: prior.state, private: bytes}, error};
    if (hasUnknown(result.state)) return {stored: result, error: 'The apply returned an unknown value.'};
    return {stored: result, error, unplanned: this.compare(state, result.state)};
  }

  /** Returns the error, if there is one. */
  async destroy(stored: Stored): Promise<string | undefined> {
    const planned = await calling((call) => this.resource.planDelete?.(stored, call));
    return planned.error ?? (await calling((call) => this.resource.delete(stored, call))).error;
  }

  private async planChange(prior: State | null, config: State, bytes: Uint8Array | undefined): Promise<Planned> {
    const {result, error} = await calling((call) => this.resource.plan({prior, config, private: bytes}, call));
    return result && !error ? {action: 'create', plan: result} : {action: 'refused', error: error ?? 'No plan'};
  }

  private compare(earlier: State, later: State): Mismatch[] {
    return mismatches(earlier, later, impliedType(this.block));
  }
}
