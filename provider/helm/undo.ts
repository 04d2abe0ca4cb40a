// Uninstalls a release, or takes it back to its last deployed revision.
import type {Occasion} from '../engine/bundle/loss-rules.ts';
import {removeMembers} from '../engine/bundle/removal.ts';
import type {Session} from '../engine/session/session.ts';
import {withTimeLimit} from '../engine/session/time-limit.ts';
import {NAMESPACES} from '../objects/built-in.ts';
import {HELM_KEEP_MARK, keepMarkOf} from '../objects/keep.ts';
import {ReleaseApply} from './deploy.ts';
import {lastDeployed, sinceInstall} from './history.ts';
import {hooksFor, runHooks} from './hooks.ts';
import {wantedOf} from './manifest.ts';
import type {ReleaseName} from './owner.ts';
import {provenanceOf} from './public-text.ts';
import {deleteRevision, historyOf, readRevision, withStatus, type Release, type Revision} from './record.ts';
import type {Contents, ReleaseOptions} from './release.ts';
import {setStatus} from './revisions.ts';

/** Helm goes by the marks in the record, whatever has become of them in the cluster. */
function keptByRecord(release: Release | undefined, options: ReleaseOptions): Map<string, string> {
  const objects = release?.manifest?.includes(HELM_KEEP_MARK) ? [...wantedOf(release, options).values()] : [];
  const kept = objects.filter(({object}) => keepMarkOf(object) === HELM_KEEP_MARK);
  return new Map(kept.map(({key}) => [key, 'the chart marks it to be kept']));
}

/** The records go last, so that an uninstall that is cut short can be run again. */
export async function uninstall(
  id: ReleaseName,
  history: readonly Revision[],
  {record, definitions}: Contents,
  occasion: Occasion,
  given: ReleaseOptions,
  session: Session,
): Promise<void> {
  const latest = sinceInstall(history).at(-1);
  const release = latest && (await readRevision(id, latest.number, session));
  const options = {
    ...given,
    hiding: {...given.hiding, provenance: release && provenanceOf(release, undefined, undefined)},
  };
  const hooked = options.runsHooks ? release : undefined;
  // Once objects are going, these may lack what they need to run again.
  if (hooked && latest && latest.status !== 'uninstalling' && hooksFor(hooked.hooks, 'pre-delete').length) {
    await runHooks(hooked, 'pre-delete', options, session);
    await setStatus(id, latest, 'uninstalling', session, 'Uninstall by Terraform has not finished');
  }
  const losesNamespace = record.members.has(`Namespace/${id.namespace}`);
  const keys = [...record.members.keys()].filter((key) => !definitions.includes(key));
  const rules = {...options, spared: keptByRecord(release, options), awaitsDeletion: options.wait};
  await withTimeLimit(options.timeLimitMs, session, (inner) => removeMembers(record, keys, occasion, rules, inner));
  // A namespace that has gone with the release can hold no hook.
  const hasHome = !losesNamespace || (await session.client.get({api: NAMESPACES, name: id.namespace}, session));
  try {
    if (hooked && hasHome) await runHooks(hooked, 'post-delete', options, session);
  } finally {
    // As under Helm, a hook that cannot succeed fails one uninstall, and not every later one.
    await Promise.all(history.slice(0, -1).map((revision) => deleteRevision(id, revision, session)));
    for (const revision of history.slice(-1)) await deleteRevision(id, revision, session);
  }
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
    // As under Helm, the failed revision stays, to say what went wrong.
    maxHistory: 0,
  });
}
