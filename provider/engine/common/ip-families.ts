import type {StatusCause} from '../../kube/index.ts';
import {Ownership} from '../../objects/ownership.ts';
import {follow, parseApiPath, type FieldPath} from '../../objects/path.ts';
import {objectOf, omit, type JsonObject} from '../../support/json.ts';

/**
 * A headless Service without a selector gets both IP families on any cluster, and an update keeps them. Once it has a
 * selector, a cluster with one family refuses that. This gives up what the server refused, unless someone asked for it.
 */
export function withoutMissingFamily<T extends JsonObject>(
  sent: T,
  causes: readonly StatusCause[],
  {wanted, live, mayOverride}: {wanted: JsonObject; live: JsonObject; mayOverride(manager: string): boolean},
): T {
  const isAskedFor = (path: FieldPath) =>
    follow(wanted, path) !== undefined || !Ownership.of(live).at(path).owners.every(mayOverride);
  const spec = objectOf(sent.spec);
  const refusedAs = (reason: RegExp) =>
    causes.flatMap(({field = '', message}) =>
      field.startsWith('spec.ipFamil') && reason.test(message) ? [parseApiPath(field)] : [],
    );
  const [missing, released] = [refusedAs(/not configured/), refusedAs(/to release the secondary/)];
  if (spec.clusterIP !== 'None' || !spec.selector || [...missing, ...released].some(isAskedFor)) return sent;
  if (released.length) return {...sent, spec: {...spec, ipFamilyPolicy: 'SingleStack'}};
  if (!missing.length) return sent;
  const policy = missing.some((path) => path[1] === 'ipFamilyPolicy') && {ipFamilyPolicy: 'SingleStack'};
  return {...sent, spec: {...omit(spec, ['ipFamilies']), ...policy}};
}
