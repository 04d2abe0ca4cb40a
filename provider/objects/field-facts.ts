// What the declarations know of a field, for every way of writing an object.
import type {Json, JsonObject} from '../support/json.ts';
import type {FieldPath} from './path.ts';

/**
 * - `true`: the server refuses the change.
 * - `'unsure'`: it depends on what only the server knows.
 * - `'ineffective'`: the server accepts the change, and it never takes effect.
 * - `'identity'`: the field says which object this is.
 * - a `Prohibition`: the server refuses it, and a replacement would not help or would cost too much.
 */
export type Immutability = boolean | 'unsure' | 'ineffective' | 'identity' | Prohibition;

/** The error that a plan gives. */
export interface Prohibition {
  summary: string;
  detail: string;
}

/** An object as it was last written, as it is to be written, and as the cluster has it. */
export interface ObjectEdit<T = JsonObject> {
  before: T;
  after: T;
  live: T;
}

/** One field of such an edit. Its `after` includes what the server would fill, and may be unknown. */
export type FieldEdit = ObjectEdit<Json | undefined> & {object: ObjectEdit};

/** A sibling, by API name, has one of these values. */
export interface SiblingCondition {
  sibling: string;
  values: readonly string[];
}

/** What a declaration says about changing one field. */
export interface FieldFacts {
  readonly name: string;
  /** Without it, as for the field that holds this one. */
  immutable?(edit: FieldEdit): Immutability;
  /** Of its object, or of the objects in its list. */
  readonly fields?: readonly FieldFacts[];
  /** For a list of objects: the index in `to` of each item of `from`. */
  pair?(from: JsonObject[], to: JsonObject[]): (number | undefined)[];
  /** A cluster may be too old for it, or have it switched off, and then drops it without a word. */
  readonly mayBeDropped?: boolean;
  /** An empty object means the same as none. */
  readonly emptyIsAbsent?: boolean;
  /** An older name from which the server would restore the value. */
  readonly aliasedAs?: string;
  /** The server fills or accepts it only then. */
  readonly appliesWhen?: SiblingCondition;
  /** The server may fill or drop it when a `type` beside or above it changes. */
  readonly followsType?: boolean;
  /** The siblings that the API does not accept beside it. */
  readonly excludes?: readonly string[];
  same(a: Json | undefined, b: Json | undefined): boolean;
  /** What the object holds here once a write leaves the field out. */
  whenUnset(live: Json | undefined, siblings: JsonObject, object: JsonObject): Json | undefined;
}

/** Undefined for a field that is not declared. A list's items have the facts of the list. */
export function factsAt(fields: readonly FieldFacts[] | undefined, path: FieldPath): FieldFacts | undefined {
  const [name, ...rest] = path.filter((step) => typeof step === 'string');
  const field = fields?.find((candidate) => candidate.name === name);
  return rest.length ? factsAt(field?.fields, rest) : field;
}
