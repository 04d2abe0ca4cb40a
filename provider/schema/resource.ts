import type {Json, JsonObject} from '../support/json.ts';
import type {Path, State} from '../terraform/value.ts';
import {single, string} from './combinators.ts';
import {expand} from './expand.ts';
import type {Field} from './field.ts';
import {flatten, type Earlier} from './flatten.ts';
import {durationText} from './rules.ts';
import {looseShape, type Declared, type Report, type Shape, type ShapeRules, type Unsupported} from './shape.ts';

export interface Api {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

export type Operation = 'create' | 'update' | 'delete' | 'read';

/** How far an object is from what was asked of it. */
export type Readiness = {ready: true} | {ready: false; reason: string; hopeless?: boolean};

export interface Wait {
  on: readonly Operation[];
  /** The argument that switches the wait off. Without one, the resource always waits. */
  option?: string;
  until(object: JsonObject, state: State): Readiness;
  /** An object that is gone has finished, as a Job with a short time to live has. */
  mayVanish?: boolean;
}

/** A second spelling of a resource in HCL. The engine works on the declared one. */
export interface Form {
  shape: Shape;
  enter(state: State): State;
  /** Spells a state as `like` is spelled. Import has nothing to go by. */
  leave(state: State, like: State | undefined): State;
  path(path: Path, like: State): Path;
  sameForm(a: State, b: State): boolean;
  /** Whether this configuration changes in place where the declared form would replace. */
  staysInPlace?(path: Path, config: State): boolean;
}

/** What one kind adds to the common lifecycle. All of it is pure. */
export interface Behaviour {
  doc: string;
  api: Api;
  /** The incumbent's schema version for the type. */
  version?: number;
  upgrade?(stored: JsonObject, version: number): Json;
  /** Minutes. An operation that is not named has 20. */
  timeouts?: Partial<Record<Operation, number>>;
  wait?: Wait;
  /** Delete what the object owns before the object itself. */
  deletesInForeground?: boolean;
  /** For fields that are not one to one with the API's. The model is the object under the declared names. */
  convert?: {
    toApi(model: JsonObject): JsonObject;
    fromApi(object: JsonObject, known: {model: JsonObject; state: State} | undefined): JsonObject;
  };
  /** The last word on a plan, for rules that span fields or need the prior state. */
  adjustPlan?(planned: State, change: {prior: State | null; config: State; replaces(): boolean}, report: Report): State;
  /** Adds write-only values to the object about to be sent. `keys` says what they wrote before, and is updated. */
  addWriteOnly?(
    object: JsonObject,
    change: {prior: State | null; config: State},
    keys: Record<string, string[]>,
  ): JsonObject;
  /** Values that no message may quote. An object that has any is never sent for a dry run. */
  secretValues?(config: State): string[];
  /** Objects that the cluster makes by itself, which a listing leaves out. */
  builtIn?(object: JsonObject): boolean;
  form?: Form;
}

export interface Kind extends Behaviour {
  shape: Shape;
  /** State to API object. */
  expand(state: State): JsonObject;
  /** API object to state, with everything in it. */
  flatten(object: JsonObject, earlier?: Earlier): State;
}

export const DEFAULT_TIMEOUT_MINUTES = 20;

export function timeoutsField(minutes: Behaviour['timeouts'] = {}): Field {
  const operations: Operation[] = ['create', 'update', 'delete', ...('read' in minutes ? ['read' as const] : [])];
  const limit = (operation: Operation) =>
    string(
      `How long to ${operation} for. Defaults to "${minutes[operation] ?? DEFAULT_TIMEOUT_MINUTES}m".`,
      durationText,
    );
  const fields = Object.fromEntries(operations.map((operation) => [operation, limit(operation)]));
  return single('Time limits, retries and waits included.', looseShape(fields)).local();
}

export const idField = string('The namespace and name of the object, or its name alone.').serverDefault().local();

/** Completes a kind from its shape. */
export function kindOf(behaviour: Behaviour, shape: Shape): Kind {
  const {convert, api} = behaviour;
  return {
    ...behaviour,
    shape,
    expand(state) {
      const model = expand(shape, state);
      return {apiVersion: api.apiVersion, kind: api.kind, ...(convert?.toApi(model) ?? model)};
    },
    flatten: (object, earlier) => flatten(shape, convert?.fromApi(object, undefined) ?? object, earlier),
  };
}

/** Declares a kind: every field of its model, arguments of our own in `extra`, and how it behaves. */
export function resource<Model>(
  declaration: Behaviour &
    ShapeRules & {
      fields: Declared<Omit<Model, 'apiVersion' | 'kind' | 'status'>>;
      extra?: Record<string, Field>;
    },
): Kind {
  const {fields, extra, ...behaviour} = declaration;
  const declared = fields as Record<string, Field | Unsupported>;
  const all = {id: idField, ...declared, ...extra, timeouts: timeoutsField(behaviour.timeouts)};
  return kindOf(behaviour, looseShape(all, declaration));
}

export const namespaced = (apiVersion: string, kind: string, plural: string): Api => ({
  apiVersion,
  kind,
  plural,
  namespaced: true,
});
export const clusterWide = (...names: Parameters<typeof namespaced>): Api => ({
  ...namespaced(...names),
  namespaced: false,
});
