import type {V1ValidatingWebhookConfiguration} from '@kubernetes/client-node';
import {blocks, clusterWide, resource} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {ADMISSION, webhook} from './webhook.ts';

export default resource<V1ValidatingWebhookConfiguration>({
  doc: 'A ValidatingWebhookConfiguration: services that may refuse API requests.',
  api: clusterWide(ADMISSION, 'ValidatingWebhookConfiguration', 'validatingwebhookconfigurations'),
  fields: {metadata: clusterMetadata(), webhooks: blocks('The webhooks.', webhook, 'name').named('webhook')},
});
