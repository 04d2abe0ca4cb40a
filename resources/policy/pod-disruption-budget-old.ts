import {amend, blockAt, isBlank, within, type Kind, type Report, type State} from '../../provider/schema/index.ts';
import budget from './pod-disruption-budget.ts';

/** The one place where the beta API meant something else than v1, as which this type is now sent. */
function refuseEmptySelector(spec: State, report: Report): void {
  const selector = blockAt(spec, 'selector');
  if (!selector || !Object.values(selector).every(isBlank)) return;
  report.error(
    'An empty selector has changed its meaning',
    'In the beta API it matched no pod, and in policy/v1 it matches every pod of the namespace. If that is what you ' +
      'want, move to kubernetes_pod_disruption_budget_v1.',
    ['selector'],
  );
}

export default {...budget, shape: amend(budget.shape, {spec: within({}, {check: refuseEmptySelector})})} satisfies Kind;
