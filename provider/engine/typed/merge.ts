// The three-way merge of an update: apply to the live object what changed between two states, and nothing else.
import {arrayOf, isObject, objectOf, omit, own, put, type Json, type JsonObject} from '../../support/json.ts';
import {align} from '../../schema/align.ts';
import {equivalent, normalize, sameElement} from '../../schema/equivalence.ts';
import {applies} from '../../schema/expand.ts';
import type {Leaves, Nested} from '../../schema/field.ts';
import {isNested, type ShapeMember, type Shape} from '../../schema/shape.ts';

type Maybe = Json | undefined;

/** Whatever only `live` has is kept, including fields that the shape has never heard of. */
export function merge(shape: Shape, base: JsonObject, next: JsonObject, live: JsonObject): JsonObject {
  const merged = {...live};
  const changed: string[] = [];
  for (const member of shape.wire) {
    const {api} = member;
    if (member.readOnly || equivalent(member, base[api], next[api])) continue;
    changed.push(api);
    const value = mergeField(member, base[api], next[api], live[api] ?? undefined);
    if (value === undefined) delete merged[api];
    else merged[api] = value;
    if (member.aliasedAs) delete merged[member.aliasedAs];
  }
  if (shape.union?.some((arm) => changed.includes(arm) && next[arm] !== undefined)) {
    for (const arm of shape.union) if (next[arm] === undefined) delete merged[arm];
  }
  for (const member of shape.wire) {
    const onlyWhen = member.onlyWhen ?? (next[member.api] === undefined ? member.filledOnlyWhen : undefined);
    if (onlyWhen && changed.includes(onlyWhen.sibling) && !applies(shape, {onlyWhen}, merged))
      delete merged[member.api];
  }
  return merged;
}

function mergeField(member: ShapeMember, base: Maybe, next: Maybe, live: Maybe): Maybe {
  if (member.atomic) return next;
  if (live === undefined) return withoutEmptyBlocks(member, next);
  if (!isNested(member)) {
    if (member.kind === 'map') return mergeMap(member, objectOf(base), objectOf(next), objectOf(live));
    if (member.foreignAdditions !== 'keep') return next;
    const staying = arrayOf(live).filter((item) => !arrayOf(base).includes(item) || arrayOf(next).includes(item));
    return orNothing([...new Set([...staying, ...arrayOf(next)])]);
  }
  if (member.kind === 'blocks') {
    const [before = [], after = [], now = []] = [base, next, live].map((items) => arrayOf(items).map(objectOf));
    return orNothing(mergeItems(member, before, after, now));
  }
  if (isObject(next)) return merge(member.shape, objectOf(base), next, objectOf(live));
  if (!member.emptyIsAbsent) return undefined;
  const rest = merge(member.shape, objectOf(base), {}, objectOf(live));
  return normalize(member, rest) === undefined ? undefined : rest;
}

/** An empty block that means the same as none is never added to an existing object, where it may be immutable. */
function withoutEmptyBlocks(member: ShapeMember, json: Maybe): Maybe {
  if (member.kind !== 'block' || !isObject(json)) return json;
  const empty = member.shape.wire.filter(
    (inner) => isNested(inner) && inner.emptyIsAbsent && normalize(inner, json[inner.api]) === undefined,
  );
  return omit(
    json,
    empty.map(({api}) => api),
  );
}

const orNothing = (items: Json[]) => (items.length ? items : undefined);

function mergeMap(traits: Leaves, base: JsonObject, next: JsonObject, live: JsonObject): Maybe {
  const merged = {...live};
  for (const key of Object.keys(base)) if (own(next, key) === undefined) delete merged[key];
  for (const [key, value] of Object.entries(next))
    if (!sameElement(traits, own(base, key), value)) put(merged, key, value);
  return Object.keys(merged).length ? merged : undefined;
}

/** Our items follow the configured order. Foreign ones hold their place among them. */
function mergeItems(traits: Nested, base: JsonObject[], next: JsonObject[], live: JsonObject[]): JsonObject[] {
  const baseOfNext = align(traits, next, base);
  const liveOfBase = align(traits, base, live);
  const ours = new Set(liveOfBase);
  const others = live.flatMap((item, position) => (ours.has(position) ? [] : [{item, position}]));
  const surviving = new Set<number>();

  const merged = next.flatMap((item, i) => {
    const before = base[baseOfNext[i] ?? -1];
    const position = before ? liveOfBase[baseOfNext[i] ?? -1] : takeOver(traits, item, others);
    const now = live[position ?? -1];
    if (now && position !== undefined) {
      surviving.add(position);
      return [merge(traits.shape, before ?? {}, item, now)];
    }
    return before && equivalent(traits, [before], [item]) ? [] : [item];
  });

  const ownCount = merged.length;
  for (const {item, position} of others.toReversed()) {
    const preceding = [...surviving].filter((other) => other < position).length;
    merged.splice(preceding > 0 && preceding === surviving.size ? ownCount : preceding, 0, item);
  }
  return merged;
}

/** A newly configured item that someone else already added becomes ours, and is not doubled. */
function takeOver(
  traits: Nested,
  item: JsonObject,
  others: {item: JsonObject; position: number}[],
): number | undefined {
  const index = others.findIndex((other) =>
    traits.key ? align(traits, [item], [other.item])[0] === 0 : equivalent(traits, [item], [other.item]),
  );
  return index < 0 ? undefined : others.splice(index, 1)[0]?.position;
}
