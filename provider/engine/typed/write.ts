import type {JsonObject} from '../../support/json.ts';
import type {KubeObject, ObjectRef} from '../../kube/index.ts';
import {expand} from '../../schema/expand.ts';
import {locate} from '../../schema/locate.ts';
import type {Kind} from '../../schema/resource.ts';
import {textAt} from '../../schema/state.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import type {Path, State} from '../../terraform/value.ts';
import {fetchSame} from '../common/live.ts';
import {differences} from './drift/admission.ts';
import {reconcile} from './drift/walk.ts';
import {describeRef, refOf} from '../../objects/reference.ts';
import type {Session} from '../common/session.ts';
import {retryingConflicts} from '../common/conflicts.ts';
import {merge} from './merge.ts';
import {applyMergePatch, mergePatch} from '../../objects/merge-patch.ts';
import {patchObject, postObject} from './requests.ts';

/** Steps of the common lifecycle that one kind does its own way, because they take further calls to the cluster. */
export interface Steps {
  /** Create takes over an object that the cluster makes, which this step waits for. */
  existing?(ref: ObjectRef, session: Session): Promise<KubeObject>;
  /** Carries out an update that a patch cannot, or returns undefined to leave it to one. */
  update?(write: TypedWrite, session: Session): Promise<Written | undefined>;
  /** Runs before the wait after a create. Returns false when there is no point in waiting. */
  created?(object: KubeObject, state: State, session: Session): Promise<boolean>;
}

export interface Written {
  /** The model that was sent, merged into the live one. */
  sent: JsonObject;
  stored: KubeObject;
}

/** One create or update of a typed resource, from states to requests. */
export class TypedWrite {
  readonly ref: ObjectRef;
  readonly base: JsonObject;
  readonly wanted: JsonObject;
  writeOnlyKeys: Record<string, string[]>;

  constructor(
    readonly kind: Kind & Steps,
    readonly change: {prior: State | null; planned: State; config: State},
    private readonly earlierKeys: Record<string, string[]> = {},
  ) {
    this.ref = refOf(kind.api, change.prior ?? change.planned);
    this.base = change.prior ? expand(kind.shape, change.prior) : {};
    this.wanted = expand(kind.shape, change.planned);
    this.writeOnlyKeys = earlierKeys;
  }

  async send(session: Session, dryRun = false): Promise<Written> {
    const {kind, ref, change} = this;
    if (!dryRun && this.setsNewerFields()) await this.refuseDroppedFields(session);
    if (!change.prior && !kind.existing) {
      return {sent: this.wanted, stored: await postObject(ref, this.toObject(this.wanted), session, dryRun)};
    }
    const written = change.prior && !dryRun && (await kind.update?.(this, session));
    if (written) return written;
    return retryingConflicts(session, async () => {
      const live = await (change.prior || !kind.existing
        ? fetchSame(ref, textAt(change.prior, 'metadata', 'uid'), session)
        : kind.existing(ref, session));
      const {sent, patch, merged} = this.mergeInto(live);
      if (!Object.keys(patch).length) return {sent, stored: live};
      return {sent, stored: await patchObject(ref, {live, patch, merged}, session, dryRun)};
    });
  }

  mergeInto(live: KubeObject) {
    const {convert, shape} = this.kind;
    const known = {model: this.base, state: this.change.prior ?? this.change.planned};
    const model = convert?.fromApi(live, known) ?? live;
    const sent = merge(shape, this.base, this.wanted, model);
    const patch = mergePatch(convert?.toApi(model) ?? model, this.toObject(sent));
    return {sent, patch, merged: applyMergePatch(live, patch)};
  }

  toObject(model: JsonObject): JsonObject {
    const {api, convert, addWriteOnly} = this.kind;
    const object = {apiVersion: api.apiVersion, kind: api.kind, ...(convert?.toApi(model) ?? model)};
    this.writeOnlyKeys = {...this.earlierKeys};
    return addWriteOnly?.(object, this.change, this.writeOnlyKeys) ?? object;
  }

  toModel(object: JsonObject): JsonObject {
    return this.kind.convert?.fromApi(object, {model: this.wanted, state: this.change.planned}) ?? object;
  }

  locate(apiPath: string): Path {
    return locate(this.kind.shape, this.change.planned, apiPath);
  }

  private setsNewerFields(): boolean {
    let found = false;
    reconcile(this.kind.shape, this.base, this.wanted, {
      accepts({newer, live, additions}) {
        found ||= newer === true && live !== undefined && additions !== 'guarded';
        return !found;
      },
    });
    return found;
  }

  /** A server drops a field whose feature gate is off without a word. A dry run shows that before anything is written. */
  private async refuseDroppedFields(session: Session): Promise<void> {
    const trial = await this.send({...session, onWarning: undefined}, true).catch(() => undefined);
    const found = trial ? differences(this.kind.shape, this.wanted, this.toModel(trial.stored)) : [];
    const dropped = found.filter(({newer, live}) => newer && live === undefined).map(({trail}) => String(trail));
    if (!dropped.length) return;
    const problems = dropped.map(
      (field) =>
        new Problem(
          `The cluster would drop a field of ${describeRef(this.ref)}`,
          `It does not store ${field}: it is too old for the field, or the field's feature gate is off. Nothing was written.`,
          this.locate(field),
        ),
    );
    throw new AggregateError(problems);
  }
}
