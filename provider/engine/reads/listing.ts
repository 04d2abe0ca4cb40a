import type {ApiKind, KubeObject, ListOptions} from '../../kube/index.ts';
import {EVENTS} from '../../objects/built-in.ts';
import {isManagedByCluster} from '../../objects/managers.ts';
import type {ObjectMeta} from '../../objects/object.ts';
import {isPartOfSet} from '../../objects/set-marks.ts';
import {bool, string} from '../../schema/combinators.ts';
import type {Field} from '../../schema/field.ts';
import {dnsLabel} from '../../schema/rules.ts';
import {looseShape} from '../../schema/shape.ts';
import {textAt} from '../../schema/state.ts';
import type {JsonObject} from '../../support/json.ts';
import type {State} from '../../terraform/value.ts';
import {explainFailure, withErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';

export const listAll = (api: ApiKind, options: Omit<ListOptions, 'signal'>, session: Session): Promise<KubeObject[]> =>
  withErrorContext({action: `list ${api.plural}`}, async () => {
    const found: KubeObject[] = [];
    for await (const object of session.client.list(api, {...session, ...options})) found.push(object);
    return found;
  });

export const listFilters = (extra: Record<string, Field> = {}) =>
  looseShape({
    ...extra,
    namespace: string('Lists this namespace only. Without it, all of them.', dnsLabel),
    labelSelector: string('Lists the objects whose labels match, such as "app=web,tier!=cache".'),
    fieldSelector: string('Lists the objects whose fields match, such as "metadata.name=web".'),
    includeManaged: bool(
      'Also lists objects that a controller, a Helm release or a bundle owns, or that the cluster makes by itself.',
    ),
  });

/** The objects that a `list` block asks for, a page at a time. */
export async function* findObjects(
  api: ApiKind,
  filters: State,
  isBuiltIn: ((object: JsonObject) => boolean) | undefined,
  session: Session,
): AsyncGenerator<KubeObject> {
  const options = {
    namespace: api.namespaced ? textAt(filters, 'namespace') : undefined,
    labelSelector: textAt(filters, 'label_selector'),
    fieldSelector: textAt(filters, 'field_selector'),
  };
  try {
    for await (const object of session.client.list(api, {...session, ...options})) {
      if (object.metadata.deletionTimestamp) continue;
      const isManaged = isManagedByCluster(object) || isPartOfSet(object) || isBuiltIn?.(object);
      if (filters.include_managed === true || !isManaged) yield object;
    }
  } catch (error) {
    const explained = explainFailure(error, {action: `list ${api.plural}`});
    // A caller that lists many kinds needs to tell a missing permission from other failures.
    throw explained === error ? error : Object.assign(explained as Error, {cause: error});
  }
}

export async function hasEvent(
  {namespace, uid}: Pick<ObjectMeta, 'namespace' | 'uid'>,
  reason: string,
  session: Session,
): Promise<boolean> {
  const fieldSelector = `involvedObject.uid=${uid},reason=${reason}`;
  return !(await session.client.list(EVENTS, {...session, namespace, fieldSelector}).next()).done;
}
