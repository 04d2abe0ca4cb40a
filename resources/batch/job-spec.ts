import type * as k8s from '@kubernetes/client-node';
import {isJobLabel} from '../../provider/objects/added-metadata.ts';
import {
  block,
  blocks,
  bool,
  int,
  intAsString,
  list,
  oneOf,
  rules,
  scalars,
  shape,
  string,
  UNKNOWN,
  within,
  type Field,
  type Json,
  type State,
} from '../../provider/schema/index.ts';
import {isClusterKey} from '../shared/metadata.ts';
import {podTemplate} from '../shared/pod/template.ts';
import {labelSelector} from '../shared/selectors.ts';

export const isJobOrClusterKey = (key: Json) => isJobLabel(key) || isClusterKey(key);

const withoutJobLabels = (field: Field) => field.ignoreEntries(isJobLabel);

const onExitCodes = shape<k8s.V1PodFailurePolicyOnExitCodesRequirement>({
  containerName: string('The container to look at; unset for all.'),
  operator: oneOf('Whether the code must be among the values.', 'In', 'NotIn'),
  values: list('Exit codes.', scalars.integer).required(),
});

const onCondition = shape<k8s.V1PodFailurePolicyOnPodConditionsPattern>({
  type: string("The condition's type, such as `DisruptionTarget`."),
  status: string('Its status.').default('True'),
});

const failureRule = shape<k8s.V1PodFailurePolicyRule>({
  action: oneOf('What a matching failure does.', 'FailJob', 'FailIndex', 'Ignore', 'Count'),
  onExitCodes: block("Matches by a container's exit code.", onExitCodes),
  onPodConditions: blocks('Matches by conditions of the pod.', onCondition).named('on_pod_condition'),
});

const failurePolicy = shape<k8s.V1PodFailurePolicy>({
  rules: blocks('The first that matches counts.', failureRule).named('rule').required(),
});

const successRule = shape<k8s.V1SuccessPolicyRule>({
  succeededIndexes: string('Indexes that must succeed, such as "0,2-4".'),
  succeededCount: int('How many must succeed.', rules.positive),
});

const successPolicy = shape<k8s.V1SuccessPolicy>({
  rules: blocks('Any one that holds is enough.', successRule).named('rule').required(),
});

const NO_LIMIT = 2 ** 31 - 1;

/** As the server has it: a limit for each index lifts the total. */
function liftTotalLimit(spec: State): State {
  const perIndex = spec.completion_mode === 'Indexed' ? spec.backoff_limit_per_index : null;
  return spec.backoff_limit != null || perIndex == null
    ? spec
    : {...spec, backoff_limit: perIndex === UNKNOWN ? UNKNOWN : NO_LIMIT};
}

export const jobSpec = shape<k8s.V1JobSpec>(
  {
    template: within({
      metadata: within({labels: withoutJobLabels}),
      spec: within({
        restartPolicy: oneOf(
          'Whether a failed container is restarted in its pod.',
          'Never',
          'OnFailure',
          'Always',
        ).default('Never'),
      }),
    })(podTemplate),
    completions: int('How many pods must succeed.', rules.nonNegative)
      .default(1)
      .serverFills(({parallelism}) => (parallelism === undefined ? 1 : undefined)),
    parallelism: int('How many may run at once.', rules.nonNegative).default(1),
    completionMode: oneOf('Whether each pod gets an index.', 'NonIndexed', 'Indexed').serverDefault('NonIndexed'),
    suspend: bool('Keeps pods from running. A suspended Job is not waited for.').bowlineOnly(),
    activeDeadlineSeconds: int('Seconds after which the Job has failed.', rules.positive),
    backoffLimit: int(
      'How many failures are retried. With a limit for each index, there is none by default.',
      rules.nonNegative,
    ).default(6),
    backoffLimitPerIndex: int('The same for each index of an indexed Job.', rules.nonNegative)
      .sendsZero()
      .onlyWhen('completionMode', 'Indexed'),
    maxFailedIndexes: int('How many indexes may fail before the Job does.', rules.nonNegative)
      .sendsZero()
      .onlyWhen('completionMode', 'Indexed'),
    podFailurePolicy: block('Which failures are retried.', failurePolicy),
    successPolicy: block('When an indexed Job has succeeded early.', successPolicy).bowlineOnly(),
    podReplacementPolicy: oneOf('Whether a terminating pod is replaced at once.', 'TerminatingOrFailed', 'Failed')
      .serverDefault()
      .bowlineOnly(),
    ttlSecondsAfterFinished: intAsString(
      'Seconds after its end at which the Job is deleted. The next apply then runs it again.',
    ),
    manualSelector: bool('Uses `selector` as given instead of a generated one.').default(false).equalsUnset(false),
    selector: within({matchLabels: withoutJobLabels})(
      labelSelector('The pods of the Job, with `manual_selector`.'),
    ).serverDefault(),
    managedBy: string('The controller that runs the Job, if not the built-in one.').bowlineOnly(),
  },
  {rewrite: liftTotalLimit},
);
