// An install for one configuration, in the mirror that both CLIs search in their working directory. It is zipped, so
// that neither line endings nor file modes depend on a teammate's git settings.
import {existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {basename, dirname, join, resolve} from 'node:path';
import {VERSION} from '../../provider/support/release.ts';
import {isTerragruntUnit, requireConfiguration} from '../configuration.ts';
import {note} from '../report.ts';
import {
  ANOTHER_BUILD,
  cacheAdvice,
  cachedBuildAdvice,
  helmAdvice,
  lockAdvice,
  tellOfOtherVersions,
  removalReport,
  REQUIRED_PROVIDERS,
  warnIfMirrorIsUnused,
} from './advice.ts';
import {isNamedBy, targetOf} from './alias.ts';
import {addressesIn, pruneAbove, type Installed} from './places.ts';
import {filesIn, isBowlineZip, isWholeZip, PLATFORMS, zipFiles, zipName} from './portable.ts';
import {filesAs} from './stand-in.ts';

export interface ProjectInstallation {
  project: string;
  home: string;
  /** The directory of the provider's package. */
  from: string;
  as?: string;
}

const notIgnoredIn = (folder: string) =>
  `# Commit these, even where other zip files are ignored.\n!terraform-provider-${basename(folder)}_*.zip\n`;
const ADVICE = 'Give --project the folder in which you run "terraform init".';

const mirrorOf = (project: string) => resolve(project, 'terraform.d', 'plugins');

const installedIn = (mirror: string): Installed[] =>
  addressesIn(mirror).flatMap((address) =>
    (existsSync(join(mirror, address)) ? readdirSync(join(mirror, address)) : []).flatMap((name) => {
      const [path, version] = [join(mirror, address, name), /_(\d[^_]*)_\w+\.zip$/.exec(name)?.[1]];
      return version && isBowlineZip(path) ? {address, version, path} : [];
    }),
  );

/** Returns what to tell the user. */
export function installInProject({project, home, from, as}: ProjectInstallation): string {
  // Terragrunt copies terraform.d to where it runs the CLI.
  if (!isTerragruntUnit(project)) requireConfiguration(project, ADVICE);
  const {alias, addresses, type, version} = targetOf(as);
  const mirror = mirrorOf(project);
  const folders = addresses.map((address) => join(mirror, address));
  const targets = folders.flatMap((folder) =>
    PLATFORMS.map((platform) => join(folder, zipName(version, platform, type))),
  );
  const taken = [...targets, ...folders.map((folder) => join(folder, version))].find(
    (path) => existsSync(path) && !isBowlineZip(path),
  );
  if (taken) throw new Error(`${taken} holds another provider. Move it away, or choose another version.`);
  const whole = targets.find(isWholeZip);
  if (whole)
    throw new Error(
      `${whole} is the whole package, which workers without Node may need. Remove it to get the small one.`,
    );

  const zip = zipFiles(filesAs(filesIn(from), {type, version}));
  const replacesBuild = targets.some((target) => existsSync(target) && !readFileSync(target).equals(zip));
  for (const folder of folders) {
    mkdirSync(folder, {recursive: true});
    if (!existsSync(join(folder, '.gitignore'))) writeFileSync(join(folder, '.gitignore'), notIgnoredIn(folder));
  }
  for (const target of targets) {
    // By a rename, so that an interrupted install leaves no half package for init to find.
    const draft = join(dirname(target), '.draft');
    writeFileSync(draft, zip);
    renameSync(draft, target);
  }
  note(`Installed Bowline ${VERSION} in ${mirror}, for Linux and macOS.`);
  note('Run "init" inside that configuration\'s folder: with -chdir it does not look there.');
  note('Commit terraform.d and .terraform.lock.hcl. A machine that runs this configuration needs Node 20 or later.');
  tellOfOtherVersions(installedIn(mirror), addresses, version);
  warnIfMirrorIsUnused(home, mirror, addresses);
  if (!alias && replacesBuild) note(ANOTHER_BUILD);
  if (!alias) cachedBuildAdvice(from, home).forEach(note);
  if (!alias) return REQUIRED_PROVIDERS;
  return [
    `Bowline now answers as ${alias.source} ${version}, in this configuration.`,
    lockAdvice(alias),
    ...helmAdvice(type),
    ...cacheAdvice(alias, home),
  ].join('\n');
}

/** Returns what to tell the user. */
export function uninstallFromProject({project, as}: Pick<ProjectInstallation, 'project' | 'as'>): string {
  if (!existsSync(project)) throw new Error(`${project} is not a folder. ${ADVICE}`);
  const packages = installedIn(mirrorOf(project)).filter(isNamedBy(as));
  const removed = packages.map(({path}) => path);
  for (const path of removed) {
    rmSync(path);
    const ignore = join(dirname(path), '.gitignore');
    const isLeftOver = readdirSync(dirname(path)).join() === '.gitignore';
    if (isLeftOver && readFileSync(ignore, 'utf8').replaceAll('\r', '') === notIgnoredIn(dirname(path))) rmSync(ignore);
    pruneAbove(path, resolve(project));
  }
  return removalReport(removed, packages, as);
}
