// The provider's package as a zip. It holds only scripts, so the same bytes serve every platform.
import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {unzipSync, zipSync, type ZipAttributes} from 'fflate';

export const PRODUCT = 'terraform-provider-kubernetes';
export const PLATFORMS = ['darwin_amd64', 'darwin_arm64', 'linux_amd64', 'linux_arm64'] as const;

export const zipName = (version: string, platform: string) => `${PRODUCT}_${version}_${platform}.zip`;

const UNIX = 3;
/** The time is fixed, and local as a zip's times are, so that one build gives one checksum anywhere. */
export const zipAttributes = (name: string): ZipAttributes => ({
  os: UNIX,
  attrs: (name.startsWith(PRODUCT) ? 0o100755 : 0o100644) * 2 ** 16,
  mtime: new Date(2000, 0, 1),
});

export const zipPackage = (directory: string): Uint8Array =>
  zipSync(
    Object.fromEntries(
      readdirSync(directory)
        .sort()
        .map((name) => [name, [readFileSync(join(directory, name)), zipAttributes(name)]]),
    ),
  );

export function isPortableZip(file: string): boolean {
  try {
    return 'provider.cjs' in unzipSync(readFileSync(file), {filter: ({name}) => name === 'provider.cjs'});
  } catch {
    // What is no zip is not ours.
    return false;
  }
}
