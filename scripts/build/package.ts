import {mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {answerFile, HELM_MAJORS} from '../../provider/launch/served.ts';
import {providerAs} from '../../provider/main.ts';
import {ADDRESS, PLATFORM, VERSION} from '../../provider/support/release.ts';
import {describe} from '../../provider/terraform/describe.ts';
import {bundleLibrary, bundleProvider, bundleStarter, ROOT} from './bundle.ts';

/** Most launches never use these, and every launch pays for what is in the bundle. */
const LOADED_ON_USE = [
  're2js',
  'yaml',
  'socks-proxy-agent',
  'https-proxy-agent',
  'fast-glob',
  'tar',
  'proper-lockfile',
];

/** Writes the provider's package: a launcher, the bundle, its larger libraries and the encoded schemas. */
export async function buildPackage(directory: string, entry?: string): Promise<void> {
  const bundle = await bundleProvider(entry, LOADED_ON_USE);
  rmSync(directory, {recursive: true, force: true});
  mkdirSync(directory, {recursive: true});
  for (const major of [undefined, ...HELM_MAJORS])
    for (const [method, bytes] of Object.entries(await describe(await providerAs(major))))
      writeFileSync(join(directory, answerFile(method, major)), bytes);
  writeFileSync(join(directory, 'provider.cjs'), bundle);
  for (const name of LOADED_ON_USE) writeFileSync(join(directory, `${name}.cjs`), await bundleLibrary(name));
  writeFileSync(join(directory, 'start.cjs'), await bundleStarter(bundle));
  const launcher = readFileSync(join(ROOT, 'provider/launch/launcher.sh'));
  writeFileSync(join(directory, `terraform-provider-kubernetes_v${VERSION}`), launcher, {mode: 0o755});
}

/** Builds the package into a filesystem mirror, and returns the package's directory. */
export async function buildMirror(mirror: string, entry?: string): Promise<string> {
  const directory = join(mirror, ADDRESS, VERSION, PLATFORM);
  await buildPackage(directory, entry);
  return directory;
}
