// A set's `objects`, which is for programs: for each object, a map from path to value.
import {isDefinition} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {
  canonicalJson,
  containsUnknown,
  isEmptyObject,
  isObject,
  isScalar,
  objectOf,
  omit,
  own,
  put,
  textIn,
  UNKNOWN,
  type Json,
} from '../../support/json.ts';
import {Masking} from './masking.ts';
import type {Hiding} from './options.ts';
import type {BundleRecord, Member} from './record.ts';

export type ShownObject = Record<string, string | typeof UNKNOWN>;
export type ShownObjects = Record<string, ShownObject | typeof UNKNOWN>;

/** Unknown in the plan of an object that is new, or is to be replaced. */
export const UID = 'metadata.uid';

/** State and every plan would hold a longer text once more. */
const LONGEST_TEXT = 8192;
const DEFINITION_SCHEMA = /^spec\.versions\[[^\]]*\]\.schema$/;
const DIGEST = /\((sensitive|schema|\d+ (lines|characters)) [\w-]{10}\)/;
const ALWAYS_TEXT = /(^data|\.labels|\.annotations)(\.[^.[]+|\[[^\]]+\])$|\]\.(image|value)$/;

export const pathTo = (path: string, key: string): string =>
  /^[\w$-]+$/.test(key) ? (path ? `${path}.${key}` : key) : `${path}[${key}]`;

/** The names of a list's items, if each has its own. Any other list is shown as one JSON text, which Terraform compares by item. */
export function itemNames(list: Json[]): string[] | undefined {
  const names = list.map((item) => textIn(item, 'name') ?? '');
  return names.length && !names.includes('') && new Set(names).size === names.length ? names : undefined;
}

export interface ValuesByPath {
  values: ShownObject;
  /** For each list of named items, their order. */
  orders: Map<string, string[]>;
}

/** Takes a masked object. Undefined if an unknown value leaves open which paths there are; `earlier` may tell. */
export function valuesByPath(object: KubeObject, masking: Masking, earlier?: ShownObject): ValuesByPath | undefined {
  const [values, orders]: [ShownObject, Map<string, string[]>] = [{}, new Map()];
  const hasSchemas = isDefinition(object);
  const digested = (text: string, what: string) => `(${what} ${masking.digest(text)})`;
  const show = (path: string, text: string) => put<ShownObject[string]>(values, path, masking.maskText(text));
  let isComplete = true;

  function visit(json: Json | undefined, path: string): void {
    if (json === undefined) return;
    const items = Array.isArray(json) ? json.filter((item) => item !== null) : undefined;
    const names = items && itemNames(items);
    const isSchema = hasSchemas && DEFINITION_SCHEMA.test(path);
    if (isScalar(json)) {
      const text = String(json);
      const lines = text.length > LONGEST_TEXT && text.trimEnd().split('\n').length;
      show(path, lines ? digested(text, lines > 1 ? `${lines} lines` : `${text.length} characters`) : text);
    } else if (isObject(json) && !isEmptyObject(json) && !isSchema) {
      for (const key in json) visit(json[key], pathTo(path, masking.maskKey(key)));
    } else if (items && names) {
      orders.set(path, names);
      items.forEach((item, i) => visit(omit(objectOf(item), ['name']), `${path}[${names[i]}]`));
    } else if (containsUnknown(json)) {
      isComplete &&= isSchema || ALWAYS_TEXT.test(path) || (earlier !== undefined && own(earlier, path) !== undefined);
      put<ShownObject[string]>(values, path, UNKNOWN);
    } else show(path, isSchema ? digested(canonicalJson(json), 'schema') : canonicalJson(items ?? json));
  }

  const metadata = omit(object.metadata, ['name', 'namespace']);
  visit({...omit(object, ['kind']), metadata: isEmptyObject(metadata) ? undefined : metadata}, '');
  return isComplete ? {values, orders} : undefined;
}

