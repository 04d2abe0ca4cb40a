// Lists in which items share a key.
import {dig, type Json} from '../../provider/support/json.ts';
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

export const hasRepeat = (keys: string[]): boolean => new Set(keys).size < keys.length;

/** The lists at any depth of the values whose keys pass the test. */
export const listsWhere = (test: (keys: string[]) => boolean, fields: Field[], values: Json | undefined): Field[] =>
  fields.flatMap((field) => {
    const value = dig(values, field.name);
    const inner = itemsOf(field, value).flatMap((item) => listsWhere(test, field.fields(), item));
    return test(keysOf(field, value)) ? [field, ...inner] : inner;
  });
