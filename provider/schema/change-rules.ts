// What the declarations say about changing fields, in the terms of `objects/field-facts.ts`.
import type {FieldFacts} from '../objects/field-facts.ts';
import {sameContent} from '../objects/spelling.ts';
import type {Json, JsonObject} from '../support/json.ts';
import {align} from './align.ts';
import {equivalent} from './equivalence.ts';
import type {Traits} from './field.ts';
import {isNested, type ShapeMember, type Shape} from './shape.ts';

const factsByShape = new WeakMap<Shape, readonly FieldFacts[]>();

export function fieldFactsOf(shape: Shape): readonly FieldFacts[] {
  let facts = factsByShape.get(shape);
  if (!facts) {
    facts = [...shape.wire, ...shape.members.filter(({triggersWrite}) => triggersWrite)].map((member) =>
      factsOf(member, shape),
    );
    factsByShape.set(shape, facts);
  }
  return facts;
}

function factsOf(member: ShapeMember, {union}: Shape): FieldFacts {
  const {api: name, immutable} = member;
  const appliesWhen = member.onlyWhen ?? member.filledOnlyWhen;
  const nested = isNested(member) ? member : undefined;
  return {
    name,
    immutable: typeof immutable === 'object' ? immutable.test : immutable === undefined ? undefined : () => immutable,
    get fields() {
      return nested && fieldFactsOf(nested.shape);
    },
    pair: nested?.kind === 'blocks' ? (from, to) => align(nested, from, to) : undefined,
    aliasedAs: member.aliasedAs,
    appliesWhen,
    followsType: appliesWhen?.sibling === 'type' || member.refilledWhen !== undefined,
    excludes: union?.includes(name) ? union.filter((arm) => arm !== name) : undefined,
    mayBeDropped: member.bowlineOnly,
    emptyIsAbsent: nested?.emptyIsAbsent || nested?.required,
    // A manifest may spell a number as text.
    same: (a, b) => equivalent(member, a, b) || (!nested && sameContent(a, b)),
    whenUnset: (live, siblings, object) => whenUnset(member, live, siblings, object),
  };
}

/** Whether the live value stays once the configuration is silent about a field. */
export const keepsLive = ({keepLiveWhenUnset: keeps}: Traits, live: Json | undefined): boolean =>
  typeof keeps === 'function' ? keeps(live) : keeps === true;

function whenUnset(
  member: ShapeMember,
  live: Json | undefined,
  siblings: JsonObject,
  object: JsonObject,
): Json | undefined {
  if (keepsLive(member, live)) return live;
  if (member.serverFills) return member.serverFills(siblings, object) ?? undefined;
  if (isNested(member))
    return member.computed && !member.legacyComputed && member.kind === 'block' && live ? {} : undefined;
  if (member.default !== undefined) return member.scalar.toApi(member.default);
  // Nothing says what the server would fill, so the guess is the one that deletes nothing.
  return member.computed && !member.legacyComputed ? live : undefined;
}
