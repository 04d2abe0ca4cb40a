import type {Path, State} from '../terraform/value.ts';
import {Field, type ApiType, type Leaves, type Nested, type Traits} from './field.ts';

interface Named {
  /** The field's name in the API. */
  readonly api: string;
  readonly name: string;
}
export type LeafMember = Leaves & Named;
export type NestedMember = Nested & Named;
export type ShapeMember = LeafMember | NestedMember;

/** Where a check reports. Paths start at the block being checked. */
export interface Report {
  error(summary: string, detail: string, path?: Path): void;
  warn(summary: string, detail: string, path?: Path): void;
}

export interface ShapeRules {
  /** API names of fields of which the API accepts only one. */
  readonly union?: readonly string[];
  /** Rules that span fields. The block may hold unknown values. */
  readonly check?: (block: State, report: Report) => void;
  /** Turns the configuration into what is planned, where the two differ. */
  readonly rewrite?: (block: State) => State;
}

/** The fields of one API object type. */
export interface Shape extends ShapeRules {
  readonly fields: Readonly<Record<string, Field>>;
  /** As HCL has them. */
  readonly members: readonly ShapeMember[];
  /** As the API has them: without local fields, and with wrappers opened. */
  readonly wire: readonly ShapeMember[];
}

export class Unsupported {
  constructor(readonly why: string) {}
}

/** Marks an API field as left out on purpose. */
export const unsupported = (why: string) => new Unsupported(why);

type ApiTypeOf<T> = [T] extends [string | Date]
  ? 'string'
  : [T] extends [number]
    ? 'number'
    : [T] extends [boolean]
      ? 'boolean'
      : [T] extends [string | number]
        ? 'intOrString'
        : [T] extends [string[] | number[]]
          ? 'scalars'
          : [T] extends [unknown[]]
            ? 'objects'
            : 'object';

/** The models put an underscore before reserved words. */
type WireName<K> = K extends `_${infer Name}` ? Name : K;

/** One entry for each field of the model, so that a field which nobody thought about fails the type check. */
export type Declared<Model> = {
  [K in keyof Model as WireName<K>]-?: Field<ApiTypeOf<NonNullable<Model[K]>>> | Unsupported;
};

export const isNested = (traits: Traits): traits is Nested => traits.kind === 'block' || traits.kind === 'blocks';

export const snakeCase = (name: string): string =>
  name
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .replace(/([A-Z])([A-Z][a-z]{2})/g, '$1_$2')
    .toLowerCase();

/** A shape that follows no model: a status, or arguments of the provider's own. */
export function looseShape(declared: Readonly<Record<string, Field | Unsupported>>, rules: ShapeRules = {}): Shape {
  const fields: Record<string, Field> = {};
  const members: ShapeMember[] = [];
  for (const [api, field] of Object.entries(declared)) {
    if (!(field instanceof Field)) continue;
    fields[api] = field;
    members.push({...field.traits, api, name: field.traits.name ?? snakeCase(api)});
  }
  const wire = members.flatMap((member) => {
    if (member.local) return [];
    if (!isNested(member) || !member.wrapper) return [member];
    return member.shape.wire.map((inner) => ({immutable: member.immutable, ...inner}));
  });
  return {union: rules.union, check: rules.check, rewrite: rules.rewrite, fields, members, wire};
}

/** Declares every field of an API model. `extra` holds arguments that the model does not have. */
export const shape = <Model>(
  declared: Declared<Model>,
  {extra, ...rules}: ShapeRules & {extra?: Record<string, Field>} = {},
): Shape => looseShape({...(declared as Record<string, Field<ApiType> | Unsupported>), ...extra}, rules);

/** A copy of a shape with some fields changed, added, or (by returning undefined) dropped. */
export function amend(
  base: Shape,
  changes: Record<string, Field | undefined | ((field: Field) => Field)>,
  rules: ShapeRules = {},
): Shape {
  const fields = {...base.fields};
  for (const [api, change] of Object.entries(changes)) {
    const current = fields[api];
    if (!change) delete fields[api];
    else if (change instanceof Field) fields[api] = change;
    else if (current) fields[api] = change(current);
    else throw new Error(`There is no field "${api}" to amend.`);
  }
  return looseShape(fields, {...base, ...rules});
}

/** For `amend`: changes fields of a nested block. */
export const within =
  (changes: Parameters<typeof amend>[1], rules?: ShapeRules) =>
  <T extends ApiType>(field: Field<T>): Field<T> => {
    if (!isNested(field.traits)) throw new Error('Only a block has fields to amend.');
    return field.with({shape: amend(field.traits.shape, changes, rules)});
  };

export const mapFields = (base: Shape, change: (field: Field, api: string) => Field): Shape =>
  looseShape(Object.fromEntries(Object.entries(base.fields).map(([api, field]) => [api, change(field, api)])), base);