export const showMember = ({manifest, record}: Member, masking: Masking): ShownObject => ({
  ...valuesByPath(manifest, masking)?.values,
  [UID]: record.uid ?? '',
});

/** A new set gets the key of its digests only at apply. */
export function showNew(object: KubeObject, masking: Masking, {hasKey}: {hasKey: boolean}): ShownObjects[string] {
  const shown = masking.hiding.incomplete ? undefined : valuesByPath(masking.mask(object), masking);
  if (!shown) return UNKNOWN;
  const isKnown = (text: ShownObject[string]) => hasKey || typeof text !== 'string' || !DIGEST.test(text);
  const values = Object.entries(shown.values).map(([path, text]) => [path, isKnown(text) ? text : UNKNOWN]);
  return DIGEST.test(Object.keys(shown.values).join()) && !hasKey
    ? UNKNOWN
    : {...Object.fromEntries(values), [UID]: UNKNOWN};
}

/** `earlier` is what state has for the same record. It saves the digests of the CRDs' schemas. */
export function showObjects({members, key}: BundleRecord, hiding: Hiding, earlier: ShownObjects = {}): ShownObjects {
  const masking = new Masking(hiding, key);
  const show = (name: string, member: Member) =>
    (member.stamp && isDefinition(member.manifest) && own(earlier, name)) || showMember(member, masking);
  return Object.fromEntries([...members].map(([name, member]) => [masking.maskKey(name), show(name, member)]));
}

/** The plan of an object that changes. A value that stays keeps the text that state has for it, unless it is masked now. */
export function shownChange(prior: ShownObject, before: KubeObject, after: KubeObject, masking: Masking) {
  const was = valuesByPath(masking.mask(before), masking);
  const is = valuesByPath(masking.mask(after), masking, was?.values);
  if (!was || !is || masking.hiding.incomplete) return UNKNOWN;
  const planned: ShownObject = {[UID]: prior[UID] ?? ''};
  for (const [path, text] of Object.entries(is.values))
    put(
      planned,
      path,
      (own(was.values, path) === text && !DIGEST.test(String(text)) ? own(prior, path) : undefined) ?? text,
    );
  for (const [path, names] of is.orders) {
    const [earlier, later] = [was.orders.get(path) ?? [], new Set(names)];
    const staying = new Set(earlier.filter((name) => later.has(name)));
    if (names.filter((name) => staying.has(name)).join() !== [...staying].join())
      put<ShownObject[string]>(planned, `${path} (new order)`, names.join(', '));
  }
  return planned;
}

/** By masked key, whether the plan replaces each member that it has judged. */
export type Replacements = ReadonlyMap<string, boolean>;

/** `earlier` is the record that the plan started from. */
export function replacementsIn(planned: ShownObjects, earlier: BundleRecord | undefined, hiding: Hiding): Replacements {
  const masking = new Masking(hiding, '');
  const keys = [...(earlier?.members ?? [])].flatMap(([key, {expired}]) => (expired ? [] : [masking.maskKey(key)]));
  return new Map(
    keys.flatMap((key) => {
      const shown = own(planned, key) ?? UNKNOWN;
      return shown === UNKNOWN ? [] : [[key, (shown as ShownObject)[UID] === UNKNOWN] as const];
    }),
  );
}

/** What an apply answers: the plan, with what it left unknown filled in. */
export function completedObjects(planned: ShownObjects, actual: ShownObjects): ShownObjects {
  const filled = (shown: ShownObjects[string], real: ShownObjects[string] = {}) =>
    shown === UNKNOWN
      ? real
      : Object.fromEntries(
          Object.entries(shown).map(([path, text]) => [
            path,
            text === UNKNOWN ? (own(real as ShownObject, path) ?? '') : text,
          ]),
        );
  return Object.fromEntries(Object.entries(planned).map(([key, shown]) => [key, filled(shown, own(actual, key))]));
}
