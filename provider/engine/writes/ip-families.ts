// A create derives a headless Service's IP families from its selector, and its policy from both. An update keeps what the
// object has, and then refuses what does not fit the edit. Such a Service has no address to lose. A dry-run create is no
// guide, since an update refuses to drop a family that a create would never have added.
import {hasStatus, says, type StatusCause, type Wording} from '../../kube/index.ts';
import {Ownership} from '../../objects/ownership.ts';
import {follow, refusedPath, type FieldPath} from '../../objects/path.ts';
import {arrayOf, dig, isEmptyObject, objectOf, omit, type JsonObject} from '../../support/json.ts';

interface Update {
  wanted: JsonObject;
  live: JsonObject;
  mayOverride(manager: string): boolean;
}

/** Sends a refused update again, if its families are the cause. The server names one cause at a time. */
export async function retryWithDerivedFamilies<T extends JsonObject, R>(
  error: unknown,
  sent: T,
  update: Update,
  send: (object: T) => Promise<R>,
  retries = 2,
): Promise<R> {
  const derived = retries && hasStatus(error, 422) ? withDerivedFamilies(sent, error.causes, update) : sent;
  if (derived === sent) throw error;
  return send(derived).catch((next: unknown) => retryWithDerivedFamilies(next, derived, update, send, retries - 1));
}

/** The families and policy that a create would give, as far as nobody has asked for others. */
function withDerivedFamilies<T extends JsonObject>(
  sent: T,
  causes: readonly StatusCause[],
  {wanted, live, mayOverride}: Update,
): T {
  const spec = objectOf(sent.spec);
  if (spec.clusterIP !== 'None') return sent;
  const refusedAs = (wording: Wording) =>
    causes.flatMap(({field = '', message}) =>
      field.startsWith('spec.ipFamil') && says(message, wording) ? [refusedPath(field)] : [],
    );
  const isAskedFor = (path: FieldPath) =>
    follow(wanted, path) !== undefined || !Ownership.of(live).at(path).owners.every(mayOverride);
  const isPolicyFree = !isAskedFor(['spec', 'ipFamilyPolicy']);
  const hasSelector = !isEmptyObject(objectOf(spec.selector));
  const withSpec = (changed: JsonObject) => ({...sent, spec: changed});
  const [families, withoutFamilies] = [arrayOf(spec.ipFamilies), omit(spec, ['ipFamilies'])];

  if (refusedAs('familiesNeedDualStack').length)
    return isPolicyFree && !hasSelector ? withSpec({...spec, ipFamilyPolicy: 'RequireDualStack'}) : sent;

  if (refusedAs('secondFamilyHeld').length) {
    if (hasSelector && isPolicyFree) return withSpec({...spec, ipFamilyPolicy: 'SingleStack'});
    // Only the server knows whether it has a second family to add.
    if (hasSelector && families[0] === dig(live, 'spec', 'ipFamilies', 0)) return withSpec(withoutFamilies);
    return withSpec({...spec, ipFamilies: [...new Set([...families, 'IPv4', 'IPv6'])]});
  }

  const missing = refusedAs('familyNotConfigured');
  if (!missing.length || missing.some(isAskedFor)) return sent;
  const isPolicyRefused = missing.some((path) => path[1] === 'ipFamilyPolicy');
  return withSpec(isPolicyRefused ? {...withoutFamilies, ipFamilyPolicy: 'SingleStack'} : withoutFamilies);
}
