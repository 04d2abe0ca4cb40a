// Where two versions of an object differ, at the paths that a plan prints.
import {diffArrays} from 'diff';
import {stepInto, stepText, type FieldPath} from '../../../objects/path.ts';
import {canonicalJson, containsUnknown, isObject, own, sameJson, textIn, type Json} from '../../../support/json.ts';
import type {LeafPath} from '../masking.ts';
import {itemNames, pathTo} from '../shown.ts';

export interface Difference {
  /** With list items by name, where they have one. */
  label: string;
  path: LeafPath;
  /** The named items on the way. `isNew` if the later version has it. */
  items?: {name: string; path: LeafPath; isNew: boolean}[];
  /** `item` is one that comes or goes in a list without names, and `order` has the names of a list's items. */
  sort: 'value' | 'item' | 'order';
  before?: Json;
  after?: Json;
}

type Place = Pick<Difference, 'label' | 'path' | 'items'>;

/** A longer diff takes quadratic time, and nobody would read it. */
const MOST_EDITS = 2000;

/** The runs in which two lists differ, as the indexes that go and those that come. */
export function changedRuns(before: readonly string[], after: readonly string[]): {gone: number[]; come: number[]}[] {
  const parts = diffArrays([...before], [...after], {maxEditLength: MOST_EDITS});
  if (!parts) return [{gone: [...before.keys()], come: [...after.keys()]}];
  const runs = [{gone: [] as number[], come: [] as number[]}];
  let [i, j] = [0, 0];
  for (const {added, removed, value} of parts) {
    const [gone, come] = [added ? [] : value.map(() => i++), removed ? [] : value.map(() => j++)];
    const last = runs.at(-1);
    if (!last || (!added && !removed)) runs.push({gone: [], come: []});
    else Object.assign(last, {gone: last.gone.concat(gone), come: last.come.concat(come)});
  }
  return runs.filter(({gone, come}) => gone.length || come.length);
}

export function differencesBetween(
  before: Json | undefined,
  after: Json | undefined,
  at: Place = {label: '', path: []},
): Difference[] {
  if (sameJson(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return itemDifferences(before, after, at);
  if (!isObject(before) || !isObject(after)) return [{...at, sort: 'value', before, after}];
  return Object.keys({...before, ...after}).flatMap((key) =>
    differencesBetween(own(before, key), own(after, key), {
      label: pathTo(at.label, key),
      path: [...at.path, key],
      items: at.items,
    }),
  );
}

function itemDifferences(all: Json[], after: Json[], {label, path, items = []}: Place): Difference[] {
  // An item that someone has removed leaves a null.
  const before = after.includes(null) ? all : all.filter((item) => item !== null);
  const item = (name: string | number) => ({label: `${label}[${name}]`, path: [...path, 0], items});
  const [was, is] = [before, after].map((list) => (list.length ? itemNames(list) : []));
  if (was && is) {
    const byName = (list: Json[]) => new Map(list.map((it) => [textIn(it, 'name'), it]));
    const [olds, news] = [byName(before), byName(after)];
    const isMoved = !sameJson(
      was.filter((name) => news.has(name)),
      is.filter((name) => olds.has(name)),
    );
    return [
      ...[...new Set([...was, ...is])].flatMap((name) =>
        differencesBetween(olds.get(name), news.get(name), {
          ...item(name),
          items: [...items, {name, path: [...path, 0, 'name'], isNew: news.has(name)}],
        }),
      ),
      ...(isMoved ? [{label, items, path: [...path, 0, 'name'], sort: 'order' as const, after: is}] : []),
    ];
  }
  const keysOf = (list: Json[]) => list.map((it, i) => (containsUnknown(it) ? `unknown ${i}` : canonicalJson(it)));
  return changedRuns(keysOf(before), keysOf(after)).flatMap(({gone, come}): Difference[] => {
    if (gone.length === come.length)
      return come.flatMap((j, k) => differencesBetween(before[gone[k] ?? -1], after[j], item(j)));
    const at = {label, items, path: [...path, 0], sort: 'item' as const};
    return [...gone.map((i) => ({...at, before: before[i]})), ...come.map((j) => ({...at, after: after[j]}))];
  });
}

/** The label of a path into this object, as far as its lists have names. */
export function labelOf(json: Json | undefined, [step, ...rest]: FieldPath, label = ''): string {
  if (step === undefined) return label;
  if (!Array.isArray(json)) return labelOf(stepInto(json, step), rest, pathTo(label, stepText(step)));
  const name = itemNames(json.filter((item) => item !== null)) && textIn(stepInto(json, step), 'name');
  return name ? labelOf(stepInto(json, step), rest, `${label}[${name}]`) : label;
}
