// The provider's package as a zip. The small one holds only scripts, so the same bytes serve every platform.
import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {unzipSync, zipSync} from 'fflate';

export const PRODUCT = 'terraform-provider-kubernetes';
export const PLATFORMS = ['darwin_amd64', 'darwin_arm64', 'linux_amd64', 'linux_arm64'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const zipName = (version: string, platform: string, type = 'kubernetes') =>
  `terraform-provider-${type}_${version}_${platform}.zip`;

export type PackageFiles = Record<string, {content: Uint8Array; executable: boolean}>;

export const filesIn = (directory: string): PackageFiles =>
  Object.fromEntries(
    readdirSync(directory)
      .sort()
      .map((name) => [name, {content: readFileSync(join(directory, name)), executable: name.startsWith(PRODUCT)}]),
  );

const UNIX = 3;

/** The time is fixed, and local as a zip's times are, so that one build gives one checksum anywhere. */
export const zipFiles = (files: PackageFiles): Uint8Array =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, {content, executable}]) => [
        name,
        [content, {os: UNIX, attrs: (executable ? 0o100755 : 0o100644) * 2 ** 16, mtime: new Date(2000, 0, 1)}],
      ]),
    ),
  );

function holds(file: string, wanted: string): boolean {
  try {
    return wanted in unzipSync(readFileSync(file), {filter: ({name}) => name === wanted});
  } catch {
    // What is no zip is not ours.
    return false;
  }
}

export const isBowlineZip = (file: string) => holds(file, 'provider.cjs');
export const isWholeZip = (file: string) => holds(file, 'helm');
