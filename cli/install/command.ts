import {cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import {note} from '../report.ts';
import {keepNode} from './node.ts';
import {installedIn, isBowline, mirrorIn, nodeIn, packageIn, parseAlias, pruneAbove, type Alias} from './places.ts';

export interface Installation {
  home: string;
  /** The directory of the provider's package. */
  from: string;
  as?: string;
  node?: string;
}

const REQUIRED_PROVIDERS = `terraform {
  required_providers {
    kubernetes = {
      source  = "${ADDRESS}"
      version = "${VERSION}"
    }
  }
}`;

const lockAdvice = ({source}: Alias) =>
  `A lock file that lists ${source} has the other program's checksums. Delete that provider's block from\n` +
  `.terraform.lock.hcl, then run "terraform init" or "tofu init".`;

/** Returns what to tell the user. */
export function install({home, from, as, node = process.execPath}: Installation): string {
  if (process.platform === 'win32')
    throw new Error("The provider's launcher needs a POSIX shell. On Windows, use WSL.");
  const alias = as === undefined ? undefined : parseAlias(as);
  const version = alias ? alias.version : VERSION;
  if (!version) throw new Error(`--as needs the version that your modules ask for, such as ${as}@3.1.0.`);
  const targets = (alias?.addresses ?? [ADDRESS]).map((address) => packageIn(home, address, version));
  const taken = targets.find((target) => existsSync(target) && readdirSync(target).length && !isBowline(target));
  if (taken) throw new Error(`${taken} holds another provider. Move it away, or choose another version.`);

  note(`Copying Node to ${nodeIn(home)}`);
  if (keepNode(node, nodeIn(home)) === 'linked')
    note(`A copy of ${node} does not run by itself, so it was linked. If you remove it, run "bowline install" again.`);
  for (const target of targets) {
    place(from, target, dirname(nodeIn(home)));
    note(`Installed Bowline ${VERSION} in ${target}`);
  }
  warnIfMirrorIsUnused(home);
  if (!alias) return REQUIRED_PROVIDERS;
  return [
    `Bowline now answers as ${alias.source} ${version}, in every configuration that this user runs.`,
    `It shadows all releases of ${alias.source}: init no longer looks for them in a registry.`,
    lockAdvice(alias),
    `To undo this: bowline uninstall --as ${alias.source}`,
  ].join('\n');
}

/** Copies outside the mirror first, so that an interrupted install leaves no half package for init to find. */
function place(from: string, target: string, scratch: string): void {
  const draft = mkdtempSync(join(scratch, 'draft-'));
  try {
    cpSync(from, join(draft, 'package'), {recursive: true});
    mkdirSync(dirname(target), {recursive: true});
    rmSync(target, {recursive: true, force: true});
    try {
      renameSync(join(draft, 'package'), target);
    } catch {
      // The mirror is a link to another file system.
      cpSync(from, target, {recursive: true});
    }
  } finally {
    rmSync(draft, {recursive: true, force: true});
  }
}

function warnIfMirrorIsUnused(home: string): void {
  const named = process.env.TF_CLI_CONFIG_FILE;
  for (const file of named ? [named] : [join(home, '.terraformrc'), join(home, '.tofurc')]) {
    const settings = existsSync(file) ? readFileSync(file, 'utf8') : '';
    if (!/^\s*provider_installation\b/m.test(settings) || settings.includes(mirrorIn(home))) continue;
    note(
      `${file} has a provider_installation block, which turns the local mirror off. ` +
        `Add filesystem_mirror { path = ${JSON.stringify(mirrorIn(home))} } to it, and exclude the provider from "direct".`,
    );
  }
}

/** Returns what to tell the user. */
export function uninstall({home, as}: Pick<Installation, 'home' | 'as'>): string {
  const alias = as === undefined ? undefined : parseAlias(as);
  const doomed = installedIn(home).filter(
    ({address, version}) => !alias || (alias.addresses.includes(address) && version === (alias.version ?? version)),
  );
  const removed = doomed.map(({directory}) => directory);
  for (const directory of removed) rmSync(directory, {recursive: true});
  if (!installedIn(home).length && existsSync(dirname(nodeIn(home)))) {
    rmSync(nodeIn(home), {force: true});
    removed.push(nodeIn(home));
  }
  for (const path of removed) pruneAbove(path, home);
  if (!removed.length) return `Bowline is not installed${as ? ` as ${as}` : ''}.`;
  const shadowed = new Set(doomed.map(({address}) => address.replace(/^[^/]+\//, '')));
  shadowed.delete(ADDRESS.replace(/^[^/]+\//, ''));
  return [
    ...removed.map((path) => `Removed ${path}`),
    ...[...shadowed].map((source) => lockAdvice(parseAlias(source))),
  ].join('\n');
}
