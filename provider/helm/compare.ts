// Compares two renders of a chart with each other, and with a revision.
import type {BundleOptions} from '../engine/bundle/options.ts';
import {identityIsKnown, wantedObjects, type WantedObjects} from '../engine/bundle/wanted.ts';
import {wantedBy} from '../objects/content.ts';
import type {KubeObject} from '../objects/object.ts';
import {arrayOf, dig, objectOf, sameJson, textIn, type Json} from '../support/json.ts';
import {DEFINITION_FILE} from './chart.ts';
import {manifestsInFile, manifestsOf, wantedOf} from './manifest.ts';
import {agreed, fits} from './random.ts';
import type {Release} from './record.ts';
import type {Rendered} from './render.ts';
import {sameValues} from './values.ts';

/** The objects with what is drawn at random unknown. Undefined if that includes which objects there are. */
export function agreedObjects({release, second}: Rendered, options: BundleOptions): WantedObjects | undefined {
  const objects = wantedObjects(manifestsOf(release, false), options);
  if (second?.manifest === release.manifest) return objects;
  const others = second && wantedOf(second, options);
  return others?.size === objects.size ? agreedWith(objects, others) : undefined;
}

/** Undefined if one of the objects is not among the others. */
export function agreedWith(objects: WantedObjects, others: WantedObjects): WantedObjects | undefined {
  const both = [...objects].map(([key, one]) => {
    const object = agreed(one.object, others.get(key)?.object) as KubeObject;
    return [key, {...one, object}] as const;
  });
  return both.every(([, {object}]) => object.kind && identityIsKnown(object)) ? new Map(both) : undefined;
}

/** Helm joins the notes of subcharts in any order. So `earlier` stands if it has the same lines, and nothing else is known. */
export function agreedNotes(draws: readonly (string | undefined)[], earlier: string | undefined, isShuffled: boolean) {
  const lines = (text = '') => text.split('\n').sort().join('\n');
  if (!isShuffled) return {notes: draws[0], isKnown: draws.every((text) => text === draws[0])};
  const stays = draws.every((text) => lines(text) === lines(earlier));
  return {notes: stays ? earlier : draws[0], isKnown: stays};
}

/** Helm 4 keeps the blank lines at a document's end, which a `|+` text takes in. */
const trimmed = (manifest = '') =>
  manifest
    .split(/^(?=---$)/m)
    .map((document) => `${document.trimEnd()}\n`)
    .join('');

/** Helm 3 and 4 differ in the order of objects, in white space and in nulls, so those are left out of a comparison. */
function contentOf(release: Release): Json {
  const hooks = (release.hooks ?? []).flatMap(({manifest, path}) => manifestsInFile(trimmed(manifest), path));
  const sortKey = ({manifest, place}: (typeof hooks)[number]) =>
    `${place()} ${manifest.kind} ${textIn(manifest, 'metadata', 'name')}`;
  return [manifestsOf({...release, manifest: trimmed(release.manifest)}), hooks].map((items) =>
    items.toSorted((a, b) => sortKey(a).localeCompare(sortKey(b))).map(({manifest}) => wantedBy(manifest)),
  );
}

/** All of a record's chart that a render or an install reads. It holds no subchart. */
function chartOf({chart}: Release): Json {
  const definitions = arrayOf(chart.files).filter((file) => DEFINITION_FILE.test(textIn(file, 'name') ?? ''));
  const files = [...arrayOf(chart.templates), ...definitions];
  return Object.fromEntries(files.map((file) => [textIn(file, 'name'), dig(file, 'data')]));
}

/** Whether a revision is what these renders are, apart from what is drawn at random. */
export const isRenderOf = (stored: Release, {release, second}: Rendered): boolean =>
  second !== undefined &&
  sameJson(chartOf(stored), chartOf(release)) &&
  sameValues(objectOf(stored.chart.values), objectOf(release.chart.values)) &&
  fits(contentOf(stored), agreed(contentOf(release), contentOf(second)));
