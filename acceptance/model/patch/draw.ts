// The steps that are drawn for two patches, `a` and `b`, of one object.
import {dig, objectOf, type JsonObject} from '../../../provider/support/json.ts';
import type {Random} from '../random.ts';
import type {Edit, Step} from '../steps.ts';
import type {Target} from './targets.ts';

export const PATCHES = ['a', 'b'];
export const MAKES_ANEW = 'makes the object anew';

const fieldsOf = (values: JsonObject, name: string) => Object.keys(objectOf(dig(values, name, 'fields')));

/** Sets or removes a field that the other patch lacks. */
function setting(random: Random, {slots}: Target, values: JsonObject, name: string): Edit {
  const taken = PATCHES.flatMap((other) => (other === name ? [] : fieldsOf(values, other)));
  const free = Object.keys(slots).filter((slot) => !taken.includes(slot));
  const slot = random.pick(free, (one) => (fieldsOf(values, name).includes(one) ? 3 : 1)) ?? '';
  return {path: [name, 'fields', slot], value: random.pick([null, ...(slots[slot]?.values ?? [])])};
}

export const firstStep = (random: Random, target: Target): Step => ({
  sort: 'create',
  edits: [1, 2, 3].map(() => setting(random, target, {}, 'a')),
});

export function nextStep(random: Random, target: Target, values: JsonObject): Step {
  const [name = '', other = ''] = random.chance(0.6) ? PATCHES : PATCHES.toReversed();
  const slot = random.pick(fieldsOf(values, name)) ?? Object.keys(target.slots)[0] ?? '';
  const [set, drop] = [setting(random, target, values, name), {path: [name, 'fields', slot]}];
  const written = `writes ${slot}=${random.pick([...(target.slots[slot]?.values.keys() ?? [])])}`;
  const steps: [number, Step][] = [
    [5, {sort: 'set', edits: [set]}],
    [1.5, {sort: 'unknown, other', edits: [set], unknown: [name]}],
    [2, {sort: 'drop', edits: [drop]}],
    [2.5, {sort: 'set', edits: [set], mishap: 'unsaved'}],
    [0.7, {sort: 'drop', edits: [drop], mishap: 'unsaved'}],
    [1, {sort: 'drop', edits: [{path: [name]}]}],
    [1, {sort: 'change', edits: [drop, {path: [other, 'fields', slot], value: dig(values, ...drop.path)}]}],
    [2, {sort: 'change', edits: [{path: [name, 'restore'], value: dig(values, name, 'restore') === false}]}],
    [
      1.5,
      {sort: 'rename', edits: [{path: [name, 'generation'], value: Number(dig(values, name, 'generation') ?? 0) + 1}]},
    ],
    [2, {sort: 'other manager', edits: [], write: written}],
    [1.5, {sort: 'other manager', edits: [drop], write: written}],
    [0.5, {sort: 'other manager', edits: [], write: MAKES_ANEW}],
  ];
  return random.pick(steps, ([weight]) => weight)?.[1] ?? {sort: 'set', edits: [set]};
}
