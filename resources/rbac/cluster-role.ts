import type {V1AggregationRule, V1ClusterRole} from '@kubernetes/client-node';
import {block, blocks, clusterWide, isBlank, list, resource, rules, shape} from '../../provider/schema/index.ts';
import {clusterMetadata} from '../shared/metadata.ts';
import {labelSelectorShape} from '../shared/selectors.ts';
import {isBootstrapped, policyRule, RBAC} from './shared.ts';

const aggregation = shape<V1AggregationRule>({
  clusterRoleSelectors: blocks('The roles to gather. Any one selector is enough.', labelSelectorShape).atomic(),
});

export default resource<V1ClusterRole>({
  doc: 'A ClusterRole: permissions that can be granted in one namespace or in all.',
  api: clusterWide(RBAC, 'ClusterRole', 'clusterroles'),
  fields: {
    metadata: clusterMetadata(rules.pathSegment),
    rules: blocks('What it allows. With `aggregation_rule`, a controller fills these in.', policyRule(list))
      .named('rule')
      .foreignAdditions('show')
      .legacyComputed()
      .filledWhen((object) => object.aggregationRule != null),
    aggregationRule: block('Gathers the rules of other ClusterRoles.', aggregation).foreignAdditions('show'),
  },
  // Gathered rules must not outlive the rule that gathered them as permissions that nobody wrote.
  adjustPlan: (planned, {prior, config}) =>
    !isBlank(prior?.aggregation_rule) && isBlank(config.aggregation_rule) && isBlank(config.rule)
      ? {...planned, rule: []}
      : planned,
  builtIn: isBootstrapped,
});
