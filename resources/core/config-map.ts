import type {V1ConfigMap} from '@kubernetes/client-node';
import {dig, map, namespaced, resource, rules, scalars} from '../../provider/schema/index.ts';
import {frozenOnceImmutable, immutableFlag} from '../shared/immutable-data.ts';
import {namespacedMetadata} from '../shared/metadata.ts';

export default resource<V1ConfigMap>({
  doc: 'A ConfigMap: settings that pods read as files or variables.',
  api: namespaced('v1', 'ConfigMap', 'configmaps'),
  fields: {
    metadata: namespacedMetadata(),
    data: frozenOnceImmutable(map('Text, by key.', scalars.plainText, rules.dataKey).foreignAdditions('show')),
    binaryData: frozenOnceImmutable(
      map('Bytes in base64, by key.', scalars.base64, rules.dataKey).foreignAdditions('show'),
    ),
    immutable: immutableFlag.default(false).equalsUnset(false),
  },
  builtIn: (object) => dig(object, 'metadata', 'name') === 'kube-root-ca.crt',
});
