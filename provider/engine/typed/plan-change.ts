// The plan of a typed resource, with all that takes the cluster: the verdict on a replacement, and dry runs.
import {immutableFieldsIn, type ImmutableChange} from '../../objects/immutability.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef} from '../../objects/reference.ts';
import {withStandIns} from '../../objects/unknowns.ts';
import {refOf, type Kind} from '../../schema/resource.ts';
import {textAt} from '../../schema/state.ts';
import type {JsonObject} from '../../support/json.ts';
import {hasUnknown, type Path, type State} from '../../terraform/value.ts';
import {checkOnServer} from '../writes/dry-run.ts';
import {warnOfNarrowing} from '../replacement/narrowing.ts';
import {checkIfReplacing, checkReplacement, rememberPlannedCreate} from '../replacement/checks.ts';
import {forcedReplacements, type ProposedUpdate} from '../replacement/replacement.ts';
import type {Session} from '../session/session.ts';
import type {Successor} from '../replacement/successor.ts';
import {SILENT_REPORT, type PlanInput} from './plan/context.ts';
import {planState, replacedPath} from './plan/plan.ts';
import {TypedWrite, type LifecycleHooks} from './write.ts';

type TypedKind = Kind & LifecycleHooks;

export async function planChange(
  kind: TypedKind,
  input: Omit<PlanInput, 'report'>,
  keepsInPlace: (path: Path) => boolean,
  session: Session,
) {
  const {config, prior} = input;
  const ref = refOf(kind.api, prior ?? config);
  const {state, privateState, edit} = planState(kind, {
    ...input,
    report: session.diagnostics,
    subject: describeRef(ref),
  });
  const pathOf = (change: Pick<ImmutableChange, 'path'>) => replacedPath(kind.shape, state, change);
  const uid = privateState.foundUid ?? textAt(prior, 'metadata', 'uid');

  /** The write for this configuration, with earlier values in place of unknown ones. */
  const trialWrite = (from: State | null) => {
    const standIns = withStandIns(config as JsonObject, (prior ?? {}) as JsonObject);
    const known = standIns.value as State;
    const planned = planState(kind, {...input, config: known, prior: from, report: SILENT_REPORT}).state;
    return {standIns, write: new TypedWrite(kind, {prior: from, planned, config: known}, from ? privateState : {})};
  };
  const successor = (): Successor => {
    const {standIns, write} = trialWrite(null);
    const checkStored = (stored: KubeObject) => write.refuseDroppedFields({sent: write.wanted, stored});
    return {
      ...standIns,
      value: write.newObject(),
      context: write.errorContext,
      ...(write.setsBowlineOnlyFields() && {checkStored}),
    };
  };

  let forced: ImmutableChange[] = [];
  if (prior && edit) {
    const update: ProposedUpdate = {
      ref,
      uid,
      candidates: (live) =>
        immutableFieldsIn(kind.fieldFacts, live ? {...edit, live: kind.modelOf(live, prior)} : edit).changes.filter(
          (change) => !keepsInPlace(pathOf(change)),
        ),
      tryUpdate: (live, short) => trialWrite(prior).write.update(live, short, true),
      locate: (path) => pathOf({path}),
    };
    forced = await forcedReplacements(update, session);
    if (forced.length)
      await checkReplacement({stored: kind.expand(prior), isOurs: !privateState.foundUid, successor}, session);
    else await warnOfNarrowing(edit.before, edit.after, session);
  } else if (!prior && !kind.existing) {
    rememberPlannedCreate(ref, session);
    await checkIfReplacing(ref, successor, session);
  }

  const isTried =
    state !== prior && !forced.length && !session.diagnostics.failed && !kind.secretValues && (prior || !kind.existing);
  if (isTried && session.settings.dryRun !== 'off' && !hasUnknown(config)) {
    const write = new TypedWrite(kind, {prior, planned: state, config}, privateState);
    await checkOnServer({verb: prior ? 'update' : 'create', ref, context: write.errorContext}, session, (short) =>
      write.send(short, true),
    );
  }
  return {state, privateState, replace: forced.map(pathOf)};
}
