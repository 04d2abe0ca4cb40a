// A provider registry and a network mirror as static files. Links are relative, so the files serve on any host.
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {unzipSync} from 'fflate';
import {zipName} from '../../cli/install/portable.ts';
import {arrayOf, dig, objectOf, type Json} from '../../provider/support/json.ts';
import {ADDRESS, VERSION} from '../../provider/support/release.ts';
import {
  checksumLines,
  CHECKSUMS,
  jsonText,
  PROTOCOLS,
  releaseFiles,
  sha256,
  type Files,
  type Package,
} from './archive.ts';
import type {SigningKey} from './signing.ts';

export interface Site {
  /** Versions that it holds already stay on offer. */
  directory: string;
  key: SigningKey;
  packages: readonly Package[];
}

const PACKAGES = `packages/${VERSION}`;
const SERVICES = '.well-known/terraform.json';
const PROVIDERS = '/v1/providers/';
const REGISTRY = 'v1/providers/bowline/kubernetes';
const MIRROR = `mirror/${ADDRESS}`;

/** The address of a package's file, as seen from the file `from`. */
const link = (from: string, name: string) => `${'../'.repeat(from.split('/').length - 1)}${PACKAGES}/${name}`;

const osAndArch = (platform: string) => ({os: platform.split('_')[0], arch: platform.split('_')[1]});

/** A lock file's checksum of what a zip holds. */
function contentHash(zip: Uint8Array): string {
  const files = Object.entries(unzipSync(zip)).sort(([a], [b]) => (a < b ? -1 : 1));
  return `h1:${Buffer.from(sha256(checksumLines(files)), 'hex').toString('base64')}`;
}

function published(directory: string, path: string): Json {
  const file = join(directory, path);
  try {
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Json) : {};
  } catch {
    throw new Error(`${file} is not valid JSON. Restore it from the published copy.`);
  }
}

function registryFiles({directory, key, packages}: Site): Files {
  const downloads = packages.map(({platform, zip}) => {
    const name = zipName(VERSION, platform);
    const path = `${REGISTRY}/${VERSION}/download/${platform.replace('_', '/')}`;
    const download = {
      protocols: PROTOCOLS,
      ...osAndArch(platform),
      filename: name,
      download_url: link(path, name),
      shasums_url: link(path, CHECKSUMS),
      shasums_signature_url: link(path, `${CHECKSUMS}.sig`),
      shasum: sha256(zip),
      signing_keys: {gpg_public_keys: [{key_id: key.id, ascii_armor: key.publicKey}]},
    };
    return [path, jsonText(download)] as const;
  });
  const earlier = arrayOf(dig(published(directory, `${REGISTRY}/versions`), 'versions'));
  const versions = [
    ...earlier.filter((entry) => dig(entry, 'version') !== VERSION),
    {version: VERSION, protocols: PROTOCOLS, platforms: packages.map(({platform}) => osAndArch(platform))},
  ];
  // Both CLIs print a registry's warnings at init.
  const portable = packages.filter(({isWhole}) => !isWhole).map(({platform}) => platform);
  const warnings = portable.length ? [`Bowline ${VERSION} needs Node 20 or later on ${portable.join(', ')}.`] : [];
  const services = objectOf(published(directory, SERVICES));
  if ((services['providers.v1'] ?? PROVIDERS) !== PROVIDERS) {
    throw new Error(
      `${join(directory, SERVICES)} names another provider registry, and a host has only one. Set SITE to another folder.`,
    );
  }
  return {
    ...Object.fromEntries(downloads),
    [`${REGISTRY}/versions`]: jsonText({versions, warnings}),
    [SERVICES]: jsonText({...services, 'providers.v1': PROVIDERS}),
  };
}

function mirrorFiles({directory, packages}: Site): Files {
  const path = `${MIRROR}/${VERSION}.json`;
  const archives = packages.map(
    ({platform, zip}) =>
      [
        platform,
        {url: link(path, zipName(VERSION, platform)), hashes: [contentHash(zip), `zh:${sha256(zip)}`]},
      ] as const,
  );
  const earlier = objectOf(dig(published(directory, `${MIRROR}/index.json`), 'versions'));
  return {
    [path]: jsonText({archives: Object.fromEntries(archives)}),
    [`${MIRROR}/index.json`]: jsonText({versions: {...earlier, [VERSION]: {}}}),
  };
}

export function writeSite(site: Site): void {
  const released = releaseFiles(site.packages);
  const [checksums, checksumsFile] = [String(released[CHECKSUMS]), join(site.directory, PACKAGES, CHECKSUMS)];
  if (existsSync(checksumsFile) && readFileSync(checksumsFile, 'utf8') !== checksums) {
    throw new Error(
      `${dirname(checksumsFile)} holds another build of ${VERSION}, which lock files may name. ` +
        'Raise the version, or remove that folder if it was never published.',
    );
  }
  released[`${CHECKSUMS}.sig`] = site.key.sign(checksums);
  // The lists of versions come after what they point to.
  const files = {
    ...Object.fromEntries(Object.entries(released).map(([name, content]) => [`${PACKAGES}/${name}`, content])),
    ...mirrorFiles(site),
    ...registryFiles(site),
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(site.directory, path)), {recursive: true});
    writeFileSync(join(site.directory, path), content);
  }
}
