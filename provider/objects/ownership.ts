import {isObject, objectOf, own, type Json, type JsonObject} from '../support/json.ts';
import {lazy} from '../support/lazy.ts';
import {extract, hasChildren, isLeaf, listKeysIn, stepsNaming, type FieldSet} from './field-set.ts';
import {appliedEntry, managedFieldsOf} from './managers.ts';
import type {ManagedFieldsEntry} from './object.ts';
import type {FieldPath} from './path.ts';

interface OwnedFields {
  manager: string;
  fields: FieldSet;
  /** The manager owns an ancestor as one value, so this place came with it. */
  inherited?: boolean;
}

/** Who owns one place in an object, according to its managed fields. Nothing is looked up until asked. */
export class Ownership {
  private constructor(private readonly entries: () => OwnedFields[]) {}

  static of(object: JsonObject, except?: ManagedFieldsEntry): Ownership {
    return new Ownership(
      lazy(() =>
        managedFieldsOf(object)
          .filter((entry) => entry !== except)
          .map(({manager = '', fieldsV1 = {}}) => ({manager, fields: fieldsV1}))
          .filter(({fields}) => !isLeaf(fields)),
      ),
    );
  }

  field(name: string): Ownership {
    return this.narrow((fields) => own(fields, `f:${name}`));
  }

  item(item: Json): Ownership {
    return this.narrow((fields) => fields[stepsNaming(fields, item)[0] ?? '']);
  }

  /** Along fields and the names or keys of list items. */
  at(path: FieldPath): Ownership {
    return path.reduce<Ownership>(
      (at, step) =>
        typeof step === 'object' ? at.item('item' in step ? step.item : {name: step.key}) : at.field(String(step)),
      this,
    );
  }

  /** Everyone who owns this place, a part of it, or a value that holds it. */
  get owners(): string[] {
    return this.entries().map(({manager}) => manager);
  }

  /** Those who most likely put this place there. Beside the one who added an item, others may own single fields in it. */
  get writers(): string[] {
    const all = this.entries();
    const explicit = all.filter(({inherited}) => !inherited);
    const adders = explicit.filter(({fields}) => '.' in fields || isLeaf(fields));
    return ([adders, explicit, all].find((entries) => entries.length) ?? []).map(({manager}) => manager);
  }

  /** Whether a manager names this very place, rather than a list or map that it owns as one value. */
  get isExplicit(): boolean {
    return this.entries().some(({inherited}) => !inherited);
  }

  /** Whether it has owners, and each of them owns it as one value. */
  get isAtomic(): boolean {
    return this.entries().length > 0 && this.entries().every(({fields}) => isLeaf(fields));
  }

  /** For a list: as `listKeysIn`. */
  get listKeys(): string[] | undefined {
    return this.entries()
      .map(({fields}) => listKeysIn(fields))
      .find(Boolean);
  }

  private narrow(pick: (fields: FieldSet) => Json | undefined): Ownership {
    return new Ownership(
      lazy(() =>
        this.entries().flatMap((entry) => {
          if (isLeaf(entry.fields)) return [{...entry, inherited: true}];
          const fields = pick(entry.fields);
          return isObject(fields) ? [{manager: entry.manager, fields}] : [];
        }),
      ),
    );
  }
}

/** The part of an object that a manager has applied, with today's values. */
export function appliedBy(object: JsonObject, manager: string): JsonObject {
  const ours = appliedEntry(object, manager);
  const others = managedFieldsOf(object).flatMap((entry) => (entry === ours ? [] : [entry.fieldsV1 ?? {}]));
  return ours?.fieldsV1 && hasChildren(ours.fieldsV1) ? objectOf(extract(object, ours.fieldsV1, others)) : {};
}
