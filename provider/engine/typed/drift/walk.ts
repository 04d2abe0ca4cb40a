// Walks what state knows beside what the cluster has, and asks a visitor about each difference.
import {Ownership} from '../../../objects/ownership.ts';
import {entryPath, type FieldPath} from '../../../objects/path.ts';
import {align, itemKeys} from '../../../schema/align.ts';
import {equivalent, normalize, sameElement} from '../../../schema/equivalence.ts';
import type {Common} from '../../../schema/field.ts';
import {isNested, type LeafMember, type ShapeMember, type NestedMember, type Shape} from '../../../schema/shape.ts';
import {arrayOf, isObject, objectOf, own, put, sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {lazy} from '../../../support/lazy.ts';

interface DiffContext {
  apiPath: FieldPath;
  ownership: Ownership;
  /** The nearest rule for additions at or above this place. */
  additions?: Common['foreignAdditions'];
  /** Inside a server-filled field of which state has nothing yet. */
  filling?: boolean;
  /** Inside something that is being taken into state whole. */
  whole?: boolean;
  /** At or below a field that the incumbent lacks. */
  bowlineOnly?: boolean;
}

export interface FieldDifference extends DiffContext {
  member: ShapeMember;
  known: Json | undefined;
  live: Json | undefined;
  /** The map key or list item that differs, where the field as a whole does not. */
  entry?: Json;
}

export interface DiffVisitor {
  /** Whether state takes the live value. */
  takeLive(difference: FieldDifference): boolean;
  /** Told of an added block of which nothing was accepted. */
  passedOver?(apiPath: FieldPath): void;
  /** Take even the additions that mean the same as nothing. */
  whole?: boolean;
}

/** The object as state should have it. What did not change is returned as the very value that `known` holds. */
export function walkDifferences(shape: Shape, known: JsonObject, live: JsonObject, visitor: DiffVisitor): JsonObject {
  const root = {apiPath: [], ownership: Ownership.of(live), whole: visitor.whole};
  return new Walk(visitor, live).object(shape, known, live, root);
}

class Walk {
  // These count differences outside server-filled fields, and those of them that were accepted.
  private asked = 0;
  private shown = 0;

  constructor(
    private readonly visitor: DiffVisitor,
    private readonly root: JsonObject,
  ) {}

  object(shape: Shape, known: JsonObject, live: JsonObject, parent: DiffContext): JsonObject {
    let result = known;
    for (const member of shape.wire) {
      const before = known[member.api];
      const now = live[member.api] ?? undefined;
      if (before === now) continue;
      const value = member.readOnly ? now : this.field(member, before, now, this.enter(parent, member, before));
      if (value === before) continue;
      if (result === known) result = {...known};
      result[member.api] = value;
    }
    return result;
  }

  private enter(parent: DiffContext, member: ShapeMember, known: Json | undefined): DiffContext {
    return {
      apiPath: [...parent.apiPath, member.api],
      ownership: parent.ownership.field(member.api),
      additions: parent.additions === 'show' ? 'show' : (member.foreignAdditions ?? parent.additions),
      filling: parent.filling || (member.computed && known === undefined),
      whole: parent.whole,
      bowlineOnly: parent.bowlineOnly || member.bowlineOnly,
    };
  }

  private field(
    member: ShapeMember,
    known: Json | undefined,
    live: Json | undefined,
    place: DiffContext,
  ): Json | undefined {
    if (!member.filledWhen?.(this.root)) {
      if (isNested(member)) {
        return member.kind === 'block'
          ? this.block(member, known, live, place)
          : this.items(member, known, live, place);
      }
      if (member.kind === 'map') return this.map(member, known, live, place);
      if (member.foreignAdditions === 'keep') return this.members(member, known, live, place);
    }
    if (equivalent(member, known, live)) return known ?? (place.whole || place.filling ? live : undefined);
    return this.ask({...place, member, known, live}) ? live : known;
  }

  private ask(difference: FieldDifference): boolean {
    const accepted = this.visitor.takeLive(difference);
    if (difference.filling) return accepted;
    this.asked++;
    if (accepted) this.shown++;
    return accepted;
  }

  private map(
    member: LeafMember,
    known: Json | undefined,
    live: Json | undefined,
    place: DiffContext,
  ): Json | undefined {
    const [before, now] = [objectOf(known), objectOf(live)];
    let result = known;
    for (const key of new Set([...Object.keys(before), ...Object.keys(now)])) {
      const [was, is] = [own(before, key), own(now, key) ?? undefined];
      if (sameElement(member, was, is)) continue;
      const at = {...place, apiPath: entryPath(place.apiPath, key), ownership: place.ownership.field(key)};
      if (!this.ask({...at, member, known: was, live: is, entry: key})) continue;
      if (result === known) result = {...before};
      if (is === undefined) delete objectOf(result)[key];
      else put(objectOf(result), key, is);
    }
    return result;
  }

  /** A list of scalars that several writers share, such as finalizers. */
  private members(
    member: LeafMember,
    known: Json | undefined,
    live: Json | undefined,
    place: DiffContext,
  ): Json | undefined {
    const [before, now] = [arrayOf(known), arrayOf(live)];
    const takes = (entry: Json, side: Partial<FieldDifference>) => {
      const at = {...place, apiPath: entryPath(place.apiPath, String(entry)), ownership: place.ownership.item(entry)};
      return this.ask({...at, member, entry, known: undefined, live: undefined, ...side});
    };
    const stay = before.filter((entry) => now.includes(entry) || !takes(entry, {known: entry}));
    const added = now.filter((entry) => !before.includes(entry) && takes(entry, {live: entry}));
    return stay.length === before.length && !added.length ? known : [...stay, ...added];
  }

  private block(
    member: NestedMember,
    known: Json | undefined,
    live: Json | undefined,
    place: DiffContext,
  ): Json | undefined {
    if (!isObject(live)) {
      if (member.emptyIsAbsent) return known && this.object(member.shape, objectOf(known), {}, place);
      return this.ask({...place, member, known, live}) ? undefined : known;
    }
    if (isObject(known)) return this.object(member.shape, known, live, place);
    const {asked, shown} = this;
    const added = this.object(member.shape, {}, live, place);
    // The object's own metadata holds its name, even where the schema does not require the block.
    const isRequired = member.required || sameJson(place.apiPath as Json, ['metadata']);
    if (member.computed || isRequired || place.filling || this.shown > shown) return added;
    if (this.asked > asked) return void this.visitor.passedOver?.(place.apiPath);
    // The block was added with no field set in it, such as `emptyDir: {}`, so the block itself is the difference.
    if (member.emptyIsAbsent && normalize(member, added) === undefined) return undefined;
    return this.ask({...place, member, known, live}) ? added : undefined;
  }

  private items(
    member: NestedMember,
    known: Json | undefined,
    live: Json | undefined,
    place: DiffContext,
  ): Json | undefined {
    const [before, now] = [arrayOf(known).map(objectOf), arrayOf(live).map(objectOf)];
    const positions = align(member, before, now);
    const [knownKeys, liveKeys] = [lazy(() => itemKeys(member, before)), lazy(() => itemKeys(member, now))];
    const at = (key: () => string | undefined, item: Json): DiffContext => ({
      ...place,
      apiPath: entryPath(place.apiPath, key),
      ownership: place.ownership.item(item),
    });

    // Adding a container is a matter of security. Adding to one need not be.
    const inside = (here: DiffContext) =>
      member.foreignAdditions === 'show-unless-admission' ? {...here, additions: undefined} : here;

    const entries: {item: JsonObject; position: number}[] = [];
    before.forEach((item, i) => {
      const position = positions[i];
      const counterpart = now[position ?? -1];
      const here = at(() => knownKeys()[i], counterpart ?? item);
      if (counterpart)
        entries.push({item: this.object(member.shape, item, counterpart, inside(here)), position: position ?? 0});
      else if (!this.ask({...here, member, known: item, live: undefined, entry: item})) {
        entries.push({item, position: entries.at(-1)?.position ?? -1});
      }
    });

    const order = positions.filter((position) => position !== undefined);
    const inOrder = order.every((position, i) => position > (order[i - 1] ?? -1));
    const followsLive =
      member.nesting !== 'set' &&
      (inOrder ||
        this.ask({
          ...place,
          apiPath: entryPath(place.apiPath, '#order'),
          member,
          known: knownKeys(),
          live: liveKeys(),
        }));

    const matched = new Set(order);
    now.forEach((item, position) => {
      if (matched.has(position)) return;
      const here = at(() => liveKeys()[position], item);
      if (!this.ask({...here, member, known: undefined, live: item, entry: item})) return;
      entries.push({item: this.object(member.shape, {}, item, {...inside(here), whole: true}), position});
    });

    if (followsLive) entries.sort((a, b) => a.position - b.position);
    const result = entries.map(({item}) => item);
    return result.length === before.length && result.every((item, i) => item === before[i]) ? known : result;
  }
}
