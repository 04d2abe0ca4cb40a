import {copyFile, link, mkdir, readdir} from 'node:fs/promises';
import path from 'node:path';
import {cacheDirectory} from '../../provider/support/cache-directory.ts';
import {PLATFORM} from '../../provider/support/release.ts';
import {hashicorpRelease} from './catalog.ts';
import {isExecutable} from './executables.ts';
import {checkedVersion, install, type InstallOptions} from './install.ts';

/** `kubectl` is alekc's, which only conda-forge offers under this name. */
export type ProviderName = 'kubernetes' | 'kubectl' | 'google' | 'helm';

/** A filesystem mirror that offers one release of a HashiCorp provider to both Terraform and OpenTofu. */
export async function resolveProvider(
  name: ProviderName,
  version: string,
  options: InstallOptions = {},
): Promise<string> {
  const release = checkedVersion(version);
  if (release.split('.').length !== 3)
    throw new Error(`A provider needs a whole version such as 3.1.0, not ${version}.`);
  const product = `terraform-provider-${name}`;
  const entry = path.join(cacheDirectory(options.env ?? process.env), 'providers', PLATFORM, `${name}-${release}`);

  async function collect(tree: string, output: string): Promise<void> {
    // Some packages hold a mirror, others a bare binary.
    const binary = (await readdir(tree, {recursive: true}))
      .map((file) => path.join(tree, file))
      .find((file) => path.basename(file).startsWith(product) && isExecutable(file));
    if (!binary) throw new Error(`it holds no ${product} executable`);
    const placeIn = async (registry: string) => {
      const directory = path.join(output, registry, 'hashicorp', name, release, PLATFORM);
      await mkdir(directory, {recursive: true});
      return path.join(directory, path.basename(binary));
    };
    const first = await placeIn('registry.terraform.io');
    const second = await placeIn('registry.opentofu.org');
    await copyFile(binary, first);
    await link(first, second).catch(() => copyFile(first, second));
  }

  await install(
    {
      title: `${product} ${release}`,
      entry,
      condaSpec: `${product}=${release}`,
      release: hashicorpRelease(product, release),
      collect,
      advice: `Install micromamba, which can get it from conda-forge, or put a filesystem mirror of it at ${entry}.`,
    },
    options,
  );
  return entry;
}
