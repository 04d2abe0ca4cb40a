import type {V1CronJob, V1CronJobSpec, V1JobTemplateSpec} from '@kubernetes/client-node';
import {block, bool, int, namespaced, oneOf, resource, rules, shape, string} from '../../provider/schema/index.ts';
import {namespacedMetadata, templateMetadata} from '../shared/metadata.ts';
import {jobSpec} from './job-spec.ts';

const schedule = rules.matching(
  /^\s*((CRON_)?TZ=\S+\s+)?(@\w+( \S+)?|([\w*?,/-]+\s+){4}[\w*?,/-]+)\s*$/,
  'five fields such as "0 3 * * *", or a name such as "@hourly"',
);

const jobTemplate = shape<V1JobTemplateSpec>({
  metadata: templateMetadata,
  spec: block('What each Job runs.', jobSpec).required(),
});

const spec = shape<V1CronJobSpec>({
  schedule: string('When to run, in cron notation.', schedule).required(),
  timeZone: string('The zone of that schedule, such as `Europe/Paris`.').named('timezone'),
  jobTemplate: block('The Jobs to make.', jobTemplate).required(),
  concurrencyPolicy: oneOf('What happens when the last run is still going.', 'Allow', 'Forbid', 'Replace').default(
    'Allow',
  ),
  startingDeadlineSeconds: int('Seconds after which a run that could not start is skipped.', rules.nonNegative).default(
    0,
  ),
  suspend: bool('Starts no further runs.').default(false).equalsUnset(false),
  successfulJobsHistoryLimit: int('How many successful Jobs are kept.', rules.nonNegative).default(3),
  failedJobsHistoryLimit: int('How many failed Jobs are kept.', rules.nonNegative).default(1),
});

export default resource<V1CronJob>({
  doc: 'A CronJob: makes Jobs on a schedule.',
  api: namespaced('batch/v1', 'CronJob', 'cronjobs'),
  fields: {metadata: namespacedMetadata(), spec: block('The schedule and the Jobs.', spec).required()},
  timeouts: {delete: 1},
});
