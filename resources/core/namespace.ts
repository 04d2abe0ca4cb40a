import type {V1Namespace} from '@kubernetes/client-node';
import {bool, clusterWide, dig, resource, rules, unsupported} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {namespaceHooks} from './default-account.hooks.ts';

const namespace = resource<V1Namespace>({
  doc: 'A Namespace: a scope for names, access and quota. Deleting it deletes everything in it.',
  api: clusterWide('v1', 'Namespace', 'namespaces'),
  fields: {
    metadata: clusterMetadata(rules.dnsLabel),
    spec: unsupported('Its only field changes through a subresource.'),
  },
  extra: {
    waitForDefaultServiceAccount: bool('Waits until the account named "default" exists in it.').default(false).local(),
  },
  timeouts: {delete: 5},
  builtIn: (object) => /^(default$|kube-)/.test(String(dig(object, 'metadata', 'name'))),
});

export default {...namespace, ...namespaceHooks};
