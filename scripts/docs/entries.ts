// A schema as a tree of described entries.
import type {Traits} from '../../provider/schema/field.ts';
import {isNested} from '../../provider/schema/shape.ts';
import {terraformBlock, traitsOf} from '../../provider/schema/terraform-block.ts';
import type {Attribute, Block, NestedBlock} from '../../provider/terraform/schema.ts';
import type {Type} from '../../provider/terraform/value.ts';

export const GROUPS = ['Required', 'Optional', 'Read-Only'] as const;

export interface Entry {
  name: string;
  group: (typeof GROUPS)[number];
  /** The type, the description and the rules. */
  text: string;
  children?: Entry[];
}

const capitalised = (word: string) => word.replace(/^./, (letter) => letter.toUpperCase());
const code = (value: unknown) => `\`${JSON.stringify(value)}\``;

export function typeName(type: Type): string {
  if (typeof type === 'string') return type === 'bool' ? 'Boolean' : capitalised(type);
  if (type[0] === 'object' || type[0] === 'tuple') return capitalised(type[0]);
  return `${capitalised(type[0])} of ${typeName(type[1])}`;
}

function replacement({immutable}: Traits): string | undefined {
  if (typeof immutable === 'object') return immutable.when && `**Forces replacement** ${immutable.when}.`;
  if (immutable === 'unsure') return '**Forces replacement** where the cluster refuses the change.';
  if (immutable === undefined) return undefined;
  return immutable ? '**Forces replacement.**' : 'Changes in place.';
}

/** What becomes of a block's values: a resource writes them, a reader searches by them, or they are only reported. */
export type Use = 'written' | 'asked' | 'reported';

function rulesOf(traits: Traits | undefined, use: Use): (string | false | undefined)[] {
  if (!traits) return [];
  const deprecation = traits.deprecated && `Deprecated: ${traits.deprecated}`;
  if (traits.readOnly || use === 'reported') return [deprecation];
  const choices = !isNested(traits) && traits.scalar.choices;
  const isFilled =
    traits.computed && traits.default === undefined && !traits.local && !traits.legacyComputed && !traits.required;
  return [
    choices && `One of ${choices.map(code).join(', ')}.`,
    traits.default !== undefined && `Defaults to ${code(traits.default)}.`,
    use === 'written' && isFilled && "Unset, it is the cluster's to fill.",
    use === 'written' && replacement(traits),
    deprecation,
  ];
}

const describe = (labels: (string | false | 0 | undefined)[], description: string, rules: ReturnType<typeof rulesOf>) =>
  [`(${labels.filter(Boolean).join(', ')})`, description, ...rules].filter(Boolean).join(' ');

function attributeEntry(name: string, attribute: Attribute, use: Use): Entry {
  const {type, description, required, optional, sensitive, writeOnly, deprecated} = attribute;
  const traits = traitsOf(attribute);
  const labels = [typeName(type), sensitive && 'Sensitive', writeOnly && 'Write-only', deprecated && 'Deprecated'];
  const inner = traits && isNested(traits) ? terraformBlock(traits.shape, '') : attribute.nested?.block;
  const isReported = use === 'reported' || traits?.readOnly || !(required || optional);
  return {
    name,
    group: isReported ? 'Read-Only' : required ? 'Required' : 'Optional',
    text: describe(labels, description, rulesOf(traits, use)),
    children: inner && entriesOf(inner, isReported ? 'reported' : use),
  };
}

function blockEntry(name: string, nested: NestedBlock, use: Use): Entry {
  const {nesting, block, min, max} = nested;
  const type = nesting === 'single' ? 'Block' : `Block ${capitalised(nesting)}`;
  const text = describe([type, max && `Max: ${max}`], block.description, rulesOf(traitsOf(nested), use));
  return {
    name,
    group: use === 'reported' ? 'Read-Only' : min ? 'Required' : 'Optional',
    text,
    children: entriesOf(block, use),
  };
}

export const entriesOf = ({attributes, blocks}: Block, use: Use): Entry[] =>
  [
    ...Object.entries(attributes).map(([name, attribute]) => attributeEntry(name, attribute, use)),
    ...Object.entries(blocks).map(([name, nested]) => blockEntry(name, nested, use)),
  ].sort((a, b) => (a.name < b.name ? -1 : 1));
