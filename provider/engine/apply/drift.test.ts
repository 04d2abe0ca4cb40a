import test from 'ava';
import {refreshManifest} from './drift.ts';

const metadata = {name: 'a'};
const secret = (key) => ({apiVersion: 'v1', kind: 'Secret', metadata, data: {key}});
const SECRET_FIELDS = {'f:data': {'f:key': {}}};
const custom = (hosts) => ({apiVersion: 'example.com/v1', kind: 'Queue', metadata, spec: {hosts}});
const CUSTOM_FIELDS = {'f:spec': {'f:hosts': {}}};
const store = (replicas, whenScaled) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata,
  spec: {replicas, volumeClaimTemplates: [{metadata}], persistentVolumeClaimRetentionPolicy: {whenScaled}},
});
const REPLICAS = {'f:spec': {'f:replicas': {}}};
const webhook = (more) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  metadata,
  webhooks: [{name: 'hook', failurePolicy: 'Ignore', timeoutSeconds: 5, clientConfig: {caBundle: 'YQ=='}, ...more}],
});
const WEBHOOK_FIELDS = {
  'f:webhooks': {
    'k:{"name":"hook"}': {'f:failurePolicy': {}, 'f:timeoutSeconds': {}, 'f:clientConfig': {'f:caBundle': {}}},
  },
};

for (const [title, wanted, live, fieldsV1, drifts] of [
  ['an empty text that is filled', secret(''), secret('YQ=='), SECRET_FIELDS, []],
  ['a text that is replaced', secret('Yg=='), secret('YQ=='), SECRET_FIELDS, ['operator', 'kubectl-edit']],
  ['an empty list that is filled', custom([]), custom(['a']), CUSTOM_FIELDS, ['kubectl-edit']],
  ['a field in an item', custom([{a: 1}]), custom([{a: 1, id: 2}]), CUSTOM_FIELDS, ['kubectl-edit']],
  ['a changed item', custom([{a: 1}]), custom([{a: 2}]), CUSTOM_FIELDS, ['operator', 'kubectl-edit']],
  ['a further replica whose claim would go', store(1, 'Delete'), store(2, 'Delete'), REPLICAS, []],
  ['a further replica whose claim would stay', store(1, 'Retain'), store(2, 'Retain'), REPLICAS, ['kubectl-edit']],
  ['a webhook that is closed', webhook(), webhook({failurePolicy: 'Fail'}), WEBHOOK_FIELDS, ['kubectl-edit']],
  ['a new certificate', webhook(), webhook({clientConfig: {caBundle: 'Yg=='}}), WEBHOOK_FIELDS, ['kubectl-edit']],
  ["a webhook's other field", webhook(), webhook({timeoutSeconds: 9}), WEBHOOK_FIELDS, ['operator', 'kubectl-edit']],
])
  test(`in a set, ${title} is drift from: ${drifts.join(', ') || 'nobody'}`, (t) => {
    const isDrift = (manager) => {
      const edited = {...live, metadata: {...metadata, managedFields: [{manager, operation: 'Update', fieldsV1}]}};
      const options = {fieldManager: 'helm', othersFillEmpty: true, computedPaths: []};
      return refreshManifest(wanted, edited, options, {mutated: [], authors: []}).edits.length > 0;
    };
    t.deepEqual(['operator', 'kubectl-edit'].filter(isDrift), drifts);
  });
