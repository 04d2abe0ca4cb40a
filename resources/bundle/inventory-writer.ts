// The writes of the inventory in one apply. The bundle's own webhook may guard it, and this apply may be what mends that,
// so a write that waits for that webhook holds nothing else back.
import {
  inventoryRef,
  overtaken,
  readInventory,
  titleOf,
  writeInventory,
  type BundleName,
  type Inventory,
  type InventoryStamp,
} from '../../provider/engine/bundle/inventory.ts';
import {withNamespaceAdvice} from '../../provider/engine/bundle/namespace.ts';
import {Stages} from '../../provider/engine/bundle/stages.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {newNonce} from '../../provider/kube/index.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {textIn} from '../../provider/support/json.ts';
import type {Progress} from './state.ts';

export class InventoryWriter {
  private readonly attempt = newNonce();
  private readonly writes: Stages;
  private stored?: KubeObject;

  /** Brings `progress` up to date with each write. `objects` are those that the inventory has to cover by then. */
  constructor(
    private readonly bundle: BundleName,
    found: Inventory | undefined,
    private readonly progress: Progress,
    private readonly owner: string,
    private readonly objects: () => KubeObject[],
    private readonly session: Session,
  ) {
    this.stored = found?.stored;
    this.writes = new Stages(objects(), session);
    if (found) progress.owner = found.owner;
  }

  begin(): Promise<void> {
    return this.write(this.progress.creating ? 'creating' : 'updating').catch((error: unknown) => {
      throw (error instanceof AggregateError && withNamespaceAdvice(error.errors[0])) || error;
    });
  }

  /** Throws if another run has begun since. Our own first write may still be waiting. */
  async confirm(): Promise<void> {
    const {attempt} = (await readInventory(this.bundle, this.session)) ?? {};
    if (attempt !== this.attempt && attempt !== textIn(this.stored, 'data', 'attempt')) throw overtaken(this.bundle);
  }

  async finish(): Promise<void> {
    await this.writes.finish();
    await this.write('finished');
    await this.writes.finish();
    this.progress.creating = false;
  }

  async giveUp(): Promise<void> {
    await Promise.allSettled([this.writes.finish(true)]);
  }

  private write(status: InventoryStamp['status']): Promise<void> {
    const {bundle, owner, attempt} = this;
    const write = async (session: Session) => {
      this.stored = await writeInventory(bundle, {owner, attempt, status}, this.objects(), this.stored, session);
      Object.assign(this.progress, {owner, attempt, inventoryUid: this.stored.metadata.uid});
    };
    const context = {action: `write the inventory of ${titleOf(bundle)}`};
    return this.writes.run([{object: {...inventoryRef(bundle).api, metadata: {}}, context, write}]);
  }
}
