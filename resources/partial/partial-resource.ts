// The one lifecycle of resources that own a few entries in an object which someone else made.
import {checkOnServer} from '../../provider/engine/writes/dry-run.ts';
import {withErrorContext, type ErrorContext} from '../../provider/engine/session/failures.ts';
import {findObject} from '../../provider/engine/reads/live.ts';
import {isPlannedAnew} from '../../provider/engine/replacement/checks.ts';
import {rememberForPlan, type ClusterResource, type Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {asFoundIn, byKey, leavingEntries, type Entries} from '../../provider/engine/patch/entries.ts';
import {unsavedManager, withNoted, withUnsavedEntries} from '../../provider/engine/patch/entry-notes.ts';
import {patchEntries} from '../../provider/engine/patch/patch.ts';
import {hasChosenEntries} from '../../provider/engine/patch/presence.ts';
import {declaredReplacements, planState} from '../../provider/engine/typed/plan/plan.ts';
import {KindNotServedError, type KubeObject} from '../../provider/kube/index.ts';
import {DEFAULT_MANAGER} from '../../provider/objects/managers.ts';
import {describeRef, type KindName} from '../../provider/objects/reference.ts';
import {
  bool,
  expand,
  flatten,
  hasUnknown,
  idField,
  looseShape,
  objectOf,
  rules,
  string,
  textAt,
  timeLimit,
  UNKNOWN,
  type Field,
  type JsonObject,
  type ShapeRules,
  type State,
} from '../../provider/schema/index.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {validate} from '../../provider/schema/validate.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Stored} from '../../provider/terraform/provider.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import {targetOf} from '../shared/kind-arguments.ts';
import {encodeMemory, forPredecessor, memoryOf, newMemory, rememberTakenOver, type Memory} from './memory.ts';

/** Entries with the argument that holds them, by its name in the model. */
export type ArgumentEntries = Entries & {field: string};

export interface PartialSpec extends Pick<ShapeRules, 'check'> {
  doc: string;
  fields: Record<string, Field>;
  kind(state: State): KindName;
  id(state: State): string;
  entries(model: JsonObject): ArgumentEntries[];
  /** Throws if the entries do not fit the object. */
  checkLive?(model: JsonObject, live: JsonObject): void;
  secretValues?(state: State): string[];
  upgrade?(state: State): State;
}

export const mapEntries = (model: JsonObject, field: string, ...path: string[]): ArgumentEntries => ({
  field,
  path,
  entries: objectOf(model[field]),
});

/** The model with the entries that an object has in place of its own. */
export const withLiveEntries = (part: PartialSpec, model: JsonObject, live: JsonObject): JsonObject => ({
  ...model,
  ...Object.fromEntries(part.entries(model).map((place) => [place.field, asFoundIn(live, place).entries])),
});

const managerOf = (state: State) => textAt(state, 'field_manager') ?? DEFAULT_MANAGER;

const common = {
  id: idField.with({doc: 'Names the object that is changed.'}),
  force: bool('Takes over entries to which another field manager gave a different value.').local(),
  fieldManager: string(
    'The name under which the entries are owned. Resources may share it.',
    rules.matching(/^(?=.*\S).{1,128}$/, 'at most 128 characters, and not blank'),
  )
    .default(DEFAULT_MANAGER)
    .local({triggersWrite: true}),
};

export const shapeOf = (part: PartialSpec) => looseShape({...part.fields, ...common}, {check: part.check});

