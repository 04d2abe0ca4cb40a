// The TypeScript type of a custom object's manifest. The library takes some keywords as code, or as files to read, so
// its schema is built anew from the few that a type needs.
import type {compile, JSONSchema} from 'json-schema-to-typescript';
import {arrayOf, dig, isObject, objectOf, omit, textIn, type Json} from '../../provider/support/json.ts';
import {commentText} from './comments.ts';
import type {CustomKind} from './crds.ts';
import type {Flavour} from './toolchain.ts';

export type TypeCompiler = typeof compile;

const text = (description: string): JSONSchema => ({type: 'string', description});
const texts = (description: string): JSONSchema => ({tsType: 'Record<string, string>', description});

const metadata = (namespaced: boolean): JSONSchema => ({
  type: 'object',
  description: "The object's name, labels and annotations.",
  additionalProperties: false,
  properties: {
    name: text('Its name. Set this or `generateName`.'),
    generateName: text('A prefix, from which the server makes a name.'),
    ...(namespaced && {namespace: text('The namespace that holds it.')}),
    labels: texts('What selectors match.'),
    annotations: texts('Notes for tools and people.'),
    finalizers: {tsType: 'string[]', description: 'What must be done before it is deleted.'},
    ownerReferences: {tsType: 'Record<string, unknown>[]', description: 'The objects with which it is deleted.'},
  },
});

function objectType(schema: Json | undefined, given: Record<string, JSONSchema> = {}): JSONSchema {
  const {properties, additionalProperties, required} = objectOf(schema);
  const members = Object.entries(objectOf(properties)).map(([name, member]) => [name, typeOf(member)] as const);
  const all = {...Object.fromEntries(members), ...given};
  const isOpen = dig(schema, 'x-kubernetes-preserve-unknown-fields') === true || additionalProperties === true;
  if (!Object.keys(all).length && !isOpen) {
    if (isObject(additionalProperties)) return {type: 'object', additionalProperties: typeOf(additionalProperties)};
    // In TypeScript, `{}` would take any field.
    return {tsType: 'Record<string, never>'};
  }
  return {
    type: 'object',
    properties: all,
    additionalProperties: isOpen,
    // The server fills defaults before it looks for what is required.
    required: Object.keys(all).filter(
      (name) => arrayOf(required).includes(name) && dig(properties, name, 'default') === undefined,
    ),
  };
}

function valueType(schema: Json | undefined): JSONSchema {
  const {type, items, enum: allowed} = objectOf(schema);
  const choices = arrayOf(allowed).filter((value) => typeof value === 'string' || typeof value === 'number');
  if (choices.length) return {enum: choices};
  if (dig(schema, 'x-kubernetes-int-or-string') === true) return {type: ['number', 'string']};
  if (dig(schema, 'x-kubernetes-embedded-resource') === true) {
    const identity = {apiVersion: text('Its group and version.'), kind: text('Its kind.'), metadata: metadata(true)};
    return objectType(schema, identity);
  }
  if (type === 'string') return {type};
  if (type === 'integer' || type === 'number') return {type: 'number'};
  // The CDK has tokens that pass for strings and numbers, but none for booleans.
  if (type === 'boolean') return {tsType: '(boolean | IResolvable)'};
  if (type === 'array') return {type, items: typeOf(items)};
  return type === 'object' ? objectType(schema) : {tsType: 'unknown'};
}

function typeOf(schema: Json | undefined): JSONSchema {
  const description = textIn(schema, 'description');
  return {...valueType(schema), ...(description && {description: commentText(description)})};
}

/** The source of a module that exports the type as `CustomManifest`. */
export function manifestType(
  {schema, namespaced}: CustomKind,
  flavour: Flavour,
  compileType: TypeCompiler,
): Promise<string> {
  const written = {
    // A version without a schema says nothing of its fields.
    'x-kubernetes-preserve-unknown-fields': schema.type === undefined,
    ...schema,
    properties: omit(objectOf(schema.properties), ['apiVersion', 'kind', 'status']),
    required: [...arrayOf(schema.required), 'metadata'],
  };
  return compileType(objectType(written, {metadata: metadata(namespaced)}), 'CustomManifest', {
    bannerComment: `import type {IResolvable} from '${flavour}';`,
    format: false,
  });
}
