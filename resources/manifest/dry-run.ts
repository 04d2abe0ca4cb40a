import {fetchSame, servedKind} from '../../provider/engine/common/live.ts';
import {refTo} from '../../provider/objects/reference.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {checkOnServer} from '../../provider/engine/common/dry-run.ts';
import {sameJson} from '../../provider/support/json.ts';
import {hasUnknown, type State} from '../../provider/terraform/value.ts';
import {attemptOf, keepingExcused} from './apply.ts';
import {managerOf} from './arguments.ts';
import {derivedFields} from '../../provider/engine/apply/handover.ts';
import {storedTarget, targetOf} from './locate.ts';
import {trackingOf} from './tracking.ts';
import {manifestOf, wantedBy} from '../../provider/objects/content.ts';
import {create, serverSideApply} from '../../provider/engine/apply/requests.ts';

/** Tries a planned write on the server, if the provider's `dry_run` asks for that. Sensitive values are never sent. */
export async function tryOnServer(prior: State | null, config: State, session: Session): Promise<void> {
  if (session.settings.dryRun === 'off' || hasUnknown(config)) return;
  const after = wantedBy(manifestOf(config));
  const attempt = attemptOf(prior, config, after);
  if (attempt.secrets?.length) return;
  const target = targetOf(after);
  const scope = `${target.namespace} ${target.apiVersion} ${target.kind} ${prior ? 'update' : 'create'}`;
  await checkOnServer(scope, attempt, session, async (brief) => {
    if (!prior) return create(after, brief, true);
    const before = wantedBy(manifestOf(prior));
    const tracking = trackingOf(prior) ?? {overruled: [], authors: []};
    if (sameJson(before, after)) return;
    const {name, namespace} = storedTarget(prior);
    const ref = refTo(await servedKind(target, brief), name, namespace);
    const live = await fetchSame(ref, tracking.uid, brief);
    // These go only after a change of ownership, which a plan must not make.
    if (derivedFields({before, after}, live).length) return;
    const options = {uid: live.metadata.uid, fieldManager: managerOf(config), force: true, dryRun: true};
    return serverSideApply(ref, keepingExcused(before, after, live, config, tracking), options, brief);
  });
}
