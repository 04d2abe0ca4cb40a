// How Helm names a release, and marks an object as part of it.
import {PART_OF} from '../engine/bundle/inventory.ts';
import type {Owner} from '../engine/bundle/options.ts';
import {RELEASE_NAME} from '../objects/set-marks.ts';
import {textIn, type JsonObject} from '../support/json.ts';

export interface ReleaseName {
  name: string;
  namespace: string;
}

const RELEASE_NAMESPACE = 'meta.helm.sh/release-namespace';

/** Under Helm's own name, so that a later `helm upgrade` or `helm rollback` meets no conflict. */
export const MANAGER = 'helm';

export const describeRelease = ({name, namespace}: ReleaseName): string => `release "${namespace}/${name}"`;

/** The release whose marks an object has. */
export function releaseOf(object: JsonObject): ReleaseName | undefined {
  const [name, namespace] = [RELEASE_NAME, RELEASE_NAMESPACE].map((key) =>
    textIn(object, 'metadata', 'annotations', key),
  );
  return name && namespace ? {name, namespace} : undefined;
}

export const releaseOwnerOf = ({name, namespace}: ReleaseName): Owner => ({
  title: describeRelease({name, namespace}),
  manager: MANAGER,
  marks: {
    labels: {'app.kubernetes.io/managed-by': 'Helm'},
    annotations: {[RELEASE_NAME]: name, [RELEASE_NAMESPACE]: namespace},
  },
  displacedLabels: [PART_OF],
  whose(live) {
    // A bundle that adopts an object leaves Helm's marks on it.
    if (live.metadata.labels?.[PART_OF]) return 'another';
    const release = releaseOf(live);
    if (!release) return 'nobody';
    return release.name === name && release.namespace === namespace ? 'ours' : 'another';
  },
  isBookkeeping: ({metadata: {labels = {}, annotations = {}}}) =>
    (labels.owner === 'helm' && labels.name === name) || 'helm.sh/hook' in annotations,
  adoptionAdvice: 'To take over what exists, set take_ownership = true.',
});
