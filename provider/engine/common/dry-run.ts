import {ApiError, isMissingPermission} from '../../kube/index.ts';
import {Diagnostics} from '../../terraform/diagnostics.ts';
import {explainFailure, type Attempt} from './failures.ts';
import type {Session} from './session.ts';

/** Refusals that a valid plan can meet, because what they miss is made or freed earlier in the same apply. */
const PREMATURE =
  /serviceaccount "[^"]*" not found|already allocated|no \w+ with name|RuntimeClass "[^"]*" not found|exceeded quota|status unknown for quota|does not support dry run|is being terminated|attempting to grant RBAC|not declared in schema/;

const refusedByRbac = new Set<string>();

/** Tries a planned write on the server, as the provider's `dry_run` asks. Only a verdict on the object is reported. */
export async function checkOnServer(
  scope: string,
  attempt: Attempt,
  session: Session,
  dryRun: (session: Session) => Promise<unknown>,
): Promise<void> {
  const {settings, offline, cluster = ''} = session;
  if (settings.dryRun === 'off' || offline || refusedByRbac.has(`${cluster} ${scope}`)) return;
  try {
    await dryRun({...session, patience: 'brief'});
  } catch (error) {
    if (isMissingPermission(error)) return void refusedByRbac.add(`${cluster} ${scope}`);
    const isVerdict =
      error instanceof ApiError && [400, 403, 422].includes(error.status) && error.reason !== 'NotFound';
    if (!isVerdict || PREMATURE.test(error.message)) return;
    const found = new Diagnostics();
    found.caught(explainFailure(error, attempt));
    for (const {detail, path} of found.all) {
      const severity = settings.dryRun === 'error' ? 'error' : 'warning';
      session.diagnostics.add({severity, summary: `The cluster would refuse to ${attempt.action}`, detail, path});
    }
  }
}
