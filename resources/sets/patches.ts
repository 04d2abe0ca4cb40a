// The `patches` of a bundle or a release.
import {checkPatches, type Patch} from '../../provider/kustomize/patches.ts';
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import type {Diagnostics} from '../../provider/terraform/diagnostics.ts';
import {hasUnknown, type State} from '../../provider/terraform/value.ts';
import {nestedAttribute} from './nested.ts';

const TARGET = {
  group: 'Their API group.',
  version: 'Their version in it.',
  kind: 'Their kind.',
  name: 'Their name, as a regular expression that must match all of it.',
  namespace: 'The namespace that they name, as such an expression.',
  label_selector: 'A selector for their labels, such as "app=web".',
  annotation_selector: 'A selector for their annotations.',
};

export const patchesAttribute = nestedAttribute('Edits of the objects, in order, as in a kustomization.', 'list', {
  target: nestedAttribute(
    'The objects to patch. Without it, the patch names its object.',
    'single',
    Object.fromEntries(
      Object.entries(TARGET).map(([name, description]) => [name, {type: 'string', optional: true, description}]),
    ),
  ),
  patch: {type: 'string', required: true, description: 'A strategic merge patch or a JSON patch, as YAML.'},
});

export const patchesOf = (state: State): Patch[] =>
  itemsOf(state.patches).map((item) => ({
    patch: textAt(item, 'patch') ?? '',
    target: item.target
      ? Object.fromEntries(
          Object.keys(TARGET).map((name) => [name.replace('_s', 'S'), textAt(item, 'target', name)] as const),
        )
      : undefined,
  }));

export function validatePatches(config: State, diagnostics: Diagnostics): void {
  try {
    if (!hasUnknown(config.patches)) checkPatches(patchesOf(config));
  } catch (error) {
    diagnostics.caught(error);
  }
}
