import {stepText, type FieldPath, type PathStep} from '../objects/path.ts';
import type {Path, State, Value} from '../terraform/value.ts';
import {itemKeys} from './align.ts';
import {expand} from './expand.ts';
import type {Nested} from './field.ts';
import {isNested, type Shape} from './shape.ts';
import {itemsOf} from './state.ts';

/** The HCL path for a field as the API names it, such as `spec.containers[0].image`, as far as it can be followed. */
export function locate(shape: Shape, state: State, apiPath: FieldPath): Path {
  const [step, ...rest] = apiPath;
  const member = shape.members.find((candidate) =>
    isNested(candidate) && candidate.wrapper
      ? candidate.shape.wire.some(({api}) => api === step)
      : candidate.api === step && (!candidate.local || candidate.triggersWrite),
  );
  if (!member) return [];
  if (!isNested(member))
    return member.kind === 'map' && rest.length ? [member.name, {key: rest.map(stepText).join('.')}] : [member.name];
  const value: Value | undefined = state[member.name];
  const index = member.kind === 'blocks' ? indexOf(member, itemsOf(value), rest.shift() ?? '') : 0;
  const item = itemsOf(value)[index];
  if (!item || member.nesting === 'set') return [member.name];
  const here = member.nesting === 'single' ? [member.name] : [member.name, index];
  return [...here, ...locate(member.shape, item, member.wrapper ? apiPath : rest)];
}

/** The server names an item by its index, and the engine by its key. */
function indexOf(traits: Nested, items: State[], step: PathStep): number {
  if (typeof step === 'number') return step;
  const objects = items.map((item) => expand(traits.shape, item));
  return itemKeys(traits, objects).indexOf(stepText(step));
}
