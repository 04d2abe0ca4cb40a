// Whether an edit is made in place or replaces the object. The declarations name candidates, and the server judges them.
import type {ImmutableChange} from '../../objects/immutability.ts';
import type {KubeObject} from '../../objects/object.ts';
import {formatApiPath, overlap, refusedPath, type FieldPath} from '../../objects/path.ts';
import {describeRef, type NamedRef} from '../../objects/reference.ts';
import {mayHoldData} from '../../objects/storage.ts';
import {log} from '../../terraform/log.ts';
import {formatPath, type Path} from '../../terraform/value.ts';
import {dryRun} from '../writes/dry-run.ts';
import {isPolicyDenial} from '../session/failures.ts';
import {fetchSame, resolveRef} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {isUnanswered, warnUnanswered} from '../session/unanswered.ts';

export interface ProposedUpdate {
  ref: NamedRef;
  uid: string | undefined;
  /** What the declarations say. Gets the live object once it has been read; until then, state stands in for it. */
  candidates(live?: KubeObject): ImmutableChange[];
  /** Sends the update as a dry run. */
  tryUpdate(live: KubeObject, session: Session): Promise<unknown>;
  /** The attribute behind a field. */
  locate(path: FieldPath): Path;
}

/** The changes that force a replacement. Without a candidate, nothing is asked of the cluster. */
export async function forcedReplacements(update: ProposedUpdate, session: Session): Promise<ImmutableChange[]> {
  const declared = update.candidates();
  if (!declared.length) return [];
  const mayBeAsked =
    !session.offline && declared.some(({unknown}) => !unknown) && !declared.some(({reason}) => reason === 'identity');
  const live = mayBeAsked ? await readIfPossible(update, session) : undefined;
  const candidates = live ? update.candidates(live) : declared;

  const postponed = candidates.filter(
    ({unknown, reason}) => unknown && reason !== 'identity' && (reason === 'unsure' || mayHoldData(update.ref.api)),
  );
  const prohibited = candidates.filter(({unknown, reason}) => !unknown && typeof reason === 'object');
  const open = candidates.filter((change) => !postponed.includes(change) && !prohibited.includes(change));
  const forced =
    live && open.length && !prohibited.length ? await judgedByServer(update, live, open, session) : withoutServer(open);
  if (forced.length) return forced;

  for (const {reason, path} of prohibited)
    if (typeof reason === 'object') session.diagnostics.error(reason.summary, reason.detail, update.locate(path));
  if (mayHoldData(update.ref.api)) for (const {path} of postponed) warnOfUnknown(update, path, session);
  return [];
}

/** Where only the server could tell, the guess is the one that deletes nothing. */
const withoutServer = (changes: ImmutableChange[]) => changes.filter(({reason}) => reason !== 'unsure');

async function readIfPossible({ref, uid}: ProposedUpdate, session: Session): Promise<KubeObject | undefined> {
  const short = {...session, retry: 'short' as const};
  return resolveRef(ref, short)
    .then((resolved) => fetchSame(resolved, uid, short))
    .catch((error: unknown) => {
      session.signal.throwIfAborted();
      if (isUnanswered(error))
        warnUnanswered(`Whether ${describeRef(ref)} must be replaced is judged from state alone.`, error, session);
      return undefined;
    });
}

async function judgedByServer(update: ProposedUpdate, live: KubeObject, changes: ImmutableChange[], session: Session) {
  if (changes.some(({unknown, reason}) => unknown || reason === 'ineffective')) return withoutServer(changes);
  const result = await dryRun('update', update.ref, {...session, onWarning: undefined}, (short) =>
    update.tryUpdate(live, short),
  );
  log(
    'debug',
    `${describeRef(update.ref)}: an update in place of ${changes.map(({path}) => formatApiPath(path)).join(', ')} is ${result.outcome}`,
  );
  if (result.outcome === 'accepted') return [];
  if (result.outcome === 'unanswered') return withoutServer(changes);
  // The server validates before it asks policies, so an update that a policy denies is one that the API would take.
  if (isPolicyDenial(result.error)) return [];
  const {status, causes} = result.error;
  // A rule at the root of a custom object names no field.
  const blamed = status === 422 ? causes.map(({field = ''}) => refusedPath(field.replace('<nil>', ''))) : [];
  // A write-only argument's revision stands for the field that it writes.
  const isBlamed = ({path}: ImmutableChange) =>
    blamed.some((field) => overlap(field.slice(0, 2), path) || (field[0] === 'data' && path.length === 1));
  return changes.filter((change) => change.reason !== 'unsure' || isBlamed(change));
}

function warnOfUnknown({ref, locate}: ProposedUpdate, path: FieldPath, {diagnostics}: Session): void {
  diagnostics.warn(
    `A value that ${describeRef(ref)} cannot change is not known yet`,
    `${formatPath(locate(path))} is known only after apply. The object may hold data, so it is planned in place. If the ` +
      'value turns out to differ, Terraform stops with an inconsistent plan, nothing is deleted, and the next plan shows what that takes.',
    locate(path),
  );
}
