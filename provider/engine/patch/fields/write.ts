// Writes a change of a patch: reads the object, revises it, sends that, and then settles its notes and managed fields.
import {randomUUID} from 'node:crypto';
import {hasStatus, isRefusal} from '../../../kube/index.ts';
import type {KubeObject} from '../../../objects/object.ts';
import type {KeyedPath} from '../../../objects/path.ts';
import {describeRef, type ObjectRef} from '../../../objects/reference.ts';
import {sameJson} from '../../../support/json.ts';
import {retryingConflicts} from '../../writes/conflicts.ts';
import {hasReason} from '../../session/failures.ts';
import type {Session} from '../../session/session.ts';
import {warnOfUnsettled, withoutNotes, type Notes} from '../earlier/notes.ts';
import {withObjectLock} from '../object-lock.ts';
import {writeBookkeeping} from './bookkeeping.ts';
import {droppedBy, returnable, returning, withoutRefused} from './dropped.ts';
import type {PatchEdit, PatchTarget} from './edits.ts';
import {HeldByOtherPatch, untilReleased} from './held.ts';
import {formatKeyedPath, foundAt} from '../../../objects/keyed-path.ts';
import {currentRecord, lastingNotes, noNotes, recordNotes} from './notes.ts';
import {heldByOtherPatches, settledOwners} from './owners.ts';
import {isIntact, sameRecord, withFieldsOf, type FieldsRecord, type PatchedField} from './record.ts';
import {recordOfAnswer, releasedBy, revise, sharedItems, type FieldsChange, type Revised} from './revise.ts';
import {sendRevision} from './send.ts';
import {inheriting, takenOverBy, writtenInto, type Written} from './successors.ts';

export interface FieldsWrite extends Omit<FieldsChange, 'edits' | 'spared'> {
  ref: ObjectRef;
  schema?: PatchTarget['schema'];
  /** The digest of the patch, and its edits for the object as it is. */
  key: string;
  edits(live: KubeObject): PatchEdit[];
  /** Takes over fields that another patch holds. */
  force?: boolean;
}

export interface FieldsWritten {
  stored: KubeObject;
  /** Its record may yet inherit from a predecessor. */
  written: Written;
  revision: Revised;
}

/** Undefined if the object does not exist. */
export async function writeFields(
  write: FieldsWrite,
  record: FieldsRecord | undefined,
  session: Session,
): Promise<FieldsWritten | undefined> {
  const attempts: Revised[] = [];
  const run = () =>
    withObjectLock(write.ref, session, () =>
      retryingConflicts(session, () => readThenWrite(write, record, attempts, session)),
    );
  try {
    return await run();
  } catch (error) {
    if (!(error instanceof HeldByOtherPatch)) throw error;
    await untilReleased(write.ref, error, session);
    return run();
  }
}

