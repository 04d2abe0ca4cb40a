// What a plan says of one object that changes.
import {isDefinition} from '../../../objects/built-in.ts';
import type {KubeObject} from '../../../objects/object.ts';
import {isAtOrBelow} from '../../../objects/path.ts';
import {containsUnknown, dig, isObject, omit, sameJson, type Json} from '../../../support/json.ts';
import {mapLeaves, type LeafPath} from '../masking.ts';
import type {MemberEdit} from '../members.ts';
import type {Printing} from '../printing.ts';
import {HIDDEN} from '../provenance.ts';
import type {Member} from '../record.ts';
import type {Wanted} from '../wanted.ts';
import {definitionLines, withoutSchemas} from './definition.ts';
import {differencesBetween, type Difference} from './differences.ts';
import {changedLines, flowText, LONGEST_LINE} from './texts.ts';

export interface EditedMember {
  wanted: Wanted;
  member: Member;
  edit: MemberEdit;
  /** For a CRD: whether an object has a field that goes, if that was looked at. */
  isUsed?: boolean;
}

/** One change: a line, and perhaps more that belong under it. */
export type Item = [string, ...string[]];

const POD_SPEC = /^spec\.(jobTemplate\.spec\.)?template\.spec\.(?=(initC|c)ontainers|volumes)/;
const SAYS_NOTHING = /^\((hidden|sensitive)\)$/;

const isLong = (json: Json | undefined) =>
  typeof json === 'string' && (json.trimEnd().includes('\n') || json.length > LONGEST_LINE);

export function describeEdit(edited: EditedMember, printing: Printing): Item[] {
  const [before, after] = maskedAlike(edited, printing);
  const {isUsed} = edited;
  const use = isUsed === undefined ? '' : isUsed ? ', which objects have' : ', which no object has';
  const hasSchemas = isDefinition(after) && !containsUnknown(after.spec);
  const differences = hasSchemas
    ? differencesBetween(withoutSchemas(before, after), withoutSchemas(after, before))
    : differencesBetween(before, after);
  const items = [
    ...(hasSchemas ? definitionLines(before, after, use) : []).map((line): Item => [line]),
    ...differences.flatMap((difference) => describeDifference(difference, edited, printing)),
  ];
  const lines = new Set(items.map(([line]) => `spec.template.${line}`));
  const own = items.filter(([line]) => !line.startsWith('spec.template.metadata.labels') || !lines.has(line));
  if (own.length < items.length) return [...own, ['its pods restart with the new labels']];
  return items.length || sameJson(before, after) ? items : [['changes only descriptions']];
}

/** A value that stays has the same text on both sides, whichever side had it masked. */
function maskedAlike({member, edit}: EditedMember, {masking}: Printing): [KubeObject, KubeObject] {
  const after = masking.mask(edit.after);
  const [masks, plain] = [new Map<Json, Json | undefined>(), new Set<Json>()];
  mapLeaves(edit.after, (leaf, path) => {
    if (dig(after, ...path) === leaf) plain.add(leaf);
    else masks.set(leaf, dig(after, ...path));
    return leaf;
  });
  // A member with a record of its texts was masked when it was written. The new chart need not explain its old values.
  const old = (member.publicTexts ? masking.withoutProvenance() : masking).mask(edit.before);
  const before = mapLeaves(edit.before, (leaf, path) => {
    const masked = dig(old, ...path);
    return masked === leaf && plain.has(leaf) ? leaf : (masks.get(leaf) ?? masked);
  });
  return [before as KubeObject, after];
}

/** A value of a masked object, with each text as it may be printed. */
export function printable(json: Json | undefined, path: LeafPath, print: (text: string, path: LeafPath) => string) {
  return mapLeaves(json, (leaf, below) => (typeof leaf === 'string' ? print(leaf, [...path, ...below]) : leaf));
}

/** The name of an item is a text like any other, and in a custom object that is free text. */
function withPrintableItems(
  {label, items = []}: Difference,
  {wanted, member}: EditedMember,
  printing: Printing,
): string {
  return items.reduce((text, {name, path, isNew}) => {
    const printed = isNew ? printing.newText(name, path, wanted) : printing.oldText(name, path, member);
    return text.replaceAll(`[${name}]`, () => `[${printed}]`);
  }, label);
}

function describeDifference(difference: Difference, edited: EditedMember, printing: Printing): Item[] {
  const {path, sort, before, after} = difference;
  const {wanted, member} = edited;
  const label = printing.name(withPrintableItems(difference, edited, printing).replace(POD_SPEC, ''));
  const drift = driftOf(difference, member);
  if (printing.masking.hiding.show === 'paths') return [[`${label}: changes${drift}`]];

  const is = printable(after, path, (text, at) => printing.newText(text, at, wanted));
  const was = printable(before, path, (text, at) =>
    printing.oldText(text, at, member, typeof is === 'string' ? is : ''),
  );
  if (sort === 'order') return [[`${label}: new order ${flowText(is)}${drift}`]];
  if (isLong(after ?? before) || isLong(before)) {
    const text = (real: Json | undefined, printed: Json | undefined) =>
      typeof real === 'string' ? {real, printed: String(printed)} : {real: '', printed: ''};
    if (after === undefined) return [[`${label}: removed${drift}`]];
    const lines = typeof after === 'string' ? changedLines(text(before, was), text(after, is)) : [flowText(is)];
    return [lines.length ? [`${label}${drift}`, ...lines] : [`${label}: changes ${HIDDEN}${drift}`]];
  }
  const isSpread =
    sort === 'value' && before === undefined && isObject(after) && flowText(is).length > 2 * LONGEST_LINE;
  if (isSpread)
    return differencesBetween({}, after, difference).flatMap((it) => describeDifference(it, edited, printing));
  return [[`${label}: ${changeText(difference, spelled(was, label, printing), spelled(is, label, printing))}${drift}`]];
}

/** An item's name is in its label already. */
function spelled(json: Json | undefined, label: string, printing: Printing): string {
  const rest = isObject(json) && label.endsWith(`[${json.name}]`) ? omit(json, ['name']) : json;
  return flowText(withPrintableKeys(rest, printing));
}

function withPrintableKeys(json: Json | undefined, printing: Printing): Json | undefined {
  if (Array.isArray(json)) return json.map((item) => withPrintableKeys(item, printing) ?? null);
  if (!isObject(json)) return json;
  return Object.fromEntries(
    Object.entries(json).map(([key, it]) => [printing.name(key), withPrintableKeys(it, printing)]),
  );
}

function changeText({sort, before, after}: Difference, was: string, is: string): string {
  if (before === undefined) return `+ ${is}`;
  if (after === undefined) return sort === 'value' && was.length > LONGEST_LINE ? 'removed' : `- ${was}`;
  if (SAYS_NOTHING.test(was) && SAYS_NOTHING.test(is)) return `changes ${is}`;
  if (was !== is) return `${was} -> ${is}`;
  return typeof before === typeof after ? `changes in ${is}` : `${JSON.stringify(was)} becomes a ${typeof after}`;
}

function driftOf({label}: Difference, {edits = {}}: Member): string {
  const found = Object.entries(edits).filter(([path]) => isAtOrBelow(label, path) || isAtOrBelow(path, label));
  const managers = [...new Set(found.flatMap(([, manager]) => manager || []))];
  return found.length ? ` (drift${managers.length ? `, by ${managers.join(' and ')}` : ''})` : '';
}
