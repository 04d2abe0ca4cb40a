// All releases have one label, so their refreshes ask for the same lists at about the same time.
import type {KubeObject} from '../../objects/object.ts';
import type {ApiKind} from '../../objects/reference.ts';
import {SharedTask} from '../../support/async.ts';
import type {Session} from '../session/session.ts';

/** Long enough for the refreshes that wait for Terraform's next free slot. */
const KEPT_MS = 3000;

interface Filter {
  namespace?: string;
  labelSelector: string;
  metadataOnly?: boolean;
}

const lists = () => new Map<string, {task: SharedTask<KubeObject[]>; writes: number}>();

/** The list is at most a moment old, and never older than a write of this run. Its objects must not be changed. */
export function sharedList(api: ApiKind, filter: Filter, session: Session): Promise<KubeObject[]> {
  const {client, clusterState} = session;
  const known = clusterState.get(lists);
  const key = [api.apiVersion, api.kind, filter.namespace, filter.labelSelector, filter.metadataOnly].join(' ');
  const earlier = known.get(key);
  if (earlier && earlier.task.state !== 'failed' && earlier.writes === client.writeCount)
    return earlier.task.wait(session.signal);

  const task = new SharedTask(async (signal) => {
    const objects: KubeObject[] = [];
    for await (const object of client.list(api, {...session, ...filter, signal})) objects.push(object);
    return objects;
  });
  known.set(key, {task, writes: client.writeCount});
  setTimeout(() => known.get(key)?.task === task && known.delete(key), KEPT_MS).unref();
  return task.wait(session.signal);
}
