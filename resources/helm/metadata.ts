// The `metadata` of a release. Its values and notes are true, apart from what is write-only.
import {Provenance} from '../../provider/engine/bundle/provenance.ts';
import {chartIdOf, type Release} from '../../provider/helm/record.ts';
import {provenanceOf} from '../../provider/helm/public-text.ts';
import {isUnderAny, textsAt, withoutPaths} from '../../provider/helm/values.ts';
import type {IndexedPath} from '../../provider/objects/path.ts';
import {canonicalJson, textIn} from '../../provider/support/json.ts';
import {redact} from '../../provider/support/redact.ts';
import {UNKNOWN, type State} from '../../provider/terraform/value.ts';
import {releaseBlock} from './schema.ts';
import {plainValuesOf} from './values.ts';

export const secondsOf = (time: string | undefined): number => Math.floor(Date.parse(time ?? '') / 1000) || 0;

/** Others refer to the name and the namespace, and would be replaced if those were unknown. */
export const unknownMetadata = ({name, namespace}: State): State => ({
  ...Object.fromEntries(
    Object.keys(releaseBlock.attributes.metadata?.nested?.block.attributes ?? {}).map((it) => [it, UNKNOWN]),
  ),
  name,
  namespace,
});

/** Those of the sensitive paths whose values state does not hold. */
export function writeOnlyAmong(sensitive: readonly IndexedPath[], release: Release, state: State): IndexedPath[] {
  const {tree, sensitive: inState} = plainValuesOf(state);
  const isInState = (path: IndexedPath) =>
    isUnderAny(path, inState) &&
    canonicalJson(textsAt(tree, [path])) === canonicalJson(textsAt(release.config ?? {}, [path]));
  return sensitive.filter((path) => !isInState(path));
}

/** `provenance` is that of the release's objects. */
export function metadataOf(release: Release, writeOnly: readonly IndexedPath[], provenance?: Provenance): State {
  const {config = {}, info} = release;
  const [values, secrets] = [withoutPaths(config, writeOnly), textsAt(config, writeOnly)];
  const notes = redact(info.notes ?? '', secrets);
  const known = secrets.length ? provenanceOf(release, undefined, values).sources : undefined;
  const explaining = known && new Provenance({...known, files: provenance?.sources.files ?? known.files});
  return {
    name: release.name,
    namespace: release.namespace,
    revision: release.version,
    chart: chartIdOf(release).name,
    version: chartIdOf(release).version,
    app_version: textIn(release.chart, 'metadata', 'appVersion') ?? '',
    values: canonicalJson(values),
    notes: explaining?.withoutUnexplained(notes, () => '(sensitive)') ?? notes,
    first_deployed: secondsOf(info.first_deployed),
    last_deployed: secondsOf(info.last_deployed),
  };
}
