// How other tools mark an object that must never be deleted with its set.
import {textIn, type JsonObject} from '../support/json.ts';

const KEEP_MARKS: Readonly<Record<string, RegExp>> = {
  'helm.sh/resource-policy': /^\s*keep\s*$/i,
  'kustomize.toolkit.fluxcd.io/prune': /^disabled$/i,
  'cli-utils.sigs.k8s.io/on-remove': /^keep$/,
  'client.lifecycle.config.k8s.io/deletion': /^detach$/,
  'argocd.argoproj.io/sync-options': /(^|,)\s*(Prune|Delete)=(false|confirm)\s*(,|$)/,
};

/** The annotation or label that says so. */
export const keepMarkOf = (object: JsonObject): string | undefined =>
  Object.entries(KEEP_MARKS).find(([key, pattern]) =>
    ['annotations', 'labels'].some((map) => pattern.test(textIn(object, 'metadata', map, key) ?? '')),
  )?.[0];
