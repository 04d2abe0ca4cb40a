// Uninstalls a release, or takes it back to its last deployed revision.
import type {Occasion} from '../engine/bundle/loss-rules.ts';
import {removeMembers} from '../engine/bundle/removal.ts';
import type {Session} from '../engine/common/session.ts';
import {withTimeLimit} from '../engine/common/time-limit.ts';
import {NAMESPACES} from '../objects/built-in.ts';
import {ReleaseApply, type Contents, type ReleaseOptions} from './deploy.ts';
import {lastDeployed, sinceInstall} from './history.ts';
import {hooksFor, runHooks} from './hooks.ts';
import {wantedOf} from './manifest.ts';
import type {ReleaseName} from './owner.ts';
import {provenanceOf} from './public-text.ts';
import {
  deleteRevision,
  historyOf,
  readRevision,
  updateRevision,
  withStatus,
  type Release,
  type Revision,
} from './record.ts';

/** The records go last, so that an uninstall that is cut short can be run again. */
export async function uninstall(
  id: ReleaseName,
  history: readonly Revision[],
  {record, definitions}: Contents,
  occasion: Occasion,
  options: ReleaseOptions,
  session: Session,
): Promise<void> {
  const latest = sinceInstall(history).at(-1);
  const release = latest && options.runsHooks ? await readRevision(id, latest.number, session) : undefined;
  const hookOptions = {
    ...options,
    hiding: {...options.hiding, provenance: release && provenanceOf(release, undefined, undefined)},
  };
  // Once objects are going, these may lack what they need to run again.
  if (release && latest?.status !== 'uninstalling' && hooksFor(release.hooks, 'pre-delete').length) {
    await runHooks(release, 'pre-delete', hookOptions, session);
    await updateRevision(withStatus(release, 'uninstalling', 'Uninstall by Terraform has not finished'), session);
  }
  const losesNamespace = record.members.has(`Namespace/${id.namespace}`);
  const keys = [...record.members.keys()].filter((key) => !definitions.includes(key));
  await withTimeLimit(options.timeLimitMs, session, (inner) => removeMembers(record, keys, occasion, options, inner));
  // A namespace that has gone with the release can hold no hook.
  const hasHome = !losesNamespace || (await session.client.get({api: NAMESPACES, name: id.namespace}, session));
  if (release && hasHome) await runHooks(release, 'post-delete', hookOptions, session);
  await Promise.all(history.slice(0, -1).map((revision) => deleteRevision(id, revision, session)));
  for (const revision of history.slice(-1)) await deleteRevision(id, revision, session);
}

/** A new revision with the content of the last that was deployed. Undefined if none was. */
export async function rollbackOf(
  id: ReleaseName,
  contents: Contents,
  owner: string,
  optionsFor: (earlier: Release) => ReleaseOptions,
  session: Session,
): Promise<ReleaseApply | undefined> {
  const history = await historyOf(id, session);
  const [deployed, latest] = [lastDeployed(history), history.at(-1)];
  if (!deployed || !latest) return undefined;
  const earlier = await readRevision(id, deployed.number, session);
  const release = {...withStatus(earlier, 'failed', `Rollback to ${deployed.number}`), version: latest.number + 1};
  const options = optionsFor(earlier);
  const staysIfUsed = 'a rollback loses no data';
  const wanted = new Map([...wantedOf(release, options)].map(([key, it]) => [key, {...it, staysIfUsed}]));
  return new ReleaseApply({operation: 'rollback', release, history, wanted}, contents, new Map(), owner, {
    ...options,
    pruneData: false,
  });
}
