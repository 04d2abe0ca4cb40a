// A release as a provider registry wants it: a zip for each platform, a manifest, and the checksums of those.
import {createHash} from 'node:crypto';
import {PRODUCT, zipName, type Platform} from '../../cli/install/portable.ts';
import {VERSION} from '../../provider/support/release.ts';

export type Files = Record<string, Uint8Array | string>;

export const PROTOCOLS = ['6.0'];
export const CHECKSUMS = `${PRODUCT}_${VERSION}_SHA256SUMS`;

export const sha256 = (content: Uint8Array | string) => createHash('sha256').update(content).digest('hex');
export const jsonText = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** As `sha256sum` prints them. */
export const checksumLines = (files: readonly (readonly [string, Uint8Array | string])[]): string =>
  files.map(([name, content]) => `${sha256(content)}  ${name}\n`).join('');

export function releaseFiles(packages: readonly Package[]): Files {
  const zips = Object.fromEntries(packages.map(({platform, zip}) => [zipName(VERSION, platform), zip]));
  const manifest = jsonText({version: 1, metadata: {protocol_versions: PROTOCOLS}});
  const files = {...zips, [`${PRODUCT}_${VERSION}_manifest.json`]: manifest};
  return {...files, [CHECKSUMS]: checksumLines(Object.entries(files))};
}

export interface Package {
  platform: Platform;
  zip: Uint8Array;
  isWhole: boolean;
}
