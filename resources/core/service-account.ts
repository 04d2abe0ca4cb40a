import type {V1ServiceAccount} from '@kubernetes/client-node';
import {
  arrayOf,
  blockSet,
  bool,
  dig,
  namespaced,
  resource,
  string,
  type Json,
  type JsonObject,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {localReference} from '../shared/references.ts';

/** Clusters before 1.24 made one of these for every account. */
const isTokenSecret = (reference: Json, account: JsonObject) =>
  /^(.*)-token-[a-z0-9]{5}$/.exec(String(dig(reference, 'name')))?.[1] === dig(account, 'metadata', 'name');

export default resource<V1ServiceAccount>({
  doc: 'A ServiceAccount: the identity under which pods call the API.',
  api: namespaced('v1', 'ServiceAccount', 'serviceaccounts'),
  fields: {
    metadata: namespacedMetadata(),
    automountServiceAccountToken: bool('Mounts its token into pods that do not say otherwise.')
      .default(true)
      .equalsUnset(true),
    imagePullSecrets: blockSet('Secrets with registry credentials for its pods.', localReference, 'name').named(
      'image_pull_secret',
    ),
    secrets: blockSet('Secrets that its pods may use.', localReference, 'name')
      .named('secret')
      .ignoreEntries(isTokenSecret),
  },
  extra: {
    defaultSecretName: string('The token Secret that clusters before 1.24 made for it.')
      .readOnly()
      .deprecated('Clusters no longer make one.'),
  },
  convert: {
    toApi: (model) => model,
    fromApi(object) {
      const secret = arrayOf(object.secrets).find((reference) => isTokenSecret(reference, object));
      return {...object, defaultSecretName: dig(secret, 'name')};
    },
  },
  timeouts: {create: 0.5},
  builtIn: (object) => dig(object, 'metadata', 'name') === 'default',
});
