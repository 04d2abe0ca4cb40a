// What of a release is sensitive, and what is known to be public.
import type {Chart} from '../../provider/helm/chart.ts';
import type {ReleaseOptions} from '../../provider/helm/release.ts';
import {provenanceOf} from '../../provider/helm/public-text.ts';
import type {Release} from '../../provider/helm/record.ts';
import {isUnderAny, mapScalars, textsAt} from '../../provider/helm/values.ts';
import type {IndexedPath} from '../../provider/objects/path.ts';
import {objectOf} from '../../provider/support/json.ts';
import type {State} from '../../provider/terraform/value.ts';
import {patchesOf} from '../sets/patches.ts';
import {plainValuesOf} from './values.ts';

/** The sensitive values in state, and those that these revisions have in the same places. */
export function secretsOf(state: State, paths: readonly IndexedPath[], releases: readonly Release[] = []): string[] {
  const {tree, sensitive} = plainValuesOf(state);
  const stored = releases.flatMap(({config = {}}) => textsAt(config, [...sensitive, ...paths]));
  return [...new Set([...textsAt(tree, sensitive), ...stored])];
}

export interface Origin {
  release: Release;
  chart?: Chart;
  /** Nothing says which of the revision's values are sensitive, as after an import or a run that was killed. */
  isUntold?: boolean;
}

/** The options for the objects of one revision. */
export function withProvenance(
  options: ReleaseOptions,
  state: State,
  {release, chart, isUntold}: Origin,
): ReleaseOptions {
  const named = options.hiding.values.map((value) => value.trim()).filter(Boolean);
  const {tree, sensitive} = plainValuesOf(state);
  const plain = mapScalars(tree, (value, path) =>
    isUnderAny(path, sensitive) ||
    named.some((secret) => (secret.length > 3 ? String(value).includes(secret) : String(value) === secret))
      ? null
      : value,
  );
  // What the patches say explains a text as a plain value does.
  const patches = patchesOf(state)
    .map(({patch}) => patch)
    .filter((text) => !named.some((secret) => text.includes(secret)));
  const provenance = provenanceOf(
    release,
    chart,
    named.length || isUntold ? {...objectOf(plain), '': patches} : undefined,
  );
  return {...options, hiding: {...options.hiding, provenance}};
}
