import {isMissingPermission} from '../../kube/index.ts';
import {droppedFields} from '../../objects/dropped-fields.ts';
import {isTerraform} from '../../objects/managers.ts';
import {applyMergePatch, mergePatch} from '../../objects/merge-patch.ts';
import {withMetadata, type KubeObject} from '../../objects/object.ts';
import type {FieldPath} from '../../objects/path.ts';
import {describeRef, type ObjectRef} from '../../objects/reference.ts';
import {keepingGrownSize} from '../../objects/storage.ts';
import {expand} from '../../schema/expand.ts';
import {locate} from '../../schema/locate.ts';
import {refOf, type Kind} from '../../schema/resource.ts';
import {textAt} from '../../schema/state.ts';
import {isEmptyObject, type JsonObject} from '../../support/json.ts';
import type {Path, State} from '../../terraform/value.ts';
import {growClaimTemplates, resumingResize, withLiveClaimTemplates} from '../writes/claim-templates.ts';
import {retryingConflicts} from '../writes/conflicts.ts';
import {fieldDropped, type ErrorContext} from '../session/failures.ts';
import {retryWithDerivedFamilies} from '../writes/ip-families.ts';
import {fetchSame} from '../reads/live.ts';
import type {ClusterResource, Session} from '../session/session.ts';
import {isUnanswered} from '../session/unanswered.ts';
import {walkDifferences} from './drift/walk.ts';
import {merge} from './merge.ts';
import type {PrivateState} from './private-state.ts';

/** Steps of the common lifecycle that one kind does its own way, because they take further calls to the cluster. */
export interface LifecycleHooks {
  /** Create takes over an object that the cluster makes, which this step waits for. */
  existing?(ref: ObjectRef, session: Session): Promise<KubeObject>;
  /** Wraps the whole lifecycle. */
  extend?(resource: ClusterResource): ClusterResource;
  /** Runs before the wait after a create. Returns false when there is no point in waiting. */
  created?(object: KubeObject, state: State, session: Session): Promise<boolean>;
}

export interface WriteResult {
  /** The model that was sent, merged into the live one. */
  sent: JsonObject;
  stored: KubeObject;
}

/** One create or update of a typed resource, from states to requests: POST to create, a merge patch to update. */
export class TypedWrite {
  readonly ref: ObjectRef;
  /** The models of the prior state and of the plan. */
  readonly base: JsonObject;
  readonly wanted: JsonObject;
  writeOnlyKeys: PrivateState['writeOnlyKeys'];

  constructor(
    readonly kind: Kind & LifecycleHooks,
    readonly change: {prior: State | null; planned: State; config: State},
    private readonly earlier: PrivateState = {},
  ) {
    this.ref = refOf(kind.api, change.prior ?? change.planned);
    this.base = change.prior ? expand(kind.shape, change.prior) : {};
    this.wanted = expand(kind.shape, change.planned);
    this.writeOnlyKeys = earlier.writeOnlyKeys;
  }

  get errorContext(): ErrorContext {
    const {kind, change} = this;
    return {
      action: `${change.prior ? 'update' : 'create'} ${describeRef(this.ref)}`,
      locate: (apiPath) => this.locate(apiPath),
      secrets: kind.secretValues?.(change.config),
    };
  }

  /** The uid of the object that the plan was made for. */
  get uid(): string | undefined {
    return this.earlier.foundUid ?? textAt(this.change.prior, 'metadata', 'uid');
  }

  async send(session: Session, dryRun = false): Promise<WriteResult> {
    const {kind, ref, change} = this;
    if (!dryRun && this.setsBowlineOnlyFields()) {
      const trial = await this.send({...session, onWarning: undefined}, true).catch((error: unknown) =>
        // A refusal is left to the write itself, since some webhooks refuse every dry run.
        isUnanswered(error) ? Promise.reject(error) : undefined,
      );
      if (trial) this.refuseDroppedFields(trial);
    }
    if (!change.prior && !kind.existing) return this.create(session, dryRun);
    return retryingConflicts(session, async () => {
      const found = await (change.prior || !kind.existing
        ? fetchSame(ref, this.uid, session)
        : kind.existing(ref, session));
      return this.update(dryRun ? found : await growClaimTemplates(ref, found, this.wanted, session), session, dryRun);
    });
  }

