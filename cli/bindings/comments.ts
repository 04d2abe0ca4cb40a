// The generators describe no class and no block, and link to registry pages that Bowline does not have.
import {dig, textIn, type Json} from '../../provider/support/json.ts';

const SECTIONS: Record<string, string> = {
  Resource: 'resource_schemas',
  DataSource: 'data_source_schemas',
  EphemeralResource: 'ephemeral_resource_schemas',
};
const CONSTRUCT = /^export class (\w+) extends \w+\.Terraform(\w+) \{$[^]*?tfResourceType = "(\w+)"/m;
const INTERFACE = /^export interface (\w+) [^]*?^\}/gm;
/** A block's name, and the interface of its members. */
const BLOCK_MEMBER = /^ {2}\* (\w+) block$(?=[^]*?^ {2}readonly \w+\??: (\w+))/gm;

const LINKS: [RegExp, string][] = [
  [/^\/\/ https:\/\/terraform\.local\/.*\n/gm, ''],
  [/^(?: *\*\n)? *\* Docs at Terraform Registry: .*\n/gm, ''],
  [/^ *\* Please be aware that the id field .*\n.*\n/gm, ''],
  [/ Refer to the \{@link https:\/\/terraform\.local\/.*/g, ''],
  [/\{@link https:\/\/terraform\.local\/\S+ ([^}]*)\}/g, '`$1`'],
  [/^ *\/\*\*\n(?: *\*\n)* *\*\/\n/gm, ''],
];

/** Text that cannot end the comment which holds it. */
export const commentText = (text: string): string => text.replaceAll('*/', '*\\/');

const descriptionOf = (block: Json | undefined) => {
  const description = textIn(block, 'description');
  return description && commentText(description).replaceAll('\n', '\n  * ');
};

/** Rewrites the files of one construct. `offered` is the provider's part of the schema. */
export function withDescriptions(sources: readonly string[], offered: Json | undefined): string[] {
  const [, name, parent = '', type = ''] = sources.map((source) => CONSTRUCT.exec(source)).find(Boolean) ?? [];
  const root = dig(offered, ...(parent === 'Provider' ? ['provider'] : [SECTIONS[parent] ?? '', type]), 'block');

  const interfaces = new Map(sources.flatMap((source) => [...source.matchAll(INTERFACE)].map((at) => [at[1], at[0]])));
  const blocks = new Map([
    [/constructor\(scope: Construct, id: string, config: (\w+)/.exec(sources.join())?.[1], root],
  ]);
  // The loop also visits what it adds.
  for (const [owner, block] of blocks) {
    for (const [, member = '', nested] of interfaces.get(owner)?.matchAll(BLOCK_MEMBER) ?? [])
      blocks.set(nested, dig(block, 'block_types', member, 'block'));
  }

  const describeBlocks = (text: string, owner: string) =>
    text.replace(BLOCK_MEMBER, (line, member: string) => {
      const description = descriptionOf(dig(blocks.get(owner), 'block_types', member, 'block'));
      return description ? `  * ${description}` : line;
    });
  return sources.map((source) => {
    const described = source
      .replace(INTERFACE, describeBlocks)
      .replace(/^\* Represents a .*/m, (line) => (name && descriptionOf(root) ? `* ${descriptionOf(root)}` : line));
    return LINKS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), described);
  });
}
