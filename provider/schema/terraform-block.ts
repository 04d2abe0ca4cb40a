import {nestedType, type Attribute, type Block, type NestedBlock} from '../terraform/schema.ts';
import type {Type} from '../terraform/value.ts';
import type {Traits} from './field.ts';
import {isNested, type Shape} from './shape.ts';

const derived = new WeakMap<Shape, Pick<Block, 'attributes' | 'blocks'>>();

/** Each part of a schema carries its declaration, from which the reference pages take what Terraform is not told. */
export const traitsOf = (part: (Attribute | NestedBlock) & {traits?: Traits}): Traits | undefined => part.traits;

/** The schema that Terraform is given for a shape. `more` has the attributes that no field can declare, such as dynamic ones. */
export function terraformBlock(shape: Shape, description: string, more?: Block['attributes']): Block {
  let members = derived.get(shape);
  if (!members) derived.set(shape, (members = terraformMembers(shape)));
  return {...members, ...(more && {attributes: {...members.attributes, ...more}}), description};
}

function terraformMembers(shape: Shape): Pick<Block, 'attributes' | 'blocks'> {
  const attributes: Record<string, Attribute & {traits: Traits}> = {};
  const blocks: Record<string, NestedBlock & {traits: Traits}> = {};
  for (const member of shape.members) {
    if (isNested(member) && !member.attribute && !member.readOnly) {
      const block = {...terraformBlock(member.shape, member.doc), deprecated: member.deprecated ? true : undefined};
      const limits = member.nesting === 'single' ? {} : {min: member.required ? 1 : undefined, max: member.max};
      blocks[member.name] = {block, nesting: member.nesting, ...limits, traits: member};
    } else attributes[member.name] = {...terraformAttribute(member), traits: member};
  }
  return {attributes, blocks};
}

function terraformAttribute(traits: Traits): Attribute {
  const nested = isNested(traits) && {nesting: traits.nesting, block: terraformBlock(traits.shape, traits.doc)};
  return {
    type: typeOf(traits),
    description: traits.doc,
    required: traits.required && !traits.readOnly ? true : undefined,
    optional: traits.settable || (!traits.required && !traits.readOnly) ? true : undefined,
    computed: traits.computed,
    // Terraform never shows a write-only value, and a mark that the incumbent lacks would be a change on the way back.
    sensitive: traits.writeOnly ? undefined : traits.sensitive,
    writeOnly: traits.writeOnly,
    deprecated: traits.deprecated ? true : undefined,
    nested: nested && !traits.readOnly ? nested : undefined,
  };
}

function typeOf(traits: Traits): Type {
  if (isNested(traits)) return nestedType({nesting: traits.nesting, block: terraformBlock(traits.shape, traits.doc)});
  return traits.kind === 'scalar' ? traits.scalar.type : [traits.kind, traits.scalar.type];
}
