// One resource's state, with the checks of its plans that need no knowledge of its object.
import type {Stored} from '../../provider/terraform/provider.ts';
import type {State} from '../../provider/terraform/value.ts';
import {mismatches, type Mismatch} from './consistency.ts';
import {quoted, type Fault} from './finding.ts';
import {fieldText, pathText} from './json-paths.ts';
import type {Server} from './server.ts';
import {Terraform, type Applied, type Planned} from './terraform.ts';

export class CheckedResource {
  stored: Stored | null = null;

  constructor(
    private readonly server: Server,
    private readonly type: string,
    private readonly form: string,
    private readonly faults: Fault[],
    /** Takes out of a fault's detail what differs from run to run. */
    private readonly plain = (detail: string) => detail,
  ) {}

  fault(check: Fault['check'], summary: string, detail?: string, field?: string): void {
    this.faults.push({check, form: this.form, summary, detail: detail && this.plain(detail), field});
  }

  /** Starts a run, which remembers nothing of an earlier one, and refreshes. */
  async start(): Promise<Terraform> {
    const terraform = await Terraform.start(this.type, this.server.connection);
    await this.refresh(terraform);
    return terraform;
  }

  async import(id: string): Promise<void> {
    const {stored, error} = await (await Terraform.start(this.type, this.server.connection)).import(id);
    if (!stored || error) this.fault('plan', 'the import fails', error);
    this.stored = stored;
  }

  async apply(terraform: Terraform, planned: Planned, config: State): Promise<Applied> {
    const applied = await terraform.apply(this.stored, planned, config);
    this.stored = applied.stored;
    this.checkMismatches('the final plan differs from the first', applied.replanned);
    if (!applied.error) this.checkMismatches('the apply differs from its plan', applied.unplanned);
    return applied;
  }

  async checkNextPlan(terraform: Terraform, config: State): Promise<void> {
    await this.refresh(terraform);
    const next = await terraform.plan(this.stored, config);
    if (next.error !== undefined) return this.fault('plan', 'the next plan fails', next.error);
    if (next.action === 'none') return;
    const summary = `the next plan is not empty: ${next.action}`;
    const found = mismatches(this.stored?.state, next.plan.state);
    if (found.length) this.checkMismatches(summary, found);
    else this.fault('plan', summary);
  }

  async destroy(): Promise<void> {
    if (!this.stored) return;
    const terraform = await this.start();
    const error = await terraform.destroy(this.stored);
    if (error) this.fault('plan', 'a destroy fails', error);
    this.stored = null;
  }

  /** The first half of a tainted resource's replacement. */
  async destroyTainted(terraform: Terraform, config: State): Promise<void> {
    if (!this.stored) return;
    const planned = await terraform.planTainted(config);
    const error = planned.error ?? (await terraform.deleteReplaced(this.stored, planned.plan));
    if (error) this.fault('plan', 'the delete of a tainted resource fails', error);
    this.stored = null;
  }

  async refresh(terraform: Terraform): Promise<void> {
    if (!this.stored) return;
    const {stored, error} = await terraform.refresh(this.stored);
    if (!stored || error) this.fault('plan', 'a refresh fails or finds nothing', error);
    else this.stored = stored;
  }

  checkMismatches(summary: string, [found]: Mismatch[] = []): void {
    if (!found) return;
    const {path, planned, actual} = found;
    this.fault('plan', summary, `${pathText(path)}: ${quoted(planned)}, then ${quoted(actual)}`, fieldText(path));
  }
}
