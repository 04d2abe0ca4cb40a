// The schemas of helm_release: those of hashicorp/helm 3.1.2 and 2.17, with Bowline's plan and its arguments added.
import type {Attribute, Block, Nesting, Schema} from '../../provider/terraform/schema.ts';
import {computed, DEFAULTS, releaseBlock} from '../helm/schema.ts';
import {nested} from '../sets/nested.ts';
import {asBlocks, withFlags, without, type Major} from './layout.ts';

/** The block with one nested attribute changed. */
export function withNested(block: Block, name: string, change: (inner: Block) => Block, nesting?: Nesting): Block {
  const attribute = block.attributes[name];
  if (!attribute?.nested) throw new Error(`${name} is no nested attribute.`);
  const changed = nested(attribute, nesting ?? attribute.nested.nesting, change(attribute.nested.block).attributes);
  return {...block, attributes: {...block.attributes, [name]: changed}};
}

/** `set` and `set_sensitive` as 2.x has them. */
export const withOldSets = (block: Block): Block =>
  ['set', 'set_sensitive'].reduce(
    (outer, name) =>
      withNested(
        outer,
        name,
        (inner) =>
          withFlags(withFlags(inner, ['value'], {required: true, optional: false}), ['type'], {computed: false}),
        'set',
      ),
    block,
  );

// Modules hand `metadata` to outputs that are not marked sensitive.
const block3 = withNested(without(releaseBlock, ['patches', 'values_wo', 'values_wo_revision']), 'metadata', (inner) =>
  withFlags(inner, ['values', 'notes'], {sensitive: false}),
);

function block2(): Block {
  const older = without(block3, ['set_wo', 'set_wo_revision', 'take_ownership', 'timeouts', 'resources']);
  const plain = withFlags(older, [...Object.keys(DEFAULTS), 'namespace', 'description'], {computed: false});
  const metadata: Attribute = computed('The last revision.', ['list', block3.attributes.metadata?.type ?? 'dynamic']);
  const {attributes, ...rest} = withOldSets(withFlags(plain, ['id'], {optional: true}));
  return asBlocks({...rest, attributes: {...attributes, metadata}});
}

/** The versions are hashicorp/helm's own, or it could not read the state again. */
export const RELEASE_SCHEMAS: Record<Major, Schema> = {
  2: {version: 1, block: block2()},
  3: {version: 2, block: block3},
};
