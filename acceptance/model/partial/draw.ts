// The steps that are drawn for two partial resources, `a` and `b`, and for the manifest that may have made their object.
import {dig, objectOf, type JsonObject} from '../../../provider/support/json.ts';
import type {Random} from '../random.ts';
import type {Edit, Step} from '../steps.ts';
import type {Target} from './targets.ts';

/** Two resources that set one key would undo each other, so each has its own. */
export const KEYS: Record<string, string[]> = {a: ['a1', 'a2', 'a3'], b: ['b1', 'b2']};

const MANIFEST_ENTRIES = [undefined, {}, {m1: 'one'}, {m1: 'two', m2: 'one'}];

function manifestEdit(random: Random, {isAtomic}: Target): Edit {
  // A manifest that sets an atomic list owns all of it.
  const entries = isAtomic ? undefined : random.pick(MANIFEST_ENTRIES);
  return {path: ['manifest'], value: {revision: random.pick(['1', '2', '3']), ...(entries && {entries})}};
}

const setting = (random: Random, {values}: Target, name: string, key = random.pick(KEYS[name] ?? [])): Edit => ({
  path: [name, 'entries', key ?? ''],
  value: random.pick(values),
});

export const firstStep = (random: Random, target: Target): Step => ({
  sort: 'create',
  edits: [
    ...(random.chance(0.5) ? [manifestEdit(random, target)] : []),
    ...(random.chance(0.5) ? [{path: ['a', 'force'], value: true}] : []),
    setting(random, target, 'a'),
    setting(random, target, 'a'),
  ],
});

export function nextStep(random: Random, target: Target, values: JsonObject): Step {
  const name = random.chance(0.7) ? 'a' : 'b';
  const configured = Object.keys(objectOf(dig(values, name, 'entries')));
  const key = random.pick(configured) ?? KEYS[name]?.[0] ?? '';
  const edits: [number, Edit][] = [
    [4, setting(random, target, name)],
    [2, {path: [name, 'entries', key]}],
    [2, {path: [name, 'force'], value: !dig(values, name, 'force')}],
    [1.5, {path: [name, 'field_manager'], value: random.pick(['Terraform', 'first', 'second'])}],
    [0.7, {path: [name]}],
    [values.manifest ? 3 : 0, manifestEdit(random, target)],
  ];
  const edit = () => random.pick(edits, ([weight]) => weight)?.slice(1) as Edit[];
  const perhaps = () => (random.chance(0.5) ? edit() : []);
  // A taint that an unsaved apply has added cannot be told from another's.
  const mishap = random.pick([
    undefined,
    undefined,
    undefined,
    'tainted',
    target.isAtomic ? undefined : 'unsaved',
  ] as const);
  if (random.chance(0.8)) return {sort: 'change', edits: [...edit(), ...perhaps()], mishap};
  const written = random.chance(0.7) ? key : random.pick(KEYS[name] ?? []);
  const value = random.pick(['newer', 'newest', ...target.values.filter(Boolean).slice(2)]);
  return {sort: 'other manager', edits: perhaps(), write: `writes ${written}=${value}`};
}
