// How other tools mark an object that must never be deleted with its set.
import {textIn, type JsonObject} from '../support/json.ts';

export const HELM_KEEP_MARK = 'helm.sh/resource-policy';
/** Argo CD deletes an object with this mark along with its application. */
export const PRUNE_ONLY_MARK = 'Prune in argocd.argoproj.io/sync-options';

const KEEP_MARKS: readonly [name: string, pattern: RegExp][] = [
  [HELM_KEEP_MARK, /^\s*keep\s*$/i],
  ['kustomize.toolkit.fluxcd.io/prune', /^disabled$/i],
  ['cli-utils.sigs.k8s.io/on-remove', /^keep$/],
  ['client.lifecycle.config.k8s.io/deletion', /^detach$/],
  ['Delete in argocd.argoproj.io/sync-options', /(^|,)\s*Delete=(false|confirm)\s*(,|$)/],
  [PRUNE_ONLY_MARK, /(^|,)\s*Prune=(false|confirm)\s*(,|$)/],
];

/** The annotation or label that says so. */
export const keepMarkOf = (object: JsonObject): string | undefined =>
  KEEP_MARKS.find(([name, pattern]) =>
    ['annotations', 'labels'].some((map) =>
      pattern.test(textIn(object, 'metadata', map, name.replace(/.* /, '')) ?? ''),
    ),
  )?.[0];
