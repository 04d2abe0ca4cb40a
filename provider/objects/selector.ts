import {arrayOf, objectOf, type Json, type JsonObject} from '../support/json.ts';

/** A label selector as the `labelSelector` of a request. */
export function selectorText({matchLabels, matchExpressions}: JsonObject): string {
  const expression = (term: Json) => {
    const {key, operator, values} = objectOf(term);
    if (operator === 'Exists' || operator === 'DoesNotExist') return `${operator === 'Exists' ? '' : '!'}${key}`;
    return `${key} ${String(operator).toLowerCase()} (${arrayOf(values).join(',')})`;
  };
  const equalities = Object.entries(objectOf(matchLabels)).map(([key, value]) => `${key}=${value}`);
  return [...equalities, ...arrayOf(matchExpressions).map(expression)].join(',');
}
