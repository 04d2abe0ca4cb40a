import {nestedType, type Attribute, type Block, type Nesting} from '../../provider/terraform/schema.ts';

export function nested(
  attribute: Omit<Attribute, 'type'>,
  nesting: Nesting,
  attributes: Block['attributes'],
): Attribute {
  const inner = {nesting, block: {description: attribute.description, attributes, blocks: {}}};
  return {...attribute, type: nestedType(inner), nested: inner};
}

export const nestedAttribute = (description: string, nesting: Nesting, attributes: Block['attributes']): Attribute =>
  nested({description, optional: true}, nesting, attributes);
