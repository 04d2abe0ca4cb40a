// What switching would change, from the two providers' plans as `show -json` prints them.
import {arrayOf, dig, isObject, objectOf, own, type Json} from '../../provider/support/json.ts';

const NAMED_AT_MOST = 3;
/** The provider's own account of a manifest, in which the two differ by design. */
const UNCOMPARED = /^\.(object|tracking)\b/;
/** The same of a release. Bowline also knows at plan what hashicorp/helm leaves to the apply. */
const UNCOMPARED_IN_RELEASE = /^\.(objects|changes|chart_digest|data_deletions|metadata|manifest|resources|id)\b/;

export interface Change {
  action: string;
  /** The values that an update changes, apart from those that only apply will reveal. */
  paths: string[];
  /** It is a release whose objects change. */
  changesObjects?: boolean;
}

export type Changes = ReadonlyMap<string, Change>;

const isNested = (value: Json | undefined) => isObject(value) || Array.isArray(value);
const membersOf = (value: Json | undefined): Record<string, Json | undefined> =>
  Array.isArray(value) ? Object.fromEntries(value.entries()) : objectOf(value);

function changedPaths(
  before: Json | undefined,
  after: Json | undefined,
  unknown: Json | undefined,
  path = '',
): string[] {
  if (unknown === true || UNCOMPARED.test(path)) return [];
  // The incumbent writes a zero value where Bowline writes null.
  if (!isNested(before) && !isNested(after)) return (before || null) === (after || null) ? [] : [path];
  const [from, to, unknowns] = [membersOf(before), membersOf(after), membersOf(unknown)];
  return Object.keys({...from, ...to}).flatMap((key) =>
    changedPaths(own(from, key), own(to, key), own(unknowns, key), `${path}.${key}`),
  );
}

export function changesIn(plan: Json): Changes {
  const resources = arrayOf(dig(plan, 'resource_changes')).map(
    (entry) => [String(dig(entry, 'address')), dig(entry, 'change'), dig(entry, 'type')] as const,
  );
  const outputs = Object.entries(objectOf(dig(plan, 'output_changes'))).map(
    ([name, change]) => [`output.${name}`, change, undefined] as const,
  );
  const changes = new Map<string, Change>();
  for (const [address, change, type] of [...resources, ...outputs]) {
    const {actions, before, after, after_unknown, importing} = objectOf(change);
    const planned = arrayOf(actions).length > 1 ? 'replace' : String(dig(actions, 0));
    const action = planned === 'no-op' && importing ? 'import' : planned;
    if (action === 'no-op' || action === 'read') continue;
    const paths = action === 'update' ? changedPaths(before, after, after_unknown) : [];
    if (type !== 'helm_release') changes.set(address, {action, paths});
    else {
      const compared = paths.filter((path) => !UNCOMPARED_IN_RELEASE.test(path));
      changes.set(address, {action, paths: compared, changesObjects: paths.includes('.changes')});
    }
  }
  return changes;
}

const counted = (count: number) => `${count} change${count === 1 ? '' : 's'}`;

function listed(changes: readonly (readonly [string, Change])[]): string {
  // What destroys is named first, so that it is never among the unnamed.
  const destroys = ([, {action}]: readonly [string, Change]) => Number(action === 'replace' || action === 'delete');
  const named = changes.toSorted((a, b) => destroys(b) - destroys(a)).slice(0, NAMED_AT_MOST);
  const rest = changes.length - named.length;
  const names = named.map(([address, {action}]) => `${action} ${address}`).join(', ');
  return `${counted(changes.length)} (${names}${rest ? ` and ${rest} more` : ''})`;
}

/** `incumbent` is undefined if its plan failed. */
export function summary(bowline: Changes, incumbent: Changes | undefined, sources = 'hashicorp/kubernetes'): string {
  if (!bowline.size) return 'Switching to Bowline would change nothing: its plan is empty.';
  if (!incumbent)
    return `Bowline plans ${listed([...bowline])}. The plan on ${sources} failed, so they were not compared.`;
  const added = [...bowline].filter(([address, {action, paths}]) => {
    const theirs = incumbent.get(address);
    return theirs?.action !== action || paths.some((path) => !theirs.paths.includes(path));
  });
  const dropped = [...incumbent].filter(([address]) => !bowline.has(address));
  const effects = [added.length && `add ${listed(added)}`, dropped.length && `drop ${listed(dropped)}`].filter(Boolean);
  const shared = bowline.size - added.length;
  const alike = `${effects.length ? 'other' : 'same'} ${shared === 1 ? 'change' : counted(shared)}`;
  const both = shared ? ` Both providers plan the ${alike}.` : '';
  const drifted = added.filter(([address, {changesObjects}]) => changesObjects && !incumbent.has(address)).length;
  const releases = drifted === 1 ? '1 release has' : `${drifted} releases have`;
  const drift = drifted ? `\n${releases} drift that hashicorp/helm does not see: look for "changes" above.` : '';
  return `Switching to Bowline would ${effects.join(' and ') || 'change nothing'}.${both}${drift}`;
}
