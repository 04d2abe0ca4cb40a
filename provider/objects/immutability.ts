// Which edits an object cannot take in place. The facts come from the declarations, for every way of writing an object.
import {
  arrayOf,
  containsUnknown,
  dig,
  isObject,
  isScalar,
  objectOf,
  sameJson,
  UNKNOWN,
  type Json,
} from '../support/json.ts';
import type {FieldFacts, Immutability, ObjectEdit} from './field-facts.ts';
import {applyMergePatch, mergePatch} from './merge-patch.ts';
import type {FieldPath} from './path.ts';
import {includes} from './spelling.ts';

export interface ImmutableChange {
  path: FieldPath;
  reason: Exclude<Immutability, false>;
  /** The new value is not known yet, and may turn out to be the old one. */
  unknown: boolean;
}

export const editAt = (
  {before, after, live}: ObjectEdit<Json | undefined>,
  key: string,
): ObjectEdit<Json | undefined> => ({
  before: dig(before, key),
  after: dig(after, key),
  live: dig(live, key),
});

export interface ImmutableFields {
  changes: ImmutableChange[];
  /** Values that a write has to state, since the server compares them to the letter and may not fill them as a create does. */
  pinned: {path: FieldPath; value: Json | undefined}[];
}

/** Judges meaning, not spelling, and only where the edit changes something. */
export function immutableFieldsIn(fields: readonly FieldFacts[], object: ObjectEdit): ImmutableFields {
  const found: ImmutableFields = {changes: [], pinned: []};

  function visitObject(
    declared: readonly FieldFacts[],
    edit: ObjectEdit<Json | undefined>,
    path: FieldPath,
    inherited: Immutability,
  ): void {
    const siblings = objectOf(edit.after);
    const filled = newlyFilled(declared, edit, object);
    for (const name of [...Object.keys({...objectOf(edit.before), ...siblings}), ...filled]) {
      const below = editAt(edit, name);
      const isEdited = filled.includes(name) || !sameJson(below.before, below.after);
      if (!isEdited && sameJson(below.after, below.live)) continue;
      const field = declared.find((candidate) => candidate.name === name) ?? UNDECLARED;
      const after = below.after ?? field.whenUnset(below.live, siblings, object.after);
      const immutable = field.immutable?.({...below, after, object}) ?? inherited;
      const earlierChanges = found.changes.length;
      visitField(field, {...below, after}, [...path, name], immutable);
      // What this edit leaves alone is no change of its own, whatever the object has there.
      if (!isEdited) found.changes.length = earlierChanges;
      // A dropped block that said no more than the server fills, as a Job's empty selector, is not filled again by an update.
      const saidNothing = () => below.after === undefined && after !== undefined && field.same(after, below.before);
      const meansTheSame = () =>
        isEdited && !field.fields
          ? found.changes.length === earlierChanges
          : saidNothing() || field.same(below.after, below.live);
      if (immutable && (isEdited || below.live === undefined) && meansTheSame())
        found.pinned.push({path: [...path, name], value: below.live});
      else if (!immutable && field.immutable && below.after === undefined && isScalar(after))
        found.pinned.push({path: [...path, name], value: after});
    }
  }

  function visitField(
    field: FieldFacts,
    edit: ObjectEdit<Json | undefined>,
    path: FieldPath,
    immutable: Immutability,
  ): void {
    const {before, after, live} = edit;
    const change = () =>
      void (
        immutable &&
        found.changes.push({
          path,
          reason: immutable,
          unknown: containsUnknown(field.fields && after !== UNKNOWN ? null : after),
        })
      );
    if (after === UNKNOWN || (Array.isArray(after) && after.includes(UNKNOWN))) return change();
    if (after === live) return;
    // Comparing a large value, such as a CRD's schema, takes long, and tells nothing where it may change.
    const differs = (value: Json | undefined) => immutable && (containsUnknown(value) || !field.same(value, live));
    if (!field.fields) return differs(mergedMap(edit)) ? change() : undefined;
    if (!field.pair) {
      const comesOrGoes = (after == null) !== (live == null) && (before == null || after == null);
      if (immutable && comesOrGoes && !field.emptyIsAbsent) return differs(after) ? change() : undefined;
      return visitObject(field.fields, edit, path, immutable);
    }
    const [was = [], is = [], now = []] = [before, after, live].map((items) => arrayOf(items).map(objectOf));
    if (was.length !== is.length) return differs(after) ? change() : undefined;
    // Admission may have put items of its own among ours.
    const positions = was.length === now.length ? was.map((_, i) => i) : field.pair(was, now);
    for (const [i, item] of is.entries())
      visitObject(
        field.fields,
        {before: was[i], after: item, live: now[positions[i] ?? -1] ?? was[i]},
        [...path, i],
        immutable,
      );
  }

  visitObject(fields, object, [], false);
  return found;
}

/** The fields that nobody names, and that the server starts to fill because of an edit beside them, as it does a Job's `completions`. */
function newlyFilled(
  declared: readonly FieldFacts[],
  edit: ObjectEdit<Json | undefined>,
  object: ObjectEdit,
): string[] {
  const fill = (field: FieldFacts, side: 'before' | 'after') =>
    field.whenUnset(undefined, objectOf(edit[side]), object[side]);
  return declared
    .filter(({name}) => Object.values(editAt(edit, name)).every((value) => value === undefined))
    .filter((field) => fill(field, 'before') === undefined && isScalar(fill(field, 'after')))
    .map(({name}) => name);
}

/** A field that is newer than the declarations. Nothing says what the server would fill, so dropping it is taken as no change. */
const UNDECLARED: FieldFacts = {name: '', same: (part, whole) => includes(whole, part), whenUnset: (live) => live};

/** Others' keys stay in a map, such as the labels that the server gives a Job's template. */
function mergedMap({before, after, live}: ObjectEdit<Json | undefined>): Json | undefined {
  if (!isObject(live) || (after != null && !isObject(after))) return after;
  return applyMergePatch(live, mergePatch(objectOf(before), objectOf(after)));
}
