import {arrayOf, dig, objectOf, type Json} from '../support/json.ts';
import type {FieldFacts} from './field-facts.ts';
import type {FieldPath} from './path.ts';

/** The fields that were sent, that a cluster may not have, and that it did not store. */
export function droppedFields(
  fields: readonly FieldFacts[],
  sent: Json | undefined,
  stored: Json | undefined,
  path: FieldPath = [],
): FieldPath[] {
  return fields.flatMap((field) => {
    const [wanted, found, at] = [dig(sent, field.name), dig(stored, field.name), [...path, field.name]];
    if (wanted === undefined || field.same(wanted, found)) return [];
    if (found === undefined && field.mayBeDropped) return [at];
    if (!Array.isArray(wanted)) return droppedFields(field.fields ?? [], wanted, found, at);
    const positions = field.pair?.(wanted.map(objectOf), arrayOf(found).map(objectOf)) ?? [];
    return wanted.flatMap((item, i) =>
      droppedFields(field.fields ?? [], item, dig(found, positions[i] ?? i), [...at, i]),
    );
  });
}
