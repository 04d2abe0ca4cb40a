// An object from `yaml_wo` has an annotation with its revision. So whoever reads it back knows to mask it, even an import.
import type {KubeObject} from '../../objects/object.ts';
import {dig, objectOf, type JsonObject} from '../../support/json.ts';

const REVISION = 'bowline/write-only-revision';

export const writeOnlyRevisionOf = (object: JsonObject) => dig(object, 'metadata', 'annotations', REVISION);

export const isWriteOnly = (object: JsonObject): boolean => writeOnlyRevisionOf(object) !== undefined;

export const asWriteOnly = (manifest: JsonObject, revision: string): JsonObject => ({
  ...manifest,
  metadata: {
    ...objectOf(manifest.metadata),
    annotations: {...objectOf(dig(manifest, 'metadata', 'annotations')), [REVISION]: revision},
  },
});

/** The annotations that are to be masked. */
export const writeOnlyAnnotations = (object: JsonObject): string[][] =>
  Object.keys(isWriteOnly(object) ? objectOf(dig(object, 'metadata', 'annotations')) : {})
    .filter((key) => key !== REVISION)
    .map((key) => ['metadata', 'annotations', key]);

/** All that a plan may depend on, since an ephemeral value is drawn again for the apply. */
export const plannedPartOf = (object: KubeObject): JsonObject => {
  const {apiVersion, kind, metadata} = object;
  return isWriteOnly(object)
    ? {apiVersion, kind, name: metadata.name, namespace: metadata.namespace, revision: writeOnlyRevisionOf(object)}
    : object;
};
