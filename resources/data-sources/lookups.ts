// The data sources that read one object of a typed kind, by the name of its resource. Old names follow.
import {isUtf8} from 'node:buffer';
import type {Lookup} from '../../provider/engine/typed/data-source.ts';
import {block, dig, isState, list, looseShape, map, objectOf, own, string} from '../../provider/schema/index.ts';

const namespace: Lookup = {
  extra: {
    spec: block('What must finish before it is deleted.', looseShape({finalizers: list('Their names.')})).readOnly(),
  },
};

/** `binary_data` names the keys to give in base64, and `data` has the rest. Unset, it has the keys that are no text. */
const secret: Lookup = {
  extra: {
    binaryData: map(
      'Keys to read as base64 instead of text; their values here are ignored. Unset, the keys that are no text.',
    )
      .sensitive()
      .serverDefault(),
  },
  finish(state, config, object) {
    const asked = isState(config.binary_data) ? config.binary_data : {};
    const entries = Object.entries(objectOf(dig(object, 'data')));
    const isAsked = ([key]: [string, unknown]) => own(asked, key) !== undefined;
    const text = entries
      .filter((entry) => !isAsked(entry))
      .map(([key, value]) => [key, Buffer.from(String(value), 'base64').toString()]);
    const bytes = entries.filter(
      config.binary_data ? isAsked : ([, value]) => !isUtf8(Buffer.from(String(value), 'base64')),
    );
    return {
      ...state,
      data: Object.fromEntries(text),
      binary_data: config.binary_data || bytes.length ? Object.fromEntries(bytes) : null,
    };
  },
};

export const lookups: Record<string, Lookup & {old?: string}> = {
  config_map_v1: {old: 'config_map', arguments: ['immutable']},
  endpoint_slice_v1: {},
  endpoints_v1: {arguments: ['subset']},
  ingress_v1: {old: 'ingress', waitsForAddress: true},
  mutating_webhook_configuration_v1: {},
  namespace_v1: {...namespace, old: 'namespace'},
  persistent_volume_claim_v1: {old: 'persistent_volume_claim', arguments: ['spec']},
  persistent_volume_v1: {arguments: ['spec'], mustExist: true},
  pod_v1: {
    old: 'pod',
    extra: {status: string('The phase of the pod, such as `Running`.').readOnly()},
    finish: (state, _config, object) => ({...state, status: String(dig(object, 'status', 'phase'))}),
  },
  secret_v1: {...secret, old: 'secret'},
  service_account_v1: {old: 'service_account'},
  service_v1: {old: 'service', waitsForAddress: true},
  storage_class_v1: {
    old: 'storage_class',
    arguments: [
      'allow_volume_expansion',
      'allowed_topologies',
      'mount_options',
      'parameters',
      'reclaim_policy',
      'volume_binding_mode',
    ],
  },
};
