// Draws the next step from the fields of a subject and its present values.
import {arrayOf, dig, isScalar, objectOf, sameJson, type Json, type JsonObject} from '../../provider/support/json.ts';
import {leaves, pathText, withValue, type JsonPath} from './json-paths.ts';
import {NAME, UID} from './placeholders.ts';
import type {Random} from './random.ts';
import {hasRepeat, keyFields, takesRepeats} from './repeats.ts';
import {edited, type Edit, type Step} from './steps.ts';
import type {Field, Subject} from './subject.ts';
import {keysFor, valuesFor} from './values.ts';

export interface Situation {
  values: JsonObject;
  /** The values of a new object, with all that the server filled. */
  filled: JsonObject;
  /** The names of the writes that another manager could make. */
  writes: string[];
  last?: Step;
}

/** One field of one block. */
interface Place {
  field: Field;
  /** The API name of the block. */
  parent: string;
  path: JsonPath;
}

/** Identity has a step of its own. */
const isDrawn = ({field, parent, path}: Place) =>
  !(parent === 'metadata' && path[0] === 'metadata' && ['name', 'generateName', 'namespace'].includes(field.api));

export class Draw {
  constructor(
    private readonly subject: Subject,
    private readonly random: Random,
  ) {}

  /** Many sequences start from a variant, and some with a repeated key. */
  first(): Step {
    const {random, subject} = this;
    const variant = random.chance(0.4) && random.pick(subject.variants);
    return {sort: 'create', edits: variant || (random.chance(0.4) && this.repeat(subject.base)?.edits) || []};
  }

  /** Undefined when the draw led nowhere. */
  next(now: Situation): Step | undefined {
    const {random, subject} = this;
    const [previous] = now.last?.edits ?? [];
    if (previous && now.last?.sort.startsWith('set to') && random.chance(0.6))
      return {sort: 'drop again', edits: [{path: previous.path}]};
    const sorts: [number, () => Step | undefined][] = [
      [50, () => this.edit(now.values)],
      [10, () => this.editOfSetField(now.values)],
      [12, () => this.repeat(now.values)],
      [30, () => this.editOfRepeats(now.values)],
      [6, () => this.toDefault(now.values)],
      [10, () => this.toFilled(now)],
      [subject.variants.length ? 10 : 0, () => ({sort: 'variant', edits: random.pick(subject.variants) ?? []})],
      [subject.existing ? 0 : 1, () => this.rename(now.values)],
      [10, () => this.unknown(now.values)],
      [4, () => ({sort: 'import', edits: []})],
      [now.writes.length > 3 ? 9 : 4, () => this.write(now.writes)],
    ];
    return random.pick(sorts, ([weight]) => weight)?.[1]();
  }

  private write(names: string[]): Step {
    const write = this.random.pick(names, (name) => (name.startsWith('adds') ? 1 : 4));
    return {sort: 'other manager', edits: [], write};
  }

  /** Every field of every block that the values have. */
  private places(
    values: Json | undefined,
    fields = this.subject.fields,
    parent = this.subject.name,
    at: JsonPath = [],
  ): Place[] {
    return fields.flatMap((field) => {
      const path = [...at, field.name];
      const value = dig(values, field.name);
      const inner = (item: Json | undefined, itemPath: JsonPath) =>
        this.places(item, field.fields(), field.api, itemPath);
      const below =
        field.holds === 'blocks'
          ? arrayOf(value).flatMap((item, i) => inner(item, [...path, i]))
          : field.holds === 'object' && value
            ? inner(value, path)
            : [];
      return [{field, parent, path}, ...below].filter(isDrawn);
    });
  }

  /** The fields directly under `spec` decide most replacements, and a union's many members count as a few. */
  private pickPlace(places: Place[]): Place | undefined {
    return this.random.pick(places, ({field, path}) => {
      const depth = path.filter((step) => typeof step === 'string').length;
      return (path[0] === 'metadata' ? 0.7 : depth <= 2 ? 3 : 1) / Math.max(1, field.excludes.length / 6);
    });
  }

  private edit(values: JsonObject): Step | undefined {
    const place = this.pickPlace(this.places(values));
    return place && this.editAt(place, values);
  }

  private editOfSetField(values: JsonObject): Step | undefined {
    const place = this.random.pick(this.places(values).filter(({path}) => dig(values, ...path) !== undefined));
    return place && this.editAt(place, values);
  }

  private editAt({field, parent, path}: Place, values: JsonObject): Step | undefined {
    const {random} = this;
    const current = dig(values, ...path);
    const step = (sort: Step['sort'], at: JsonPath, value?: Json): Step => ({sort, edits: [{path: at, value}]});
    if (current === undefined) {
      const value = this.value(field, parent);
      const block = path.slice(0, -1);
      const rivals = field.excludes
        .map((name) => [...block, name])
        .filter((rival) => dig(values, ...rival) !== undefined);
      const edits: Edit[] = [{path, value}, ...rivals.map((rival) => ({path: rival}))];
      return value === undefined ? undefined : {sort: field.most ? 'add block' : 'set', edits};
    }
    if (!field.required && (field.most === 1 || random.chance(0.4)))
      return step(field.most ? 'remove block' : 'drop', path);
    if (field.most === 1) return undefined;
    const other = this.value(field, parent, current);
    if (field.holds === 'scalar') return other === undefined ? undefined : step('change', path, other);

    const keys = Array.isArray(current) ? [...current.keys()] : Object.keys(objectOf(current));
    if (keys.length > 1 && random.chance(0.6)) {
      if (Array.isArray(current) && random.chance(0.4)) return step('reorder', path, current.toReversed());
      return step('remove item', [...path, random.pick<string | number>(keys) ?? 0]);
    }
    if (field.holds === 'map') {
      const [key, value] = Object.entries(objectOf(other))[0] ?? [];
      return key ? step(dig(current, key) === undefined ? 'add item' : 'change', [...path, key], value) : undefined;
    }
    const [item] = arrayOf(other);
    if (item === undefined || arrayOf(current).some((present) => sameJson(present, item))) return undefined;
    return random.chance(0.3) ? step('change', path, [item]) : step('add item', [...path, keys.length], item);
  }

