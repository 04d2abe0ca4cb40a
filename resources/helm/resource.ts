// kubernetes_helm_release.
import {withErrorContext} from '../../provider/engine/session/failures.ts';
import type {ClusterResource, Session} from '../../provider/engine/session/session.ts';
import {withTimeLimit} from '../../provider/engine/session/time-limit.ts';
import {sinceInstall} from '../../provider/helm/history.ts';
import {describeRelease} from '../../provider/helm/owner.ts';
import {historyOf} from '../../provider/helm/record.ts';
import {withObjectsOf} from '../../provider/helm/takeover.ts';
import {uninstall} from '../../provider/helm/undo.ts';
import {textAt} from '../../provider/schema/state.ts';
import {parseDuration} from '../../provider/support/duration.ts';
import type {Stored} from '../../provider/terraform/provider.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {setList} from '../sets/listing.ts';
import {withoutChanges} from '../sets/objects.ts';
import {rememberRefreshedSet, occasionOfDelete} from '../sets/succession.ts';
import {applyRelease} from './apply.ts';
import {nameOf, optionsOf} from './arguments.ts';
import {secretsOf} from './hiding.ts';
import {findReleases, importRelease, releaseConfig} from './importing.ts';
import {movedState} from './move.ts';
import {planRelease} from './plan.ts';
import {refreshRelease} from './refresh.ts';
import {planReleaseDestroy} from './resuming.ts';
import {releaseBlock} from './schema.ts';
import {hasSeen, isAnothers, progressOf, readRevisions, trackingOf} from './state.ts';
import {validateRelease} from './validation.ts';

/** Runs an operation under the limit that `timeouts` gives it, if any, and explains its failure. */
const running = <T>(operation: string, state: State, session: Session, work: (session: Session) => Promise<T>) =>
  withErrorContext({action: `${operation} ${describeRelease(nameOf(state))}`}, () =>
    withTimeLimit(parseDuration(textAt(state, 'timeouts', operation) ?? '') ?? Infinity, session, work),
  );

export const helmReleaseResource: ClusterResource = {
  schema: {version: 0, block: releaseBlock},
  identity: {
    version: 0,
    attributes: {release_name: 'required', namespace: 'optional'},
    of: (state) => ({release_name: nameOf(state).name, namespace: nameOf(state).namespace}),
  },
  validate: validateRelease,
  upgrade: (_version, json) => withoutChanges(blockFromJson(json, releaseBlock)),
  move: async (type, version, json) => movedState(type, version, json),
  async read({state}, session) {
    const fresh = await running('read', state, session, (limited) => refreshRelease(state, limited));
    if (fresh) rememberRefreshedSet(describeRelease(nameOf(fresh)), fresh, session);
    return fresh && {state: fresh};
  },
  plan: (change, session) => running('plan', change.config, session, (limited) => planRelease(change, limited)),
  planDelete: ({state}, session) => planReleaseDestroy(state, session),
  apply: async (change, session) => ({
    state: await running(change.prior ? 'update' : 'create', change.planned, session, (limited) =>
      applyRelease(change, limited),
    ),
  }),
  delete: (stored, session) => running('delete', stored.state, session, (limited) => deleteRelease(stored, limited)),
  import: importRelease,
  generateConfig: releaseConfig,
  list: {...setList('Finds Helm releases to import.', 'record'), find: findReleases},
  describe: (state) => describeRelease(nameOf(state)),
  storedUid: (state) => progressOf(state).seen?.uid,
  async liveUid(state, session) {
    const history = await historyOf(nameOf(state), session);
    return (history.find(({uid}) => uid === progressOf(state).seen?.uid) ?? history.at(-1))?.uid;
  },
};

async function deleteRelease({state, private: mark}: Stored, session: Session): Promise<void> {
  const [id, {record, definitions, progress}] = [nameOf(state), trackingOf(state)];
  const history = await historyOf(id, session);
  if (await isAnothers(state, history, session)) return;
  const occasion = occasionOfDelete(
    {title: describeRelease(id), state, mark, isUnfinished: progress.creating},
    session,
  );
  if (occasion === 'handed over') return;
  const latest = sinceInstall(history).at(-1);
  // An apply that failed may have written more than it learned of.
  const isKnown = hasSeen(progress, latest) && latest?.status === 'deployed';
  const releases = isKnown && !progress.sensitive.length ? [] : await readRevisions(state, history, session);
  const options = optionsOf(state, secretsOf(state, progress.sensitive, releases));
  const all = isKnown ? record : await withObjectsOf(releases, record, options, session);
  await uninstall(id, history, {record: all, definitions}, occasion, options, session);
}
