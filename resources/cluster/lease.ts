import type {V1Lease, V1LeaseSpec} from '@kubernetes/client-node';
import {
  block,
  dig,
  int,
  namespaced,
  resource,
  rules,
  scalar,
  scalars,
  shape,
  string,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';

const spec = shape<V1LeaseSpec>({
  holderIdentity: string('Who holds it.'),
  leaseDurationSeconds: int('For how long it is held after each renewal.', rules.positive),
  acquireTime: scalar('When the holder took it.', scalars.timestamp(6)),
  renewTime: scalar('When the holder last renewed it.', scalars.timestamp(6)),
  leaseTransitions: int('How often it has changed hands.', rules.nonNegative).sendsZero(),
  preferredHolder: string('Who should hold it next.').bowlineOnly(),
  strategy: string('How a coordinated election picks the holder.').bowlineOnly(),
});

export default resource<V1Lease>({
  doc: 'A Lease: a lock for leader election. Fields left unset are for its holders to write.',
  api: namespaced('coordination.k8s.io/v1', 'Lease', 'leases'),
  fields: {metadata: namespacedMetadata(), spec: block('The holder and the times.', spec).emptyIsAbsent()},
  builtIn: (object) => dig(object, 'spec', 'renewTime') !== undefined,
});
