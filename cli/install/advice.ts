// What install and uninstall tell the user.
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import {readText} from '../../provider/kube/files.ts';
import {note} from '../report.ts';
import {configFiles} from '../cli-config.ts';
import {parseAlias, type Alias, type Installed} from './places.ts';

export const REQUIRED_PROVIDERS = `terraform {
  required_providers {
    kubernetes = {
      source  = "${ADDRESS}"
      version = "${VERSION}"
    }
  }
}`;

export const lockAdvice = ({source}: Alias) =>
  `A lock file that lists ${source} has the other program's checksums. Delete that provider's block from\n` +
  `.terraform.lock.hcl, then run "terraform init" or "tofu init".`;

export function removalReport(paths: readonly string[], packages: readonly Installed[], as?: string): string {
  if (!paths.length) return `Bowline is not installed${as ? ` as ${as}` : ''}.`;
  const shadowed = packages.filter(({address}) => address !== ADDRESS);
  const sources = new Set(shadowed.map(({address}) => address.replace(/^[^/]+\//, '')));
  const advice = [...sources].map((source) => lockAdvice(parseAlias(source)));
  return [...paths.map((path) => `Removed ${path}`), ...advice].join('\n');
}

export function noteOtherVersions(installed: readonly Installed[], addresses: readonly string[], version: string) {
  const beside = installed.filter((other) => addresses.includes(other.address) && other.version !== version);
  const versions = [...new Set(beside.map((other) => other.version))].join(' or ');
  if (!versions) return;
  note(
    `A configuration that is locked to ${versions} keeps that version. ` +
      `To move it, let its version constraint allow ${version} and run "init -upgrade".`,
  );
}

export function warnIfMirrorIsUnused(home: string, mirror: string, addresses: readonly string[]): void {
  const files = (['terraform', 'tofu'] as const).flatMap((cli) => configFiles(cli, home, process.env));
  for (const file of new Set(files)) {
    const settings = readText(file, 'the CLI configuration');
    if (!/^[\s{]*"?provider_installation\b/m.test(settings) || settings.includes(mirror)) continue;
    note(
      `${file} has a provider_installation block, which turns the local mirror off. ` +
        `Add filesystem_mirror { path = ${JSON.stringify(mirror)} } to it, ` +
        `and exclude = ${JSON.stringify(addresses)} to its "direct" block.`,
    );
  }
}
