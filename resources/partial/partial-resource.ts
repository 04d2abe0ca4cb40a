// The one lifecycle of resources that own a few entries in an object which someone else made.
import {attempting, type Attempt} from '../../provider/engine/common/failures.ts';
import type {KindName} from '../../provider/engine/common/live.ts';
import {DEFAULT_MANAGER} from '../../provider/objects/ownership.ts';
import {plan} from '../../provider/engine/typed/plan/plan.ts';
import type {ClusterResource, Session} from '../../provider/engine/common/session.ts';
import {timeLimit, withTimeLimit} from '../../provider/engine/common/time-limit.ts';
import {checkOnServer} from '../../provider/engine/common/dry-run.ts';
import {KindNotServedError, type KubeObject} from '../../provider/kube/index.ts';
import {bool, expand, flatten, hasUnknown, idField, kindOf, looseShape, rules} from '../../provider/schema/index.ts';
import {string, textAt, UNKNOWN} from '../../provider/schema/index.ts';
import type {Field, JsonObject, ShapeRules, State} from '../../provider/schema/index.ts';
import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {validate} from '../../provider/schema/validate.ts';
import {Problem, type Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import {applyTo, describeTarget, findTarget} from './target.ts';

/** One write. The models are expanded states, and an absent one has no entries. */
export interface Revision {
  before?: JsonObject;
  after?: JsonObject;
  live: KubeObject;
  manager: string;
  force: boolean;
  diagnostics: Diagnostics;
}

export interface Part extends Pick<ShapeRules, 'check'> {
  doc: string;
  fields: Record<string, Field>;
  kind(state: State): KindName;
  id(state: State): string;
  /** The model with the entries that an object has in place of its own. */
  observe(model: JsonObject, object: JsonObject): JsonObject;
  /** What the manager is to apply, given what it applies now. */
  revise(applied: JsonObject, revision: Revision): JsonObject;
  /** The entries sit in one atomic value, so `revise` has to judge conflicts in place of the server. */
  atomic?: boolean;
  /** Entries that were given up and are still in the object. */
  lingering?(revision: Pick<Revision, 'before' | 'after' | 'live'>): string[];
  secretValues?(state: State): string[];
  upgrade?(state: State): State;
}

const managerOf = (state: State) => textAt(state, 'field_manager') ?? DEFAULT_MANAGER;

const common = {
  id: idField.with({doc: 'Names the object that is changed.'}),
  force: bool('Takes over entries to which another field manager gave a different value.').local(),
  fieldManager: string(
    'The name under which the entries are owned. Resources may share it.',
    rules.matching(/^(?=.*\S).{1,128}$/, 'at most 128 characters, and not blank'),
  )
    .default(DEFAULT_MANAGER)
    .triggers(),
};

export const shapeOf = (part: Part) => looseShape({...part.fields, ...common}, {check: part.check});

export function partialResource(part: Part): ClusterResource {
  const shape = shapeOf(part);
  const block = terraformBlock(shape, part.doc);
  const planner = kindOf({doc: part.doc, api: {apiVersion: '', kind: '', plural: '', namespaced: false}}, shape);
  const described = (state: State) => describeTarget(part.kind(state), state);
  const attempt = (verb: string, state: State): Attempt => ({
    action: `${verb} ${described(state)}`,
    secrets: part.secretValues?.(state),
  });

  /** An object whose kind is no longer served has gone with it. */
  const unlessKindIsGone = <T>(work: Promise<T>) =>
    work.catch((error: unknown) => (error instanceof KindNotServedError ? undefined : Promise.reject(error)));

  function write(state: State, models: Pick<Revision, 'before' | 'after'>, session: Session, dryRun?: boolean) {
    const [manager, force] = [managerOf(state), state.force === true];
    const change = (applied: JsonObject, live: KubeObject) =>
      part.revise(applied, {...models, live, manager, force, diagnostics: session.diagnostics});
    return applyTo({kind: part.kind(state), state, manager, force: force || !!part.atomic, dryRun, change}, session);
  }

  /** Shares the entries with the new manager before the old one lets go, so that they never leave the object. */
  async function handOver(prior: State, planned: State, session: Session): Promise<void> {
    const target = await findTarget(part.kind(planned), planned, session);
    if (!target || part.atomic) return;
    const before = expand(shape, prior);
    await write(planned, {after: part.observe(before, target.live)}, session);
    await write({...planned, field_manager: prior.field_manager}, {before}, session);
  }

  async function converge(prior: State | null, planned: State, session: Session): Promise<void> {
    const models = {before: prior ? expand(shape, prior) : undefined, after: expand(shape, planned)};
    const live = await write(planned, models, session);
    if (!live) {
      const detail = 'It does not exist. This resource changes an object that something else has made.';
      throw new Problem(`Cannot change ${described(planned)}`, detail, ['metadata', 0, 'name']);
    }
    const lingering = part.lingering?.({...models, live}) ?? [];
    if (!lingering.length) return;
    session.diagnostics.warn(
      `Entries stay in ${described(planned)}`,
      `This resource no longer manages ${lingering.join(', ')}, but another field manager still does.`,
    );
  }

  const limited = <T>(verb: string, state: State, session: Session, work: (session: Session) => Promise<T>) =>
    attempting(attempt(verb, state), () => withTimeLimit(timeLimit(state, 'update'), session, work));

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
      const target = await attempting(attempt('read', state), () =>
        unlessKindIsGone(findTarget(part.kind(state), state, session)),
      );
      if (!target) {
        const advice = 'Its entries are planned again once it is back. If it is gone for good, remove this resource.';
        session.diagnostics.warn(`${described(state)} does not exist`, advice);
        return stored;
      }
      const json = expand(shape, state);
      return {...stored, state: flatten(shape, part.observe(json, target.live), {state, json})};
    },

    async plan({prior, config, private: bytes}, session) {
      const {state, replace} = plan(planner, config, prior, {}, session.diagnostics);
      if (state === prior) return {state, private: bytes};
      const known = !hasUnknown(config);
      if (known && !replace.length && !part.secretValues) {
        const models = {before: prior ? expand(shape, prior) : undefined, after: expand(shape, state)};
        await checkOnServer(described(state), attempt('change', state), session, (brief) =>
          write(state, models, brief, true),
        );
      }
      const id = part.id(state);
      return {state: {...state, id: prior && (known || id === prior.id) ? id : UNKNOWN}, replace};
    },

    async apply({prior, planned}, session) {
      const done = {state: {...planned, id: part.id(planned)}};
      if (!prior || managerOf(prior) === managerOf(planned)) {
        await limited('change', planned, session, (timed) => converge(prior, planned, timed));
        return done;
      }
      await limited('change', planned, session, (timed) => handOver(prior, planned, timed));
      try {
        await limited('change', planned, session, (timed) => converge(prior, planned, timed));
        return done;
      } catch (error) {
        session.diagnostics.caught(error);
        return {state: {...prior, field_manager: planned.field_manager}};
      }
    },

    async delete({state}, session) {
      await limited('change', state, session, (timed) =>
        unlessKindIsGone(write(state, {before: expand(shape, state)}, timed)),
      );
    },

    liveUid: async (state, session) =>
      (await unlessKindIsGone(findTarget(part.kind(state), state, session)))?.live.metadata.uid,
  };
}
