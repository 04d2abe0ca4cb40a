import {cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {VERSION} from '../../provider/support/release.ts';
import {note} from '../report.ts';
import {
  ANOTHER_BUILD,
  cacheAdvice,
  cachedBuildAdvice,
  goneMirrorAdvice,
  helmAdvice,
  lockAdvice,
  removalReport,
  REQUIRED_PROVIDERS,
  tellOfOtherVersions,
  warnIfMirrorIsUnused,
} from './advice.ts';
import {isNamedBy, targetOf} from './alias.ts';
import {keepNode} from './node.ts';
import {
  installedIn,
  isAnotherBuild,
  isBowline,
  mirrorIn,
  nodeIn,
  packageIn,
  pruneAbove,
  rootsIn,
  rootToInstallIn,
} from './places.ts';
import {copyAs, type StandIn} from './stand-in.ts';

export interface Installation {
  home: string;
  /** The directory of the provider's package. */
  from: string;
  as?: string;
  node?: string;
  env?: NodeJS.ProcessEnv;
}

/** Returns what to tell the user. */
export function install({home, from, as, node = process.execPath, env = process.env}: Installation): string {
  if (process.platform === 'win32')
    throw new Error("The provider's launcher needs a POSIX shell. On Windows, use WSL.");
  const {alias, addresses, type, version} = targetOf(as);
  const root = rootToInstallIn(home, env);
  const targets = addresses.map((address) => packageIn(root, address, version));
  const taken = targets.find((target) => existsSync(target) && readdirSync(target).length && !isBowline(target));
  if (taken) throw new Error(`${taken} holds another provider. Move it away, or choose another version.`);

  note(`Copying Node to ${nodeIn(root)}`);
  if (keepNode(node, nodeIn(root)) === 'linked')
    note(`A copy of ${node} does not run by itself, so it was linked. If you remove it, run "bowline install" again.`);
  const replacesBuild = targets.some((target) => isAnotherBuild(target, from));
  for (const target of targets) {
    place(from, target, dirname(nodeIn(root)), {type, version});
    note(`Installed Bowline ${VERSION} in ${target}`);
  }
  tellOfOtherVersions(installedIn(root), addresses, version);
  warnIfMirrorIsUnused(home, mirrorIn(root), addresses);
  if (!alias && replacesBuild) note(ANOTHER_BUILD);
  if (!alias) cachedBuildAdvice(from, home, env).forEach(note);
  if (!alias) return REQUIRED_PROVIDERS;
  return [
    `Bowline now answers as ${alias.source} ${version}, in every configuration that this user runs.`,
    `It shadows all releases of ${alias.source}: init no longer looks for them in a registry.`,
    lockAdvice(alias),
    ...helmAdvice(type),
    ...cacheAdvice(alias, home, env),
    `To undo this: bowline uninstall --as ${alias.source}`,
  ].join('\n');
}

/** Copies outside the mirror first, so that an interrupted install leaves no half package for init to find. */
function place(from: string, target: string, scratch: string, standIn: StandIn): void {
  const draft = mkdtempSync(join(scratch, 'draft-'));
  try {
    copyAs(from, join(draft, 'package'), standIn);
    mkdirSync(dirname(target), {recursive: true});
    rmSync(target, {recursive: true, force: true});
    try {
      renameSync(join(draft, 'package'), target);
    } catch {
      // The mirror is a link to another file system.
      cpSync(join(draft, 'package'), target, {recursive: true});
    }
  } finally {
    rmSync(draft, {recursive: true, force: true});
  }
}

/** Returns what to tell the user. */
export function uninstall({home, as, env = process.env}: Pick<Installation, 'home' | 'as' | 'env'>): string {
  const roots = rootsIn(home, env);
  const packages = roots.flatMap(installedIn).filter(isNamedBy(as));
  const removed = packages.map(({path}) => path);
  for (const directory of removed) rmSync(directory, {recursive: true});
  for (const root of roots.filter((one) => !installedIn(one).length && existsSync(dirname(nodeIn(one))))) {
    rmSync(nodeIn(root), {force: true});
    removed.push(nodeIn(root));
  }
  for (const path of removed) pruneAbove(path, path.startsWith(`${home}/`) ? home : dirname(roots[1]));
  return [removalReport(removed, packages, as), ...goneMirrorAdvice(home, roots.map(mirrorIn), env)].join('\n');
}
