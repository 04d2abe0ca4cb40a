// The `metadata` of a release. Terraform never says which input was sensitive, so it shows no text that `objects` hides.
import {Masking} from '../../provider/engine/bundle/masking.ts';
import {valuesByPath} from '../../provider/engine/bundle/shown.ts';
import type {Hiding} from '../../provider/engine/bundle/options.ts';
import {manifestsInFile} from '../../provider/helm/manifest.ts';
import {chartIdOf, type Release} from '../../provider/helm/record.ts';
import type {ValuePath} from '../../provider/helm/set-syntax.ts';
import {isUnderAny, mapScalars} from '../../provider/helm/values.ts';
import {wantedBy} from '../../provider/objects/content.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {canonicalJson, textIn} from '../../provider/support/json.ts';
import {redact} from '../../provider/support/redact.ts';
import {UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {releaseBlock} from './schema.ts';

const MASK = '(sensitive value)';

export const secondsOf = (time: string | undefined) => Math.floor(Date.parse(time ?? '') / 1000) || 0;

/** Others refer to the name and the namespace, and would be replaced if those were unknown. */
export const unknownMetadata = ({name, namespace}: State): State => ({
  ...Object.fromEntries(
    Object.keys(releaseBlock.attributes.metadata?.nested?.block.attributes ?? {}).map((it) => [it, UNKNOWN]),
  ),
  name,
  namespace,
});

/** `objects` are the release's, and may hold unknown values. */
export function metadataOf(
  release: Release,
  objects: readonly KubeObject[],
  sensitive: readonly ValuePath[],
  hiding: Hiding,
  key: string,
): State {
  const masking = new Masking(hiding, key);
  const hooks = (release.hooks ?? []).flatMap(({manifest, path}) => manifestsInFile(manifest, path));
  const secrets = masking.secretsOf(...objects, ...hooks.map(({manifest}) => wantedBy(manifest)));
  const shown = objects
    .flatMap((object) => [
      masking.maskKey(object.metadata.name ?? ''),
      ...Object.entries(valuesByPath(masking.mask(object), masking)?.values ?? {}).flat(),
    ])
    .filter((text) => typeof text === 'string')
    .join('\n');
  const hidden: string[] = [];
  const values = mapScalars(release.config ?? {}, (scalar, path) => {
    const text = String(scalar);
    const isShown =
      typeof scalar === 'string' ? shown.includes(text) : typeof scalar === 'boolean' || !secrets.includes(text);
    if (isShown && hiding.showValues && !isUnderAny(path, sensitive)) return scalar;
    if (typeof scalar === 'string') hidden.push(scalar);
    return MASK;
  });
  return {
    name: release.name,
    namespace: release.namespace,
    revision: release.version,
    chart: chartIdOf(release).name,
    version: chartIdOf(release).version,
    app_version: textIn(release.chart, 'metadata', 'appVersion') ?? '',
    values: canonicalJson(values),
    notes: redact(release.info.notes ?? '', [...secrets, ...(hiding.showValues ? [] : hidden)]),
    first_deployed: secondsOf(release.info.first_deployed),
    last_deployed: secondsOf(release.info.last_deployed),
  };
}
