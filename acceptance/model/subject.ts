// What the model tests. A further sort of resource is a further `Subject`, or a further `Form` of one.
import type {JsonObject} from '../../provider/support/json.ts';
import type {Block} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import type {JsonPath} from './json-paths.ts';
import type {Edit} from './steps.ts';

export type Primitive = string | number | boolean;

/** A field that steps can edit. */
export interface Field {
  name: string;
  /** Its name in the API. */
  api: string;
  holds: 'scalar' | 'list' | 'map' | 'object' | 'blocks';
  required: boolean;
  /** Its items have no order. */
  unordered: boolean;
  /** How many blocks there may be. */
  most: number;
  fields(): Field[];
  /** API names of the fields that tell one block from another. */
  key?: readonly string[];
  /** Names of the siblings that cannot be set together with it. */
  excludes: string[];
  type?: 'string' | 'number' | 'bool';
  choices?: readonly string[];
  accepts(value: Primitive): boolean;
  default?: Primitive;
  /** The API value that means the same as none. */
  absentMeans?: Primitive;
  /** A block with nothing in it means the same as none. */
  emptyIsAbsent?: boolean;
  computed: boolean;
}

export interface ApiKind {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

/** One way to write a subject's values as a Terraform resource. */
export interface Form {
  name: string;
  type: string;
  /** With `unknown`, the value there is not known yet. */
  config(values: JsonObject, block: Block, unknown?: JsonPath): State;
  /** The object that a create sends, given its plan. */
  sends(values: JsonObject, planned: State): JsonObject;
  importId(name: string, namespace: string | undefined): string;
}

export interface Subject {
  name: string;
  api: ApiKind;
  /** How many sequences it gets in a round. */
  weight: number;
  fields: Field[];
  base: JsonObject;
  /** Edits of several fields at once, which are valid only together. */
  variants: Edit[][];
  forms: Form[];
  /** The API object that the values spell out, without any default. */
  written(values: JsonObject): JsonObject;
  /** The values that spell out an API object. */
  valuesOf(object: JsonObject): JsonObject;
  /** Its create takes over an object that a controller made. */
  existing: boolean;
}

const walked = new WeakMap<Subject, Field[]>();

/** At every depth. */
export function allFields(subject: Subject): Field[] {
  const known = walked.get(subject);
  if (known) return known;
  const found = new Set(subject.fields);
  for (const field of found) for (const inner of field.fields()) found.add(inner);
  const all = [...found];
  walked.set(subject, all);
  return all;
}
