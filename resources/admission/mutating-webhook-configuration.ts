import type {V1MutatingWebhook, V1MutatingWebhookConfiguration, V1ValidatingWebhook} from '@kubernetes/client-node';
import {blocks, clusterWide, oneOf, resource, shape} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {ADMISSION, webhook} from './webhook.ts';

const mutatingWebhook = shape<Omit<V1MutatingWebhook, keyof V1ValidatingWebhook>>(
  {
    reinvocationPolicy: oneOf(
      'Whether it is called again after later webhooks changed the object.',
      'Never',
      'IfNeeded',
    ).default('Never'),
  },
  {extra: webhook.fields},
);

export default resource<V1MutatingWebhookConfiguration>({
  doc: 'A MutatingWebhookConfiguration: services that may change objects before they are stored.',
  api: clusterWide(ADMISSION, 'MutatingWebhookConfiguration', 'mutatingwebhookconfigurations'),
  fields: {
    metadata: clusterMetadata(),
    webhooks: blocks('The webhooks, in the order in which they are called.', mutatingWebhook, 'name').named('webhook'),
  },
});
