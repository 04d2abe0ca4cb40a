import type {V1LimitRange, V1LimitRangeItem, V1LimitRangeSpec} from '@kubernetes/client-node';
import {
  block,
  blocks,
  namespaced,
  quantities,
  resource,
  shape,
  string,
  UNKNOWN,
  type JsonObject,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {dropCopiedDefaults, planCopiedDefaults} from './limit-range-defaults.ts';

/** A container's defaults follow from its other amounts. */
const followsFrom =
  (...sources: string[]) =>
  (item: JsonObject) =>
    (item.type === 'Container' || item.type === UNKNOWN) && sources.some((name) => item[name] !== undefined);

const limit = shape<V1LimitRangeItem>({
  type: string('What is limited: `Container`, `Pod` or `PersistentVolumeClaim`.'),
  min: quantities('The least that may be requested.'),
  max: quantities('The highest limit allowed.'),
  default: quantities('The limits of a container that sets none. Unset, those of `max`.')
    .serverDefault()
    .neverEmptyWhen(followsFrom('max')),
  defaultRequest: quantities('The requests of a container that sets none. Unset, those of `default`.')
    .serverDefault()
    .neverEmptyWhen(followsFrom('default', 'max', 'min')),
  maxLimitRequestRatio: quantities('How many times its request a limit may be.'),
});

const spec = shape<V1LimitRangeSpec>({limits: blocks('The bounds, for each type.', limit, 'type').named('limit')});

export default resource<V1LimitRange>({
  doc: 'A LimitRange: bounds and defaults for the resources of each pod, container or claim in a namespace.',
  api: namespaced('v1', 'LimitRange', 'limitranges'),
  fields: {metadata: namespacedMetadata(), spec: block('The bounds.', spec).emptyIsAbsent()},
  adjustPlan: planCopiedDefaults,
  adjustUpdate: dropCopiedDefaults,
});
