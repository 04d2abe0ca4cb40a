import type {FieldFacts} from '../objects/field-facts.ts';
import type {Readiness} from '../objects/readiness.ts';
import {refTo, type ApiKind, type ObjectRef} from '../objects/reference.ts';
import type {Json, JsonObject} from '../support/json.ts';
import type {Path, State} from '../terraform/value.ts';
import {fieldFactsOf} from './change-rules.ts';
import {string} from './combinators.ts';
import {expand} from './expand.ts';
import type {Field} from './field.ts';
import {flatten} from './flatten.ts';
import {looseShape, type Declared, type Report, type Shape, type ShapeRules, type Unsupported} from './shape.ts';
import {textAt} from './state.ts';
import {timeoutsField, type Operation, type TimeoutMinutes} from './timeouts.ts';

export interface Wait {
  on: readonly Operation[];
  /** The argument that switches the wait off. Without one, the resource always waits. */
  option?: string;
  /** For a resource that waits for something other than `readinessOf` the object. */
  until?(object: JsonObject, state: State): Readiness;
  /** The attributes that the wait of this update has yet to fill. */
  fills?(planned: State): string[];
}

/** An older layout of a resource in HCL. The engine works on the canonical one, which is the declared shape. */
export interface LegacyLayout {
  shape: Shape;
  toCanonical(state: State): State;
  /** Spells a state as `like` is spelled. Import has nothing to go by. */
  fromCanonical(state: State, like: State | undefined): State;
  path(path: Path, like: State): Path;
  sameLayout(a: State, b: State): boolean;
  /** Whether this configuration changes in place where the declared form would replace. */
  staysInPlace?(path: Path, config: State): boolean;
}

/** What one kind adds to the common lifecycle. All of it is pure. */
export interface KindOptions {
  doc: string;
  api: ApiKind;
  /** The incumbent's schema version for the type. */
  version?: number;
  upgrade?(stored: JsonObject, version: number): Json;
  timeouts?: TimeoutMinutes;
  wait?: Wait;
  /** Delete what the object owns before the object itself. */
  deletesInForeground?: boolean;
  /** The last word on a plan, for rules that span fields or need the prior state. */
  adjustPlan?(planned: State, change: {prior: State | null; config: State}, report: Report): State;
  /** The last word on the model that an update sends, once the plan has been merged into the live one. */
  adjustUpdate?(merged: JsonObject, models: {wanted: JsonObject; live: JsonObject}): JsonObject;

  /** Adds write-only values to the object about to be sent. `keys` says what they wrote before, and is updated. */
  addWriteOnly?(
    object: JsonObject,
    change: {prior: State | null; config: State; live?: JsonObject},
    keys: Record<string, string[]>,
  ): JsonObject;
  /** Values that no message may quote. The provider's `dry_run` never sends an object that has any. */
  secretValues?(config: State): string[];
  /** Objects that the cluster makes by itself, which a listing leaves out. */
  builtIn?(object: JsonObject): boolean;
  legacyLayout?: LegacyLayout;
}

/** For fields that are not one to one with the API's. A model is an object under the names that the shape declares. */
export interface Conversion {
  toApi(model: JsonObject): JsonObject;
  /** Gets the state that the object is read for, and its model. */
  fromApi(object: JsonObject, known: {model: JsonObject; state: State} | undefined): JsonObject;
}

export interface FlattenOptions {
  /** The state that the object is read for. Where the meaning is unchanged, its spelling is kept. */
  state?: State;
  /** That state is a plan, whose unknown values must all be replaced. */
  planned?: boolean;
  /** An absent field becomes the empty value of its type, not null. */
  zeroes?: boolean;
  /** Chooses what to take of the live model, given the model of `state`. Without it, everything. */
  select?(live: JsonObject, known: JsonObject): JsonObject;
}

export interface Kind extends KindOptions {
  shape: Shape;
  /** Which changes an object can take, however it is written. */
  fieldFacts: readonly FieldFacts[];
  /** State to API object. An update passes `revise`, to merge the state's model into the live one. */
  expand(state: State, revise?: (model: JsonObject) => JsonObject): JsonObject;
  /** API object to state. */
  flatten(object: JsonObject, options?: FlattenOptions): State;
  /** The first half of `flatten`, for comparing an object with a state. */
  modelOf(object: JsonObject, state?: State): JsonObject;
}

/** The object that a state or configuration names in its metadata. */
export const refOf = (api: ApiKind, state: State): ObjectRef =>
  refTo(api, textAt(state, 'metadata', 'name'), textAt(state, 'metadata', 'namespace'));

export const idField = string('The namespace and name of the object, or its name alone.').serverDefault().local();

/** Completes a kind from its shape. */
export function kindOf(options: KindOptions & {convert?: Conversion}, shape: Shape): Kind {
  const {convert, api} = options;
  const modelOf = (object: JsonObject, state?: State, model?: JsonObject) =>
    convert?.fromApi(object, state && {state, model: model ?? expand(shape, state)}) ?? object;
  return {
    ...options,
    shape,
    fieldFacts: fieldFactsOf(shape),
    modelOf,
    expand(state, revise = (model) => model) {
      const model = revise(expand(shape, state));
      return {apiVersion: api.apiVersion, kind: api.kind, ...(convert?.toApi(model) ?? model)};
    },
    flatten(object, {state, planned, zeroes, select} = {}) {
      const known = state ? expand(shape, state) : {};
      const live = modelOf(object, state, known);
      const model = select?.(live, known) ?? live;
      return flatten(shape, model, state && {state, json: known, planned}, zeroes);
    },
  };
}

/** Declares a kind: every field of its model, arguments of our own in `extra`, and how it behaves. */
export function resource<Model>(
  declaration: KindOptions &
    ShapeRules & {
      fields: Declared<Omit<Model, 'apiVersion' | 'kind' | 'status'>>;
      extra?: Record<string, Field>;
      convert?: Conversion;
    },
): Kind {
  const {fields, extra, ...options} = declaration;
  const declared = fields as Record<string, Field | Unsupported>;
  const all = {id: idField, ...declared, ...extra, timeouts: timeoutsField(options.timeouts)};
  return kindOf(options, looseShape(all, declaration));
}