async function readThenWrite(
  write: FieldsWrite,
  stateRecord: FieldsRecord | undefined,
  attempts: Revised[],
  session: Session,
): Promise<FieldsWritten | undefined> {
  const {ref, key, schema, fieldFacts} = write;
  const found = await session.client.get(ref, session);
  if (!found) return undefined;
  const [live, others] = [withoutNotes(found), writtenInto(found.metadata.uid, session)];
  // Equal patches share a manager and a note. If one has written in this run, both are now that one's, and stay.
  const isSucceeded = others.some(({record}) => record.key === stateRecord?.key);
  const known = currentRecord(isSucceeded ? live : found, key, stateRecord);
  const unanswered = attempts.findLast(({record}) => record.uid === live.metadata.uid);
  // A write whose answer was lost is retried as a conflict. Without its record, the retry would take the values that it
  // wrote for those to put back.
  const earlier = unanswered ? withFieldsOf(known, {...unanswered.record, fields: unanswered.taken}, live) : known;
  const edits = write.edits(live);

  const successors = others
    .map((other) => ({other, passed: takenOverBy(other.record, releasedBy(edits, earlier))}))
    .filter(({passed}) => passed.length);
  const spared = successors.flatMap(({passed}) => passed);
  const planned = stateRecord?.uid === earlier.uid && stateRecord?.key === earlier.key ? write.planned : undefined;
  const revised = (more: KeyedPath[]) =>
    revise(live, {edits, planned, restore: write.restore, fieldFacts, spared: [...spared, ...more]}, earlier);
  let revision = revised([]);
  // An update that was killed may have left fields under the manager of the patch in state.
  const keys = [key, earlier.key, stateRecord?.key ?? key];
  const held = write.force ? [] : heldByOtherPatches(revision.taken, live, keys);
  if (held.length) throw new HeldByOtherPatch(ref, held, keys);

  attempts.push(revision);
  const outdated: Notes = isSucceeded ? {} : Object.assign({}, ...keys.map(noNotes));
  // The earlier values go with the write that displaces them, so that no kill comes between the two.
  const sendNoted = (next: Revised) => {
    const notes = edits.length ? {...outdated, ...recordNotes({...next.record, key}, stateRecord)} : {};
    return sendRevision(write, found, (revision = next), session, {notes});
  };
  const send = (next: Revised) => offering(write.restore ? returnable(next, live) : [], next, sendNoted);
  const stored = await send(revision).catch(async (error: unknown) => {
    const shared = hasStatus(error, 422) ? sharedItems(revision, earlier) : [];
    if (!shared.length) return hasReason(error, 'NotFound') ? undefined : Promise.reject(error);
    const answer = await send(revised(shared));
    session.diagnostics.warn(
      `Items stay in ${describeRef(ref)}`,
      `Someone else has written into ${shared.map(formatKeyedPath).join(', ')}, which the patch added and now leaves as it is.`,
    );
    return answer;
  });
  if (!stored) return undefined;
  const sent = stored === found && unanswered ? {...revision, object: unanswered.object} : revision;
  const [answered, target] = [withoutNotes(stored), {api: ref.api, schema, live: stored}];
  const dropped = droppedBy(revision, live, answered, target);
  const record = {...recordOfAnswer(sent, answered, target), dropped, key, linkKey: randomUUID()};
  if (!edits.length && write.restore) {
    const lost = dropped?.filter(({at, was}) => !sameJson(foundAt(answered, at), was));
    const left = revision.released.filter((field) => !isIntact(field, live));
    warnOfLost(ref, lost, session);
    warnOfHeld(ref, heldByOtherPatches(left, live, keys), session);
  }

  const notes = {...outdated, ...(edits.length > 0 && lastingNotes(record, stateRecord, stored))};
  for (const {other, passed} of successors) {
    const inherited = inheriting(other.record, earlier, passed);
    if (sameRecord(inherited, other.record)) continue;
    other.record = inherited;
    Object.assign(notes, recordNotes(inherited, other.stored));
  }
  const owners = (now: KubeObject) =>
    isSucceeded ? undefined : settledOwners(now, {live, keys, record, released: revision.released});
  const settled = await writeBookkeeping(write, stored, notes, owners, session).catch((error: unknown) => {
    // The values have been written, and must reach state. A destroy can simply be repeated.
    if (!edits.length) throw error;
    warnOfUnsettled(ref, error, session);
    return stored;
  });
  const written = {record, stored: stateRecord};
  if (edits.length) others.push(written);
  return {stored: settled, written, revision};
}

/** Sends a revision with the fields that the server had dropped, less those that it then refuses. */
function offering(
  offered: PatchedField[],
  revision: Revised,
  send: (revision: Revised) => Promise<KubeObject>,
): Promise<KubeObject> {
  return send(returning(revision, offered)).catch((error: unknown) => {
    if (!offered.length || !isRefusal(error)) throw error;
    const refused = error.causes.map(({field}) => field ?? '');
    return offering(withoutRefused(offered, refused), revision, send);
  });
}

function warnOfLost(ref: ObjectRef, lost: FieldsRecord['dropped'], {diagnostics}: Session): void {
  if (!lost?.length) return;
  diagnostics.warn(
    `Not all of ${describeRef(ref)} is as it was`,
    `The server removed ${lost.map(({at}) => formatKeyedPath(at)).join(', ')} in answer to the patch, and that could not be put back.`,
  );
}

/** On an object that takes no note, this is the only trace of an update that never reached state. */
function warnOfHeld(ref: ObjectRef, held: readonly PatchEdit[], {diagnostics}: Session): void {
  if (!held.length) return;
  diagnostics.warn(
    `Fields of ${describeRef(ref)} were not put back`,
    `A patch that this state does not know has since set ${held.map(({at}) => formatKeyedPath(at)).join(', ')}.`,
  );
}
