import {terraformBlock} from '../../provider/schema/terraform-block.ts';
import {podSpec} from '../../resources/shared/pod/spec.ts';
import {entriesOf, GROUPS, type Entry} from './entries.ts';

export const podSpecEntries = entriesOf(terraformBlock(podSpec, ''), 'written');

const isPodSpec = (entries: Entry[]) => entries.some(({name, children}) => name === 'container' && children);

const isInPodSpec = (entry: Entry) => podSpecEntries.some(({name}) => name === entry.name);

/** What one kind's pod spec says otherwise than the common one. */
function differences(entries: Entry[], common: Entry[], prefix = ''): string[] {
  const absent = common.filter(({name}) => !entries.some((entry) => entry.name === name));
  return [
    ...entries.flatMap(({name, group, text, children = []}) => {
      const usual = common.find((entry) => entry.name === name);
      const need = usual?.group === group ? '' : ` ${group}.`;
      const own = usual?.text === text && !need ? [] : [`- \`${prefix}${name}\` ${text}${need}`];
      return [...own, ...differences(children, usual?.children ?? [], `${prefix}${name}.`)];
    }),
    ...absent.map(({name}) => `- \`${prefix}${name}\` is not available.`),
  ];
}

function podSpecText(entries: Entry[], opening: string): string {
  const own = differences(entries, podSpecEntries);
  return `${opening} [pod spec](../guides/pod-spec.md)${own.length ? `, except for:\n\n${own.join('\n')}` : '.'}`;
}

/**
 * The "Schema" part of a page. A block that occurs twice is described once. `elsewhere` gives the page that already
 * describes the inside of a top-level entry.
 */
export function schemaSection(
  root: Entry[],
  elsewhere: (entry: Entry) => string | undefined = () => undefined,
): string {
  const anchors = new Map<string, string>();
  const pending: {path: string[]; anchor: string; entries: Entry[]}[] = [];

  function link(entry: Entry, parents: string[]): string {
    if (!entry.children?.length) return '';
    const page = parents.length ? undefined : elsewhere(entry);
    if (page) return ` (see [the resource](${page}))`;
    const [content, path] = [JSON.stringify(entry.children), [...parents, entry.name]];
    if (!anchors.has(content)) {
      const anchor = `nestedblock--${path.join('--')}`;
      anchors.set(content, anchor);
      pending.push({path, anchor, entries: entry.children});
    }
    return ` (see [nested schema](#${anchors.get(content)}))`;
  }

  const grouped = (entries: Entry[], path: string[]) =>
    GROUPS.flatMap((group) => {
      const lines = entries
        .filter((entry) => entry.group === group)
        .map((entry) => `- \`${entry.name}\` ${entry.text}${link(entry, path)}`);
      return lines.length ? [path.length ? `${group}:` : `### ${group}`, lines.join('\n')] : [];
    });

  const parts = ['## Schema', ...grouped(root, [])];
  // The list grows as its items are described.
  for (const {path, anchor, entries} of pending) {
    parts.push(`<a id="${anchor}"></a>\n### Nested Schema for \`${path.join('.')}\``);
    // A template in the older, flat form has a pod's arguments beside its own.
    const shared = isPodSpec(entries) ? entries.filter(isInPodSpec) : [];
    const own = entries.filter((entry) => !shared.includes(entry));
    parts.push(...grouped(own, path));
    if (shared.length) parts.push(podSpecText(shared, own.length ? 'Also the arguments of the' : 'The'));
  }
  return parts.join('\n\n');
}
