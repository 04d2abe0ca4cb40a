import type {V1MatchResources, V1NamedRuleWithOperations, V1RuleWithOperations} from '@kubernetes/client-node';
import {amend, blocks, list, shape} from '../../provider/schema/index.ts';
import {matchPolicy, namespaceSelector, objectSelector, requestRule} from './webhook.ts';

const namedRule = shape<Omit<V1NamedRuleWithOperations, keyof V1RuleWithOperations>>(
  {resourceNames: list('Limits it to objects of these names.')},
  {extra: amend(requestRule, {scope: (field) => field.with({default: undefined, equalsUnset: '*'})}).fields},
);

export const matchResources = shape<V1MatchResources>({
  resourceRules: blocks('The requests that are checked. Any one rule is enough.', namedRule),
  excludeResourceRules: blocks('Requests among those that are not.', namedRule),
  matchPolicy: matchPolicy.equalsUnset('Equivalent'),
  namespaceSelector,
  objectSelector,
});
