// Which resource type adopts each kind that a cluster serves.
import type {Session} from '../../provider/engine/session/session.ts';
import type {ApiKind} from '../../provider/kube/index.ts';
import {CONFIG_MAPS, SECRETS} from '../../provider/objects/built-in.ts';
import {UNKNOWN_OF_BUNDLE} from '../../resources/bundle/listing.ts';
import {UNKNOWN_OF_RELEASE} from '../../resources/helm/importing.ts';
import {kinds} from '../../resources/kinds.ts';
import {note} from '../report.ts';

export const MANIFEST = 'kubernetes_manifest';

export interface Source {
  type: string;
  api: ApiKind;
  /** Set for a release or a bundle, whose `api` is that of its record. */
  set?: {title: string; unknown: readonly string[]};
}

export const SETS: readonly Source[] = [
  {type: 'kubernetes_helm_release', api: SECRETS, set: {title: 'Helm release', unknown: UNKNOWN_OF_RELEASE}},
  {type: 'kubernetes_bundle', api: CONFIG_MAPS, set: {title: 'Bundle', unknown: UNKNOWN_OF_BUNDLE}},
];

/** Records of what happened, which nobody declares. */
const isEvent = ({apiVersion, kind}: ApiKind) => kind === 'Event' && /^(events\.k8s\.io\/)?v1/.test(apiVersion);

/** The Namespace kind, then every kind that lives in one. Those without a typed resource become manifests. */
export async function discoverSources(session: Session): Promise<Source[]> {
  const typed = new Map<string, string>();
  for (const [name, {load, supersededBy}] of Object.entries(kinds)) {
    const {api, existing} = (await load()).default;
    // A type that takes over one particular object does not stand for its kind.
    if (supersededBy || existing) continue;
    typed.set(`${api.apiVersion}/${api.kind}`, `kubernetes_${name}`);
    // The search for all kinds soon gives up on a slow group. Asked for by name, a built-in one is waited for.
    await session.client.discover(api.apiVersion, api.kind, session);
  }
  const served = await session.client.kinds({...session, onWarning: note});
  const isNamespace = ({apiVersion, kind}: ApiKind) => apiVersion === 'v1' && kind === 'Namespace';
  const adoptable = served.filter(
    (api) => api.namespaced && !isEvent(api) && ['list', 'create'].every((verb) => api.verbs.includes(verb)),
  );
  return [...served.filter(isNamespace), ...adoptable].map((api) => ({
    api,
    type: typed.get(`${api.apiVersion}/${api.kind}`) ?? MANIFEST,
  }));
}
