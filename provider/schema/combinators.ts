// The kinds of field. Each takes its description first.
import {Field, type ApiType, type Leaves} from './field.ts';
import * as rules from './rules.ts';
import type {Scalar} from './scalars.ts';
import * as scalars from './scalars.ts';
import type {Shape} from './shape.ts';

const leaf = <T extends ApiType>(kind: Leaves['kind'], doc: string, scalar: Scalar, keyRule?: rules.Rule) =>
  new Field<T>({kind, doc, scalar, keyRule});

const ruled = (scalar: Scalar, rule?: rules.Rule): Scalar => (rule ? {...scalar, rule} : scalar);

/** Text that is one of a few values, as the element of a list or set. */
export const choice = (...choices: string[]): Scalar => ({...scalars.plainText, choices, rule: rules.among(choices)});
export const textOf = (rule: rules.Rule): Scalar => ruled(scalars.plainText, rule);

export const scalar = <T extends ApiType = 'string'>(doc: string, spelling: Scalar) => leaf<T>('scalar', doc, spelling);
export const string = (doc: string, rule?: rules.Rule) => scalar(doc, ruled(scalars.plainText, rule));
export const oneOf = (doc: string, ...choices: string[]) => scalar(doc, choice(...choices));
export const int = (doc: string, rule?: rules.Rule) => scalar<'number'>(doc, ruled(scalars.integer, rule));
export const bool = (doc: string) => scalar<'boolean'>(doc, scalars.boolean);
export const quantity = (doc: string) => scalar(doc, scalars.amount);
export const intAsString = (doc: string) => scalar<'number'>(doc, scalars.integerInText);
export const fileMode = (doc: string) => scalar<'number'>(doc, scalars.octal);
export const intOrString = (doc: string, rule: rules.Rule) =>
  scalar<'intOrString'>(doc, ruled(scalars.numberOrText, rule));

export const list = (doc: string, element = scalars.plainText) => leaf<'scalars'>('list', doc, element);
export const set = (doc: string, element = scalars.plainText) => leaf<'scalars'>('set', doc, element);
export const map = (doc: string, element = scalars.plainText, keyRule?: rules.Rule) =>
  leaf<'object'>('map', doc, element, keyRule);
export const quantities = (doc: string) => map(doc, scalars.amount);
export const labels = (doc: string) => map(doc, textOf(rules.labelValue), rules.labelKey);

/** One API object, as a list of at most one block. */
export const block = (doc: string, shape: Shape) =>
  new Field<'object'>({kind: 'block', doc, shape, nesting: 'list', max: 1});

/** A list of API objects. `key` names the fields that tell one item from another. */
export const blocks = (doc: string, shape: Shape, ...key: string[]) =>
  new Field<'objects'>({kind: 'blocks', doc, shape, nesting: 'list', key: key.length ? key : undefined});

export const blockSet = (doc: string, shape: Shape, ...key: string[]) =>
  blocks(doc, shape, ...key).with({nesting: 'set'});

/** One object that state holds as itself, without a list around it. */
export const single = (doc: string, shape: Shape) =>
  new Field<'object'>({kind: 'block', doc, shape, nesting: 'single'});

/** A block that only HCL has: its fields sit directly in the parent's API object. */
export const wrapper = (doc: string, shape: Shape) => block(doc, shape).with({wrapper: true});
