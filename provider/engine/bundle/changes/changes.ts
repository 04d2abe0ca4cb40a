// The text of `changes`, which is what people read of a set's plan. It must come out the same when the apply plans again.
import {isDefinition} from '../../../objects/built-in.ts';
import {refIn} from '../../../objects/reference.ts';
import {groupBy, groupsOf} from '../../../support/group.ts';
import {canonicalJson, containsUnknown, objectOf, UNKNOWN} from '../../../support/json.ts';
import type {Printing, Sourced} from '../printing.ts';
import type {Wanted} from '../wanted.ts';
import {isWriteOnly} from '../write-only.ts';
import {describeEdit, printable, type EditedMember, type Item} from './edit.ts';
import {factsOf} from './new-object.ts';
import {counted, flowText, LONGEST_LINE, visible} from './texts.ts';

export interface PlannedHook extends Sourced {
  event: string;
}

export interface SetChanges {
  /** Nothing of the set exists yet, so each object takes one line. */
  isInstall: boolean;
  /** `reason` is for one that was there before. */
  created: {wanted: Wanted; reason?: string}[];
  /** CRDs of crds/ that the set does not have. The apply decides whether it writes them. */
  offered: Wanted[];
  edited: (EditedMember & {replacedSince?: string})[];
  deleted: string[];
  /** Why each is left behind, by key. */
  left: ReadonlyMap<string, string>;
  hooks: readonly PlannedHook[];
  nameless: readonly Sourced[];
}

const FEWEST_SHARING = 3;
const MOST_NAMED = 4;
const LABEL = /^metadata\.labels(?:\.([^:]+)|\[([^\]]+)\])/;

const indented = (lines: readonly string[]) => lines.map((line) => `    ${line}`);
const itemLines = ([first, ...rest]: Item) => [first, ...rest.map((line) => `  ${line}`)];
const byName = (a: string, b: string) => Number(a > b) - Number(a < b);
const byKey = ({wanted: a}: {wanted: Wanted}, {wanted: b}: {wanted: Wanted}) => byName(a.key, b.key);

/** Empty if nothing changes. */
export function describeChanges(changes: SetChanges, printing: Printing): string {
  const {isInstall, created, offered, edited, deleted, left, hooks} = changes;
  const name = (key: string) => printing.name(key);
  const offers = offered.map(({object}) => name(refIn(object).name)).sort(byName);
  const lines = [
    ...editLines(edited.toSorted(byKey), printing),
    ...created
      .toSorted(byKey)
      .flatMap(({wanted, reason}) =>
        withFacts(
          `+ ${name(wanted.key)}${reason ? ` (${reason})` : ''}`,
          isInstall || reason ? undefined : wanted,
          printing,
        ),
      ),
    ...(offers.length
      ? [`+ from crds/, unless the cluster has them already in a way that must stay: ${offers.join(', ')}`]
      : []),
    ...changes.nameless.map(({object}) => `+ ${object.kind} with a generated name`),
    ...deleted.toSorted(byName).map((key) => `- ${name(key)}`),
    ...[...left].sort(([a], [b]) => byName(a, b)).map(([key, why]) => `! ${name(key)} is left behind, since ${why}`),
    ...hookLines(hooks, isInstall, printing),
  ];
  return lines.map((line) => `${visible(line).trimEnd()}\n`).join('');
}

/** A hook of both events stands once. */
function hookLines(hooks: readonly PlannedHook[], isInstall: boolean, printing: Printing): string[] {
  return groupsOf(hooks, ({object}) => (containsUnknown(object) ? object : canonicalJson(object))).flatMap((same) =>
    same.slice(0, 1).flatMap((hook) => {
      const {api, name} = refIn(hook.object);
      const events = same.map(({event}) => event).join(' and ');
      const title = `> ${events} hook ${api.kind}/${name ? printing.name(name) : flowText(UNKNOWN)}`;
      return withFacts(title, isInstall && !/^(Job|Pod)$/.test(api.kind) ? undefined : hook, printing);
    }),
  );
}

function withFacts(title: string, source: Sourced | undefined, printing: Printing): string[] {
  if (!source || printing.masking.hiding.show === 'paths' || isDefinition(source.object) || isWriteOnly(source.object))
    return [title];
  const masked = printing.masking.mask(source.object);
  const facts = factsOf(objectOf(printable(masked, [], (text, path) => printing.newText(text, path, source))));
  const line = facts.length ? `${title}: ${facts.join('; ')}` : title;
  return line.length > LONGEST_LINE ? [title, ...indented(facts)] : [line];
}

/** A change that several objects share stands once, after those of single objects. */
function editLines(edited: SetChanges['edited'], printing: Printing): string[] {
  const described = edited.map((it) => ({
    ...it,
    name: printing.name(it.wanted.key),
    items: isWriteOnly(it.wanted.object) ? [['is sent anew from yaml_wo'] as Item] : describeEdit(it, printing),
  }));
  const all = described.flatMap(({name, items}) => items.map((item) => ({name, item})));
  const isShared = (group: typeof all) =>
    new Set(group.map(({name}) => name)).size >= (LABEL.test(group[0]?.item[0] ?? '') ? 2 : FEWEST_SHARING);
  const shared = [...groupBy(all, ({item}) => item.join('\n')).values()].filter(isShared);
  const folded = new Set(shared.flat().map(({item}) => item));

  const single = described.flatMap(({name, items, replacedSince}) => {
    const own = items.filter((item) => !folded.has(item)).flatMap(itemLines);
    if (replacedSince) return [`-/+ ${name} is replaced: ${replacedSince}`, ...indented(own)];
    return own.length ? [`~ ${name}`, ...indented(own)] : [];
  });
  const namesIn = (group: typeof all) => [...new Set(group.map(({name}) => name))];
  const blocks = [...groupBy(shared, (group) => namesIn(group).join()).values()].flatMap((groups) => {
    const [names, items] = [
      namesIn(groups[0] ?? []),
      groups.flatMap((group) => group.slice(0, 1).map(({item}) => item)),
    ];
    // Whoever takes any other change than a label's is worth a long line.
    if (!items.every(([line]) => LABEL.test(line)))
      return [`~ ${names.join(', ')}`, ...indented(items.flatMap(itemLines))];
    const labels = items.map(([line]) => line.replace(LABEL, '$1$2')).join('; ');
    return [
      `~ the labels of ${names.length > MOST_NAMED ? counted(names.length, 'object') : names.join(', ')}: ${labels}`,
    ];
  });
  return [...single, ...blocks];
}