export function partialResource(part: PartialSpec): ClusterResource {
  const shape = shapeOf(part);
  const block = terraformBlock(shape, part.doc);
  const refOfState = (state: State) => targetOf(state, part.kind(state));
  const described = (state: State) => describeRef(refOfState(state));
  const entriesOf = (state: State | null) => (state ? part.entries(expand(shape, state)) : []);
  const contextOf = (verb: string, state: State): ErrorContext => ({
    action: `${verb} ${described(state)}`,
    secrets: part.secretValues?.(state),
  });

  const memoryIn = (state: State, bytes: Uint8Array | undefined) =>
    memoryOf(bytes, refOfState(state), entriesOf(state));

  /** An object whose kind is no longer served has gone with it. */
  const unlessKindIsGone = <T>(work: Promise<T>) =>
    work.catch((error: unknown) => (error instanceof KindNotServedError ? undefined : Promise.reject(error)));

  function write(prior: State | null, planned: State, earlier: Memory, session: Session, dryRun?: boolean) {
    const check = (live: KubeObject) => part.checkLive?.(expand(shape, planned), live);
    const {holder, targetUid: uid} = earlier;
    const options = {manager: managerOf(planned), holder, force: planned.force === true, uid, dryRun, check};
    return patchEntries(
      refOfState(planned),
      {before: entriesOf(prior), after: entriesOf(planned)},
      options,
      earlier.displaced,
      session,
    );
  }

  /** Shares the entries with the new manager before the old one lets go, so that they never leave the object. */
  async function changeManager(prior: State, planned: State, earlier: Memory, session: Session): Promise<void> {
    const [ref, saved] = [refOfState(planned), entriesOf(prior)];
    const found = await findObject(ref, session);
    if (!found || saved.some(({atomic}) => atomic)) return;
    const before = withUnsavedEntries(saved, found.live, earlier);
    const after = before.map((place) => asFoundIn(found.live, place));
    await patchEntries(
      ref,
      {before: [], after},
      {manager: managerOf(planned), force: planned.force === true, isHandover: true},
      {},
      session,
    );
    await patchEntries(ref, {before, after: []}, {manager: managerOf(prior), isHandover: true}, {}, session);
  }

  async function converge(prior: State | null, planned: State, earlier: Memory, session: Session): Promise<Stored> {
    const patched = await write(prior, planned, earlier, session);
    if (!patched) {
      const detail = 'It does not exist. This resource changes an object that something else has made.';
      throw new Problem(`Cannot change ${described(planned)}`, detail, ['metadata', 0, 'name']);
    }
    if (patched.stillPresent.length) {
      session.diagnostics.warn(
        `Entries stay in ${described(planned)}`,
        `This resource no longer manages "${patched.stillPresent.join('", "')}", but another field manager still does.`,
      );
    }
    const memory = {holder: earlier.holder, displaced: patched.record, targetUid: patched.uid};
    return {state: {...planned, id: part.id(planned)}, private: encodeMemory(memory)};
  }

  const limited = <T>(verb: string, state: State, session: Session, work: (session: Session) => Promise<T>) =>
    withErrorContext(contextOf(verb, state), () => withTimeLimit(timeLimit(state, 'update'), session, work));

  return {
    schema: {version: 0, block},
    legacy: true,
    validate: (config, diagnostics) => validate(shape, config, diagnostics),

    upgrade(_version, json) {
      const state = blockFromJson(json, block);
      return part.upgrade?.(state) ?? state;
    },

    async read(stored, session) {
      const {state} = stored;
      const target = await withErrorContext(contextOf('read', state), () =>
        unlessKindIsGone(findObject(refOfState(state), session)),
      );
      if (!target) {
        const advice = 'Its entries are planned again once it is back. If it is gone for good, remove this resource.';
        session.diagnostics.warn(`${described(state)} does not exist`, advice);
        return stored;
      }
      const [{live}, json, earlier] = [target, expand(shape, state), memoryIn(state, stored.private)];
      const [saved, ours] = [part.entries(json), {holder: earlier.holder, manager: managerOf(state)}];
      const held = withUnsavedEntries(saved, live, ours);
      const unsaved = leavingEntries({before: held, after: saved}).flatMap((place) => [...byKey(place).keys()]);
      if (unsaved.length) {
        const detail = `It took over "${unsaved.join('", "')}". An apply puts back whatever the configuration lacks of that.`;
        session.diagnostics.warn(`An update of ${described(state)} never reached state`, detail);
      }
      const displaced = withNoted(earlier.displaced, live, held, ours);
      rememberForPlan(session, () => rememberTakenOver(refOfState(state), displaced, session));
      const fresh = flatten(shape, withLiveEntries(part, json, live), {state, json});
      const unfinished = unsaved.length > 0 || undefined;
      return {
        state: {...fresh, field_manager: unsavedManager(held, live, ours) ?? fresh.field_manager},
        private: encodeMemory({holder: earlier.holder, displaced, targetUid: live.metadata.uid, unfinished}),
      };
    },

    async plan({prior, config, private: bytes}, session) {
      const plan = planState({shape}, {config, prior, privateState: {}, report: session.diagnostics});
      const [{state}, replace] = [plan, declaredReplacements(shape, plan)];
      // The entries went with the object that was there, so something must differ for an apply to follow.
      if (prior && !replace.length && isPlannedAnew(refOfState(prior), session))
        return {state: {...state, id: UNKNOWN}, private: bytes};
      if (state === prior)
        return {state: memoryIn(prior, bytes).unfinished ? {...state, id: UNKNOWN} : state, private: bytes};
      const known = !hasUnknown(config);
      if (known && !replace.length && !part.secretValues) {
        const tried = {verb: 'update', ref: refOfState(state), context: contextOf('change', state)} as const;
        await checkOnServer(tried, session, (short) => write(prior, state, newMemory(), short, true));
      }
      const id = part.id(state);
      const handedOn = prior || bytes?.length ? bytes : forPredecessor(refOfState(state), session);
      return {state: {...state, id: prior && (known || id === prior.id) ? id : UNKNOWN}, replace, private: handedOn};
    },

    async apply({prior, planned, private: bytes}, session) {
      // The successor in a replacement is handed its predecessor's private state.
      const earlier = prior ? memoryIn(prior, bytes) : newMemory();
      const finish = () => limited('change', planned, session, (timed) => converge(prior, planned, earlier, timed));
      if (!prior || managerOf(prior) === managerOf(planned)) return finish();
      await limited('change', planned, session, (timed) => changeManager(prior, planned, earlier, timed));
      return finish().catch((error: unknown) => {
        session.diagnostics.caught(error);
        return {state: {...prior, field_manager: planned.field_manager}, private: bytes};
      });
    },

    async delete({state, private: bytes}, session) {
      const [change, {holder, displaced}] = [{before: entriesOf(state), after: []}, memoryIn(state, bytes)];
      await limited('change', state, session, (timed) =>
        unlessKindIsGone(
          patchEntries(
            refOfState(state),
            change,
            {manager: managerOf(state), holder, force: state.force === true},
            displaced,
            timed,
          ),
        ),
      );
    },

    describe: (state) => `the change of ${described(state)}`,
    targetUid: (stored) => memoryIn(stored.state, stored.private).targetUid,
    async isPresent({state, private: bytes}, session) {
      const found = await unlessKindIsGone(findObject(refOfState(state), session));
      return (
        found !== undefined &&
        hasChosenEntries(found.live, entriesOf(state), memoryIn(state, bytes).displaced, managerOf(state))
      );
    },
    liveUid: async (state, session) =>
      (await unlessKindIsGone(findObject(refOfState(state), session)))?.live.metadata.uid,
  };
}
