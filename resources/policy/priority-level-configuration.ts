import type * as k8s from '@kubernetes/client-node';
import {block, clusterWide, int, oneOf, resource, rules, shape} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';

const shares = {
  nominalConcurrencyShares: int("Its share of the server's capacity.", rules.nonNegative).sendsZero().serverDefault(),
  lendablePercent: int('How much of that other levels may borrow.', rules.between(0, 100)).sendsZero().serverDefault(),
};

const queuing = shape<k8s.V1QueuingConfiguration>({
  queues: int('How many queues there are.', rules.positive).serverDefault(),
  handSize: int('Among how many of them a flow picks the shortest.', rules.positive).serverDefault(),
  queueLengthLimit: int('How many requests one queue holds.', rules.positive).serverDefault(),
});

const limitResponse = shape<k8s.V1LimitResponse>({
  type: oneOf('Whether such a request waits or is refused.', 'Queue', 'Reject').required(),
  queuing: block('The queues.', queuing).onlyWhen('type', 'Queue'),
});

const limited = shape<k8s.V1LimitedPriorityLevelConfiguration>({
  ...shares,
  borrowingLimitPercent: int(
    'How much it may borrow, as a percentage of its share; unset for no limit.',
    rules.nonNegative,
  ).sendsZero(),
  limitResponse: block('What happens to a request beyond the limit.', limitResponse).required(),
});

const spec = shape<k8s.V1PriorityLevelConfigurationSpec>({
  type: oneOf('Whether its requests are limited at all.', 'Limited', 'Exempt').required(),
  limited: block('The limits.', limited).onlyWhen('type', 'Limited'),
  exempt: block('What an exempt level lends.', shape<k8s.V1ExemptPriorityLevelConfiguration>(shares))
    .serverDefault()
    .onlyWhen('type', 'Exempt'),
});

export default resource<k8s.V1PriorityLevelConfiguration>({
  doc: "A PriorityLevelConfiguration: a share of the API server's capacity.",
  api: clusterWide('flowcontrol.apiserver.k8s.io/v1', 'PriorityLevelConfiguration', 'prioritylevelconfigurations'),
  fields: {metadata: clusterMetadata(), spec: block('The share, and what happens beyond it.', spec).required()},
});
