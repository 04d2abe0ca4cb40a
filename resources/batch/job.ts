import type {V1Job} from '@kubernetes/client-node';
import {block, bool, mapFields, namespaced, resource, within} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {workloadState} from '../shared/pod/template.ts';
import {jobComplete} from '../../provider/objects/readiness.ts';
import {isJobOrClusterKey, jobSpec} from './job-spec.ts';

const UPDATABLE = [
  'parallelism',
  'suspend',
  'activeDeadlineSeconds',
  'backoffLimit',
  'maxFailedIndexes',
  'podReplacementPolicy',
  'ttlSecondsAfterFinished',
  'manualSelector',
];

const spec = mapFields(jobSpec, (field, api) => (UPDATABLE.includes(api) ? field : field.immutable()));

export default resource<V1Job>({
  doc: 'A Job: runs pods until enough of them have succeeded.',
  api: namespaced('batch/v1', 'Job', 'jobs'),
  ...workloadState,
  fields: {
    // The server copies the template's labels to a Job that has none.
    metadata: within({labels: (field) => field.serverDefault().hiding(isJobOrClusterKey)})(namespacedMetadata()),
    spec: block('The pods, and when the Job is done.', spec).required(),
  },
  extra: {waitForCompletion: bool('Waits until the Job is complete, and fails if it fails.').default(true).local()},
  timeouts: {create: 1, update: 1, delete: 1},
  wait: {on: ['create', 'update'], option: 'wait_for_completion', until: jobComplete, mayVanish: true},
  deletesInForeground: true,
});
