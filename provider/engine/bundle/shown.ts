// A set's objects as a plan prints them: for each, a map from path to value, so that only what changes takes a line.
import {builtInKind} from '../../objects/built-in.ts';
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

/** Unknown in the plan of an object that is to be replaced. */
export const UID = 'metadata.uid';

/** Terraform would print a longer text whole, twice. */
const LONGEST_TEXT = 200;
const DEFINITION_SCHEMA = /^spec\.versions\[[^\]]*\]\.schema$/;
const ALWAYS_TEXT = /(^data|\.labels|\.annotations)(\.[^.[]+|\[[^\]]+\])$|\]\.(image|value)$/;

const pathTo = (path: string, key: string) =>
  /^[\w$-]+$/.test(key) ? (path ? `${path}.${key}` : key) : `${path}[${key}]`;

/** The names of a list's items, if each has its own. Any other list is shown as one JSON text, which Terraform compares by item. */
function itemNames(list: Json[]): string[] | undefined {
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
  const isDefinition = builtInKind(object) === 'CustomResourceDefinition';
  const digested = (text: string, what: string) => `(${what} ${masking.digest(text)})`;
  const show = (path: string, text: string) =>
    put<ShownObject[string]>(
      values,
      path,
      masking.hiding.showValues ? masking.maskText(text) : digested(text, 'hidden'),
    );
  let isComplete = true;

  function visit(json: Json | undefined, path: string): void {
    if (json === undefined) return;
    const items = Array.isArray(json) ? json.filter((item) => item !== null) : undefined;
    const names = items && itemNames(items);
    const isSchema = isDefinition && DEFINITION_SCHEMA.test(path);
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
  visit({...omit(object, ['kind']), metadata: isEmptyObject(metadata) ? null : metadata}, '');
  return isComplete ? {values, orders} : undefined;
}

/** Nothing says what is sensitive in a member that was read from the cluster, so all its values are hidden. */
export function showMember({manifest, record, recovered}: Member, masking: Masking): ShownObject {
  const {values} = valuesByPath(manifest, recovered ? masking.hidingAll() : masking) ?? {};
  return {...values, [UID]: record.uid ?? ''};
}

export function showObjects({members, key}: BundleRecord, hiding: Hiding): ShownObjects {
  const masking = new Masking(hiding, key);
  return Object.fromEntries([...members].map(([name, member]) => [masking.maskKey(name), showMember(member, masking)]));
}

/**
 * The plan of an object that changes. A value that stays keeps the text that state has for it, even if it is hidden from
 * now on: Terraform would print the old text of anything else. The next refresh hides it.
 */
export function shownChange(prior: ShownObject, before: KubeObject, after: KubeObject, masking: Masking) {
  const was = valuesByPath(masking.mask(before), masking);
  const is = valuesByPath(masking.mask(after), masking, was?.values);
  if (!was || !is || masking.hiding.incomplete) return UNKNOWN;
  const planned: ShownObject = {[UID]: prior[UID] ?? ''};
  for (const [path, text] of Object.entries(is.values))
    put(planned, path, (own(was.values, path) === text ? own(prior, path) : undefined) ?? text);
  for (const [path, names] of is.orders) {
    const [earlier, later] = [was.orders.get(path) ?? [], new Set(names)];
    const staying = new Set(earlier.filter((name) => later.has(name)));
    if (names.filter((name) => staying.has(name)).join() !== [...staying].join())
      put<ShownObject[string]>(planned, `${path} (new order)`, names.join(', '));
  }
  return planned;
}

/** Stands in for a plan that has not shown these objects. Each is applied as a new one is: what may hold data is never replaced. */
export function unplannedObjects(keys: Iterable<string>, {key}: BundleRecord, hiding: Hiding): ShownObjects {
  const masking = new Masking(hiding, key);
  return Object.fromEntries([...keys].map((name) => [masking.maskKey(name), UNKNOWN]));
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
