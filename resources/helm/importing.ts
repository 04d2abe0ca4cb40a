// Finding and importing releases, and the configuration that is written for one.
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import {findObjects} from '../../provider/engine/reads/listing.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {describeRelease, type ReleaseName} from '../../provider/helm/owner.ts';
import {readRevision} from '../../provider/helm/record.ts';
import {SECRETS} from '../../provider/objects/built-in.ts';
import {DEFAULT_NAMESPACE, shortId} from '../../provider/objects/reference.ts';
import {unmet} from '../../provider/schema/rules.ts';
import {textAt, textMapOf, valueAt} from '../../provider/schema/state.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import type {Listed, Stored} from '../../provider/terraform/provider.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {nameOf} from './arguments.ts';
import {importedState} from './move.ts';
import {refreshRelease} from './refresh.ts';
import {releaseBlock} from './schema.ts';
import {releaseName} from './validation.ts';

/** What the cluster does not say of a release. */
export const UNKNOWN_OF_RELEASE = [
  'Helm does not record where a chart came from: add repository, or give chart its path.',
  'Values may be secret, so none are written. Where there are any, reuse_values keeps them.',
];

/** OpenTofu writes a configuration from this state, so its arguments are those that leave the release as it is. */
const found = (id: ReleaseName, session: Session): Promise<State | null> =>
  withErrorContext({action: `import ${describeRelease(id)}`}, async () => {
    const state = await refreshRelease(importedState(id), session);
    if (!state) return null;
    const {config = {}} = await readRevision(id, Number(valueAt(state, 'metadata', 'revision')), session);
    return {
      ...state,
      chart: valueAt(state, 'metadata', 'chart'),
      version: valueAt(state, 'metadata', 'version'),
      reuse_values: Object.keys(config ?? {}).length > 0,
    };
  });

export async function importRelease(from: {id: string} | {identity: State}, session: Session): Promise<Stored> {
  const [, namespace = '', name = ''] = 'id' in from ? (/^([^/]+)\/([^/]+)$/.exec(from.id) ?? []) : [];
  const identity = 'id' in from ? {namespace, release_name: name} : textMapOf(from.identity);
  const id = {name: identity.release_name ?? '', namespace: identity.namespace ?? DEFAULT_NAMESPACE};
  if (unmet(releaseName, id.name)) throw new Problem('Invalid import id', 'The id of a release is NAMESPACE/NAME.');
  const state = await found(id, session);
  if (state) return {state};
  throw new Problem(`Cannot import ${describeRelease(id)}`, 'The namespace has no Secret that records such a release.');
}

export const releaseConfig = (state: State): State => ({
  ...blockFromJson({}, releaseBlock),
  ...nameOf(state),
  chart: textAt(state, 'metadata', 'chart') ?? '',
  version: textAt(state, 'metadata', 'version'),
  reuse_values: state.reuse_values || null,
});

export async function* findReleases(filters: State, session: Session): AsyncGenerator<Listed> {
  const selector = ['owner=helm', 'status!=superseded', textAt(filters, 'label_selector')].filter(Boolean).join();
  const records = {namespace: filters.namespace, label_selector: selector, include_managed: true};
  const seen = new Set<string>();
  for await (const {metadata} of findObjects(SECRETS, records, undefined, session)) {
    const id = {name: metadata.labels?.name ?? '', namespace: metadata.namespace ?? ''};
    if (seen.has(shortId(id))) continue;
    seen.add(shortId(id));
    const state = await found(id, session);
    if (!state) continue;
    session.diagnostics.warn('The configuration of a release has to be completed', UNKNOWN_OF_RELEASE.join(' '));
    yield {displayName: shortId(id), state};
  }
}
