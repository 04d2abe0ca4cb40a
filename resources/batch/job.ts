import type {V1Job} from '@kubernetes/client-node';
import {sameScalar} from '../../provider/objects/spelling.ts';
import type {ImmutableWhen} from '../../provider/schema/field.ts';
import {
  amend,
  block,
  bool,
  dig,
  Field,
  mapFields,
  namespaced,
  resource,
  within,
  type ApiType,
} from '../../provider/schema/index.ts';
import {namespacedMetadata} from '../shared/metadata.ts';
import {workloadState} from '../shared/pod/template.ts';
import {isJobOrClusterKey, jobSpec} from './job-spec.ts';
import {jobHooks} from './job.hooks.ts';

const UPDATABLE = [
  'parallelism',
  'suspend',
  'activeDeadlineSeconds',
  'backoffLimit',
  'maxFailedIndexes',
  'podReplacementPolicy',
  'ttlSecondsAfterFinished',
];

/** Where its pods will run can change until the first of them has been made. */
const UNLESS_SUSPENDED: ImmutableWhen = {
  when: 'unless the Job is suspended and has never run',
  test: ({object: {live}}) => dig(live, 'spec', 'suspend') !== true || dig(live, 'status', 'startTime') !== undefined,
};
const scheduling = <T extends ApiType>(field: Field<T>) => field.immutable(UNLESS_SUSPENDED);

const spec = amend(
  mapFields(jobSpec, (field, api) => (UPDATABLE.includes(api) ? field : field.immutable())),
  {
    completions: (field) =>
      field.immutable({
        when: 'unless the Job is indexed and `parallelism` gets the same value',
        test: ({after, object}) =>
          dig(object.live, 'spec', 'completionMode') !== 'Indexed' ||
          !sameScalar(after, dig(object.after, 'spec', 'parallelism') ?? 1),
      }),
    manualSelector: (field) =>
      field.immutable({when: 'when it is switched off', test: ({after, live}) => live === true && after !== true}),
    template: within({
      metadata: within({labels: scheduling, annotations: scheduling}),
      spec: within({
        nodeSelector: scheduling,
        affinity: within({nodeAffinity: scheduling}),
        tolerations: scheduling,
        schedulingGates: scheduling,
      }),
    }),
  },
);

const job = resource<V1Job>({
  doc: 'A Job: runs pods until enough of them have succeeded.',
  api: namespaced('batch/v1', 'Job', 'jobs'),
  ...workloadState,
  fields: {
    // The server copies the template's labels to a Job that has none.
    metadata: within({labels: (field) => field.serverDefault().ignoreEntries(isJobOrClusterKey)})(namespacedMetadata()),
    spec: block('The pods, and when the Job is done.', spec).required(),
  },
  extra: {
    waitForCompletion: bool('Waits until the Job is complete, and fails if it fails.').default(true).local(),
    runOnce: bool('Once the Job has completed, its removal plans nothing, and any change to it runs it anew.').local(),
  },
  timeouts: {create: 1, update: 1, delete: 1},
  wait: {on: ['create', 'update'], option: 'wait_for_completion'},
  deletesInForeground: true,
});

export default {...job, ...jobHooks(job.api)};
