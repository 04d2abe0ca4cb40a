// What a sequence is made of. Steps are plain data, so that they can be printed, left out and run again.
import {dig, type Json, type JsonObject} from '../../provider/support/json.ts';
import {pathText, withValue, type JsonPath} from './json-paths.ts';

/** Without a value, it drops what is there. */
export interface Edit {
  path: JsonPath;
  value?: Json;
}

export const SORTS = [
  'set',
  'change',
  'drop',
  'add block',
  'remove block',
  'add item',
  'remove item',
  'repeat item',
  'reorder',
  'set to default',
  'set to filled',
  'drop again',
  'variant',
  'rename',
  'unknown, same',
  'unknown, other',
  'import',
  'other manager',
] as const;

export interface Step {
  sort: (typeof SORTS)[number] | 'create';
  edits: Edit[];
  /** What the plan does not know yet. */
  unknown?: JsonPath;
  /** The name of what another manager writes. */
  write?: string;
  /** The state of the apply is not saved, or the resource is tainted before it. */
  mishap?: 'unsaved' | 'tainted';
}

/** Undefined if an edit is of a later list item than there is, as when the step that added it was left out. */
export function edited(values: JsonObject, edits: readonly Edit[]): JsonObject | undefined {
  let result = values;
  for (const {path, value} of edits) {
    const skipsItem = (step: string | number, i: number) =>
      typeof step === 'number' && step > 0 && dig(result, ...path.slice(0, i), step - 1) === undefined;
    if (path.some(skipsItem)) return undefined;
    result = withValue(result, path, value);
  }
  return result;
}

export function stepText({sort, edits, unknown, write, mishap}: Step): string {
  const short = (path: JsonPath) => pathText(path).replaceAll('.0.', '.');
  const parts = edits.map(({path, value}) =>
    value === undefined ? `drop ${short(path)}` : `${short(path)} = ${JSON.stringify(value)}`,
  );
  if (unknown) parts.push(`${short(unknown)} unknown at plan`);
  if (write) parts.push(`another manager ${write}`);
  if (mishap) parts.push(mishap);
  if (sort === 'create') return parts.length ? `create with ${parts.join(', ')}` : 'create';
  return parts.join(', ') || sort;
}
