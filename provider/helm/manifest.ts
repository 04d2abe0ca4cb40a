// The objects in what a chart renders.
import type {BundleOptions} from '../engine/bundle/options.ts';
import {inBundle, keyOf, wantedObjects, type WantedObjects} from '../engine/bundle/wanted.ts';
import {messageOf} from '../kube/errors.ts';
import {documentsIn, unpacked, type PlacedManifest} from '../objects/manifests.ts';
import {sameJson, textIn} from '../support/json.ts';
import {Problem} from '../terraform/diagnostics.ts';
import type {Release} from './record.ts';

const SOURCE = /^---\n# Source: (.*)\n/m;

export function manifestsInFile(text: string, file: string): PlacedManifest[] {
  try {
    return documentsIn(text).flatMap(({value}) => unpacked(value, () => file));
  } catch (error) {
    const cause = messageOf(error);
    throw new Problem('The chart renders an invalid object', cause.includes(file) ? cause : `${file}: ${cause}`, [
      'chart',
    ]);
  }
}

export const keyIn = ({manifest: {apiVersion, kind, metadata}}: PlacedManifest, namespace: string): string =>
  keyOf(inBundle({manifest: {apiVersion, kind, metadata}}, {namespace}), namespace);

export function allManifestsOf({manifest = ''}: Pick<Release, 'manifest'>): PlacedManifest[] {
  // A post-renderer may drop the comments that name the files.
  const [unnamed = '', ...parts] = manifest.split(SOURCE);
  return [
    ...manifestsInFile(unnamed, "the release's manifest"),
    ...parts.flatMap((part, i) => (i % 2 ? manifestsInFile(part, parts[i - 1] ?? '') : [])),
  ];
}

export const isNameless = ({manifest}: PlacedManifest): boolean =>
  !textIn(manifest, 'metadata', 'name') && textIn(manifest, 'metadata', 'generateName') !== undefined;

/** An object that is rendered twice alike counts once. With `lastWins`, so does any that is rendered twice. */
export function manifestsOf(release: Pick<Release, 'manifest' | 'namespace'>, lastWins = true): PlacedManifest[] {
  const [all, {namespace}] = [allManifestsOf(release).filter((item) => !isNameless(item)), release];
  const last = new Map(all.map((item) => [keyIn(item, namespace), item]));
  return all.filter((item) => {
    const other = last.get(keyIn(item, namespace));
    return other === item || !(lastWins || sameJson(other?.manifest, item.manifest));
  });
}

/** A revision's objects, without its hooks and crds/. */
export const wantedOf = (release: Release, options: BundleOptions): WantedObjects =>
  wantedObjects(manifestsOf(release), options);
