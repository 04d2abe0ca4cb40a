// Lists in which items share a key.
import {canonicalJson, dig, type Json} from '../../provider/support/json.ts';
import type {Field} from './subject.ts';

/** The fields that tell one of these blocks from another. */
export const keyFields = (field: Field): Field[] => field.fields().filter(({api}) => field.key?.includes(api));

/** A container's variables and ports. The server takes a key twice in these, and charts rely on that. */
export const takesRepeats = ({api, key}: Field): boolean => api === 'env' || Boolean(key?.includes('containerPort'));

const itemsOf = (field: Field, value: Json | undefined): Json[] => (field.most ? [value ?? []].flat() : []);

/** The key of each block, which is empty where the block leaves it out. Blocks that are told by their content give none. */
export function keysOf(field: Field, value: Json | undefined): string[] {
  const parts = field.key ? keyFields(field) : [];
  if (!parts.length) return [];
  return itemsOf(field, value).map((item) => parts.map((part) => dig(item, part.name) ?? part.default ?? '').join(''));
}

export function hasRepeat(field: Field, value: Json | undefined): boolean {
  const keys = keysOf(field, value);
  return new Set(keys).size < keys.length;
}

/** Terraform makes one of two equal blocks in a set, so no provider is ever given both. */
export function doublesSetItem(field: Field, value: Json | undefined): boolean {
  const items = field.unordered ? itemsOf(field, value).map(canonicalJson) : [];
  return new Set(items).size < items.length;
}

/** The fields, at any depth, whose values pass the test. */
export const fieldsWhere = (test: typeof hasRepeat, fields: Field[], values: Json | undefined): Field[] =>
  fields.flatMap((field) => {
    const value = dig(values, field.name);
    const inner = itemsOf(field, value).flatMap((item) => fieldsWhere(test, field.fields(), item));
    return test(field, value) ? [field, ...inner] : inner;
  });