  /** The object that a create sends. */
  newObject(): JsonObject {
    return this.withWriteOnly(this.kind.expand(this.change.planned));
  }

  /** The three-way merge of an update, as the model that results and the patch that gets there. */
  mergeInto(live: KubeObject) {
    const {kind, ref, change} = this;
    const current = kind.modelOf(live, change.prior ?? change.planned);
    let sent = current;
    const object = kind.expand(change.planned, (wanted) => {
      const merged = merge(kind.shape, this.base, wanted, current);
      const adjusted = kind.adjustUpdate?.(merged, {wanted, live: current}) ?? merged;
      return (sent = withLiveClaimTemplates(ref, keepingGrownSize(adjusted, live), live));
    });
    // A conversion may not map every field of the live object back, and the patch must leave those out.
    const unchanged = kind.expand(change.planned, () => current);
    return {sent, patch: mergePatch(unchanged, this.withWriteOnly(object, live))};
  }

  async update(live: KubeObject, session: Session, dryRun: boolean): Promise<WriteResult> {
    const {sent, patch} = this.mergeInto(live);
    if (isEmptyObject(patch)) return {sent, stored: live};
    const send = (body: JsonObject) => patchObject(this.ref, live, body, {...session, dryRun});
    const update = {wanted: this.wanted, live, mayOverride: isTerraform};
    const stored = await send(patch).catch((error: unknown) =>
      retryWithDerivedFamilies(error, applyMergePatch(live, patch), update, (object) => send(mergePatch(live, object))),
    );
    return {sent, stored};
  }

  locate(apiPath: FieldPath): Path {
    return locate(this.kind.shape, this.change.planned, apiPath);
  }

  private create(session: Session, dryRun: boolean): Promise<WriteResult> {
    const [{ref, kind, change}, planned] = [this, this.newObject()];
    const post = async (object: JsonObject) => ({
      sent: object === planned ? this.wanted : kind.modelOf(object, change.planned),
      stored: await session.client.create(ref.api, object as KubeObject, {
        ...session,
        dryRun,
        fieldValidation: 'Strict',
      }),
    });
    return dryRun ? post(planned) : resumingResize(ref, planned, session, post);
  }

  private withWriteOnly(object: JsonObject, live?: KubeObject): JsonObject {
    const keys = (this.writeOnlyKeys = {...this.earlier.writeOnlyKeys});
    return this.kind.addWriteOnly?.(object, {...this.change, live}, keys) ?? object;
  }

  setsBowlineOnlyFields(): boolean {
    let found = false;
    walkDifferences(this.kind.shape, this.base, this.wanted, {
      takeLive({bowlineOnly, live, additions}) {
        found ||= bowlineOnly === true && live !== undefined && additions !== 'keep';
        return !found;
      },
    });
    return found;
  }

  /** A server drops a field whose feature gate is off without a word. A dry run shows that before anything is written. */
  refuseDroppedFields({sent, stored}: WriteResult): void {
    const {kind, change} = this;
    const dropped = droppedFields(kind.fieldFacts, sent, kind.modelOf(stored, change.planned));
    if (!dropped.length) return;
    throw new AggregateError(dropped.map((apiPath) => fieldDropped(this.ref, apiPath, this.locate(apiPath))));
  }
}

/** Sends a patch that holds only if the object is still as `live` has it. */
async function patchObject(
  ref: ObjectRef,
  live: KubeObject,
  patch: JsonObject,
  session: Session & {dryRun: boolean},
): Promise<KubeObject> {
  const options = {...session, fieldValidation: 'Strict' as const};
  const guarded = withMetadata(patch, {resourceVersion: live.metadata.resourceVersion});
  try {
    return await session.client.mergePatch(ref, guarded, options);
  } catch (error) {
    if (!isMissingPermission(error)) throw error;
    // Roles written for the incumbent grant "update" without "patch" on the kinds that it replaces whole.
    return session.client.replace(ref, applyMergePatch(live, patch), options).catch((second: unknown) => {
      throw isMissingPermission(second) ? error : second;
    });
  }
}
