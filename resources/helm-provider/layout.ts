// hashicorp/helm 2.x has blocks where 3.x has attributes. A layout turns the one into the other, and back.
import {itemsOf} from '../../provider/schema/state.ts';
import type {Attribute, Block, NestedBlock} from '../../provider/terraform/schema.ts';
import {hasUnknown, UNKNOWN, type State, type Value} from '../../provider/terraform/value.ts';
import {inHashOrder} from './hash-order.ts';

export type {HelmMajor as Major} from '../../provider/launch/served.ts';

/** The block with the flags of some attributes changed. */
export const withFlags = (block: Block, names: readonly string[], flags: Partial<Attribute>): Block => ({
  ...block,
  attributes: Object.fromEntries(
    Object.entries(block.attributes).map(([name, it]) => [name, names.includes(name) ? {...it, ...flags} : it]),
  ),
});

export const without = (block: Block, names: readonly string[]): Block => ({
  ...block,
  attributes: Object.fromEntries(Object.entries(block.attributes).filter(([name]) => !names.includes(name))),
});

/** Each nested attribute becomes a block. One that holds a single object becomes a list of at most one. */
export function asBlocks({attributes, blocks, ...rest}: Block): Block {
  const entries = Object.entries(attributes);
  const made = entries.flatMap(([name, {nested}]): [string, NestedBlock][] => {
    if (!nested) return [];
    const block = asBlocks(nested.block);
    return [[name, nested.nesting === 'single' ? {nesting: 'list', max: 1, block} : {nesting: nested.nesting, block}]];
  });
  return {
    ...rest,
    attributes: Object.fromEntries(entries.filter(([, {nested}]) => !nested)),
    blocks: {...blocks, ...Object.fromEntries(made)},
  };
}

/** The one object of a block or of an attribute. */
export const single = (value: Value | undefined): Value => (value === UNKNOWN ? value : (itemsOf(value)[0] ?? null));

const ordered = (value: Value | undefined) =>
  value == null || hasUnknown(value) ? value : inHashOrder(itemsOf(value));

export const fromBlocks = (state: State): State => ({
  ...state,
  set: ordered(state.set),
  set_sensitive: ordered(state.set_sensitive),
  postrender: single(state.postrender),
  metadata: single(state.metadata),
});

const listed = (value: Value | undefined) => (value === UNKNOWN ? value : itemsOf(value));

export const toBlocks = (state: State): State => ({
  ...state,
  set: state.set ?? [],
  set_list: state.set_list ?? [],
  set_sensitive: Array.isArray(state.set_sensitive)
    ? itemsOf(state.set_sensitive).map((item) => ({...item, type: item.type ?? ''}))
    : (state.set_sensitive ?? []),
  postrender: listed(state.postrender),
  metadata: state.metadata && listed(state.metadata),
});
