// Volumes whose files come from API objects.
import type * as k8s from '@kubernetes/client-node';
import {
  block,
  blocks,
  emptyState,
  fileMode,
  int,
  isNested,
  hasUnknownLength,
  itemsOf,
  map,
  rules,
  shape,
  string,
  UNKNOWN,
  type State,
} from '../../../provider/schema/index.ts';
import {labelSelector} from '../selectors.ts';
import {fieldSelector, mayBeMissing, resourceSelector} from './env.ts';

const path = string('The file, relative to the volume.', rules.relativePath);
const mode = fileMode('Its permissions, such as "0600".');
const defaultMode = fileMode('The permissions of files that name none.').default('0644');

const items = blocks(
  'The keys to use, if not all.',
  shape<k8s.V1KeyToPath>({key: string('The key in the data.'), path, mode}),
  'path',
);
const name = string('The name of the object.');

const podFile = shape<k8s.V1DownwardAPIVolumeFile>({
  path: path.required(),
  mode,
  fieldRef: block('A field of the pod.', fieldSelector),
  resourceFieldRef: block("A container's request or limit.", resourceSelector),
});
const podFiles = blocks('The files.', podFile, 'path');

export const configMapVolume = shape<k8s.V1ConfigMapVolumeSource>({name, items, defaultMode, optional: mayBeMissing});
export const secretVolume = shape<k8s.V1SecretVolumeSource>({
  secretName: name,
  items,
  defaultMode,
  optional: mayBeMissing,
});
export const downwardVolume = shape<k8s.V1DownwardAPIVolumeSource>({items: podFiles, defaultMode});

const objectProjection = shape<k8s.V1ConfigMapProjection>({name, items, optional: mayBeMissing});

const token = shape<k8s.V1ServiceAccountTokenProjection>({
  path: path.required(),
  audience: string('Whom the token is for; unset for the API server.'),
  expirationSeconds: int('Its lifetime.', rules.between(600)).default(3600),
});

const trustBundle = shape<k8s.V1ClusterTrustBundleProjection>({
  path: path.required(),
  name: string('One bundle, by name.'),
  signerName: string('The signer whose bundles are meant.'),
  labelSelector: labelSelector("Picks among that signer's bundles."),
  optional: mayBeMissing,
});

const podCertificate = shape<k8s.V1PodCertificateProjection>({
  signerName: string('The signer to ask.').required(),
  keyType: string('The kind of key, such as `ED25519`.').required(),
  maxExpirationSeconds: int("The certificate's longest lifetime.", rules.positive).serverDefault(),
  credentialBundlePath: string('The file for the key and the chain together.', rules.relativePath),
  keyPath: string('The file for the key.', rules.relativePath),
  certificateChainPath: string('The file for the chain.', rules.relativePath),
  userAnnotations: map('Notes for the signer, by keys with a domain. Since Kubernetes 1.35.'),
});

const source = shape<k8s.V1VolumeProjection>({
  secret: block('Keys of a Secret.', objectProjection).unbounded().with({everyBlockCounts: true}),
  configMap: block('Keys of a ConfigMap.', objectProjection).unbounded().with({everyBlockCounts: true}),
  downwardAPI: block('Facts about the pod.', shape<k8s.V1DownwardAPIProjection>({items: podFiles})),
  serviceAccountToken: block("A token of the pod's service account.", token),
  clusterTrustBundle: block('Trusted authorities.', trustBundle).bowlineOnly(),
  podCertificate: block('A key and a certificate issued to the pod.', podCertificate).bowlineOnly(),
});

/** The API takes one projection in each source. A `sources` block may hold several, and stands for one source each. */
function oneProjectionEach(projected: State): State {
  const written = itemsOf(projected.sources);
  const open =
    hasUnknownLength(projected.sources) || written.some((item) => Object.values(item).some(hasUnknownLength));
  const sources = written.flatMap((item) =>
    source.members
      .filter(isNested)
      .flatMap((member) => itemsOf(item[member.name]).map((one) => ({...emptyState(source), [member.name]: [one]}))),
  );
  return {...projected, sources: open ? UNKNOWN : sources};
}

export const projectedVolume = shape<k8s.V1ProjectedVolumeSource>(
  {sources: blocks('Where the files come from.', source).required(), defaultMode},
  {rewrite: oneProjectionEach},
);
