import type {V1PodTemplateSpec} from '@kubernetes/client-node';
import {arrayOf, block, isObject, shape, within, type Json, type JsonObject} from '../../../provider/schema/index.ts';
import {templateMetadata} from '../metadata.ts';
import {applyInitAnnotation, checkInitAnnotation, INIT_ANNOTATION} from './init-containers.ts';
import {podSpec} from './spec.ts';

/** What holds for any block with a pod's `metadata` and `spec`. */
export const podRules = {check: checkInitAnnotation, rewrite: applyInitAnnotation};

export const podMetadata = within({annotations: (field) => field.stateOnlyKey(INIT_ANNOTATION)});

const podTemplateShape = shape<V1PodTemplateSpec>(
  {metadata: podMetadata(templateMetadata), spec: block('What each pod runs, and where.', podSpec)},
  podRules,
);

export const podTemplate = block('The pods to make.', podTemplateShape).required();

/** Before schema version 1, a container's limits and requests were each a block. */
function upgradeContainers(stored: JsonObject): Json {
  const visit = (json: Json | undefined, name: string): Json => {
    if ((name === 'limits' || name === 'requests') && Array.isArray(json)) {
      const [amounts] = arrayOf(json);
      return Object.fromEntries(Object.entries(isObject(amounts) ? amounts : {}).filter(([, amount]) => amount));
    }
    if (Array.isArray(json)) return json.map((item) => visit(item, ''));
    return isObject(json)
      ? Object.fromEntries(Object.entries(json).map(([key, value]) => [key, visit(value, key)]))
      : (json ?? null);
  };
  return visit(stored, '');
}

/** What every kind with a pod spec has in common with the incumbent's. */
export const workloadState = {
  version: 1,
  upgrade: (stored: JsonObject, version: number) => (version === 0 ? upgradeContainers(stored) : stored),
};