  private value(field: Field, parent: string, unlike?: Json): Json | undefined {
    if (field.most) return field.holds === 'object' ? this.block(field) : [this.block(field)];
    const value = this.random.pick(valuesFor(field, parent).filter((candidate) => candidate !== unlike));
    if (value === undefined || field.holds === 'scalar') return value;
    if (field.holds === 'list') return [value];
    return {[this.random.pick(keysFor(field, parent, this.subject.name)) ?? '']: value};
  }

  /** What is required, one member of a union, and a little more. */
  private block({fields, api}: Field): JsonObject {
    const all = fields();
    const member = this.random.pick(all.filter(({excludes}) => excludes.length));
    const isWanted = (field: Field) =>
      field.excludes.length
        ? field === member
        : field.required ||
          ['name', 'image'].includes(field.api) ||
          this.random.chance(Math.min(0.6, 1.5 / all.length));
    const entries = all.filter(isWanted).map((field) => [field.name, this.value(field, api)] as const);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** Gives a list one more item with the key of another, at any place. */
  private repeat(values: JsonObject): Step | undefined {
    const {random} = this;
    const place = random.pick(this.places(values).filter(({field}) => takesRepeats(field)));
    if (!place) return undefined;
    const {field, path} = place;
    const items = arrayOf(dig(values, ...path) ?? [this.block(field)]);
    const original = random.pick(items);
    const twin = keyFields(field).reduce(
      (item, {name}) => withValue(item, [name], dig(original, name)),
      this.block(field),
    );
    const at = random.pick([...items.keys(), items.length]) ?? 0;
    return {sort: 'repeat item', edits: [{path, value: items.toSpliced(at, 0, twin)}]};
  }

  /** Edits a list that has a repeat, or one of its items, where a merge may take one twin for the other. */
  private editOfRepeats(values: JsonObject): Step | undefined {
    const all = this.places(values);
    const list = this.random.pick(all.filter(({field, path}) => hasRepeat(field, dig(values, ...path))));
    if (!list) return undefined;
    const inside = all.filter(({path}) => pathText(path).startsWith(`${pathText(list.path)}.`));
    return this.editAt((this.random.chance(0.6) && this.random.pick(inside)) || list, values);
  }

  private toDefault(values: JsonObject): Step | undefined {
    const place = this.pickPlace(
      this.places(values).filter(
        ({field, path}) => field.default !== undefined && field.default !== dig(values, ...path),
      ),
    );
    return place && {sort: 'set to default', edits: [{path: place.path, value: place.field.default}]};
  }

  private toFilled({values, filled}: Situation): Step | undefined {
    const isFilled = ({path}: Place) =>
      dig(values, ...path) === undefined &&
      dig(filled, ...path) !== undefined &&
      // What the server makes up for one object is no value to configure.
      !new RegExp(`${UID}|kube-api-access|kubernetes.io/`).test(JSON.stringify(dig(filled, ...path)));
    const place = this.pickPlace(this.places(values).filter(isFilled));
    return place && {sort: 'set to filled', edits: [{path: place.path, value: dig(filled, ...place.path)}]};
  }

  private rename(values: JsonObject): Step {
    const metadata = Array.isArray(values.metadata) ? ['metadata', 0] : ['metadata'];
    const moves = this.subject.api.namespaced && this.random.chance(0.4);
    const path = [...metadata, moves ? 'namespace' : 'name'];
    const now = String(dig(values, ...path));
    const suffixed = moves ? `${now}-2` : now.replace(NAME, `${NAME}-2`);
    return {sort: 'rename', edits: [{path, value: now.includes('-2') ? now.replace('-2', '') : suffixed}]};
  }

  /** A scalar, a whole list or map, or all blocks of one name, as with a `dynamic` block. */
  private unknown(values: JsonObject): Step | undefined {
    const {random} = this;
    if (random.chance(0.3)) {
      const set = this.places(values).filter(({path}) => dig(values, ...path) !== undefined && path.length > 1);
      const path = this.pickPlace(set)?.path;
      const isMap = set.find((place) => place.path === path)?.field.holds === 'map';
      const unknown = path && isMap && random.chance(0.5) ? random.pick(leaves(dig(values, ...path), path)) : path;
      return unknown && {sort: 'unknown, same', edits: [], unknown};
    }
    // A variant often needs a replacement, which an unknown hides from the first plan.
    const scalars = this.subject.variants.filter(([edit, ...more]) => isScalar(edit?.value) && !more.length);
    const variant = random.chance(0.5) && random.pick(scalars);
    const edits = variant || ((random.chance(0.5) ? this.edit(values) : this.editOfSetField(values))?.edits ?? []);
    const path = edits[0]?.path ?? [];
    const unknown = typeof path.at(-1) === 'number' ? path.slice(0, -1) : path;
    const isSet = unknown.length > 0 && dig(edited(values, edits), ...unknown) !== undefined;
    return isSet ? {sort: 'unknown, other', edits, unknown} : undefined;
  }
}
