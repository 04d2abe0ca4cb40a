// Writes a change of a patch: reads the object, revises it, sends that, and then settles its notes and managed fields.
import {hasStatus, isRefusal} from '../../../kube/index.ts';
import type {KubeObject} from '../../../objects/object.ts';
import {describeRef, type ObjectRef} from '../../../objects/reference.ts';
import {sameJson, type Json, type JsonObject} from '../../../support/json.ts';
import {log} from '../../../terraform/log.ts';
import {retryingConflicts} from '../../common/conflicts.ts';
import {hasReason} from '../../common/failures.ts';
import type {Session} from '../../common/session.ts';
import {withObjectLock} from '../object-lock.ts';
import {writeBookkeeping} from './bookkeeping.ts';
import {droppedBy, returnable, returning, withoutRefused} from './dropped.ts';
import type {Edit, Target} from './edits.ts';
import {HeldByOtherPatch, untilReleased} from './held.ts';
import {formatLocation, foundAt, sameLocation, type Location} from './location.ts';
import {currentRecord, noNotes, noteName, noteOf, recordNotes, withoutNotes} from './notes.ts';
import {heldByOtherPatches, settledOwners} from './owners.ts';
import {isIntact, type FieldsRecord} from './record.ts';
import {recordOfAnswer, releasedBy, revise, sharedItems, type FieldsChange, type Revision} from './revise.ts';
import {sendRevision} from './send.ts';
import {inheriting, takenOverBy, writtenInto, type Written} from './successors.ts';

export interface FieldsWrite extends Omit<FieldsChange, 'edits' | 'spared'> {
  ref: ObjectRef;
  schema?: Target['schema'];
  /** The digest of the patch, and its edits for the object as it is. */
  key: string;
  edits(live: KubeObject): Edit[];
  /** Takes over fields that another patch holds. */
  force?: boolean;
  /** Whether a wait follows, during which the record stays noted on the object. */
  isWaitedFor?(stored: KubeObject): boolean;
}

export interface FieldsWritten {
  stored: KubeObject;
  /** Its record may yet inherit from a predecessor. */
  written: Written;
  revision: Revision;
}

/** Undefined if the object does not exist. */
export async function writeFields(
  write: FieldsWrite,
  record: FieldsRecord | undefined,
  session: Session,
): Promise<FieldsWritten | undefined> {
  const attempts: Revision[] = [];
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
  attempts: Revision[],
  session: Session,
): Promise<FieldsWritten | undefined> {
  const {ref, key, schema} = write;
  const found = await session.client.get(ref, session);
  if (!found) return undefined;
  const [live, others] = [withoutNotes(found), writtenInto(found.metadata.uid, session)];
  // An equal patch has this one's manager and annotation from now on.
  const isSucceeded = others.some(({record}) => record.key === stateRecord?.key);
  const known = currentRecord(isSucceeded ? live : found, key, stateRecord);
  const unanswered = attempts.findLast(({record}) => record.uid === live.metadata.uid);
  const earlier = unanswered ? afterLostAnswer(known, unanswered, live) : known;
  const edits = write.edits(live);

  const successors = others
    .map((other) => ({other, passed: takenOverBy(other.record, releasedBy(edits, earlier))}))
    .filter(({passed}) => passed.length);
  const spared = successors.flatMap(({passed}) => passed);
  const planned = stateRecord?.uid === earlier.uid && stateRecord?.key === earlier.key ? write.planned : undefined;
  const revised = (more: Location[]) =>
    revise(live, {edits, planned, restore: write.restore, spared: [...spared, ...more]}, earlier);
  let revision = revised([]);
  // An update that was killed may have left fields under the manager of the patch in state.
  const keys = [key, earlier.key, stateRecord?.key ?? key];
  const held = write.force ? [] : heldByOtherPatches(revision.taken, live, keys);
  if (held.length) throw new HeldByOtherPatch(ref, held, keys, found);

  attempts.push(revision);
  const notesOf = (record: FieldsRecord) => recordNotes({...record, key}, isSucceeded ? undefined : stateRecord?.key);
  // The earlier values go with the write that displaces them, so that no kill comes between the two.
  const sendNoted = (next: Revision) =>
    sendRevision(write, live, next, session, {notes: edits.length ? notesOf(next.record) : undefined});
  const send = async (next: Revision, offered = write.restore ? returnable(next, live) : []): Promise<KubeObject> =>
    sendNoted((revision = returning(next, offered))).catch((error: unknown) => {
      if (!offered.length || !isRefusal(error)) throw error;
      return send(
        next,
        withoutRefused(
          offered,
          error.causes.map(({field}) => field ?? ''),
        ),
      );
    });
  let stored = await send(revision).catch(async (error: unknown) => {
    const shared = hasStatus(error, 422) ? sharedItems(revision, earlier) : [];
    if (!shared.length) return hasReason(error, 'NotFound') ? undefined : Promise.reject(error);
    const answer = await send(revised(shared));
    session.diagnostics.warn(
      `Items stay in ${describeRef(ref)}`,
      `Someone else has written into ${shared.map(formatLocation).join(', ')}, which the patch added and now leaves as it is.`,
    );
    return answer;
  });
  if (!stored) return undefined;
  const sent = stored === live && unanswered ? {...revision, object: unanswered.object} : revision;
  const [answered, target] = [withoutNotes(stored), {api: ref.api, schema, live: stored}];
  const dropped = droppedBy(revision, live, answered, target);
  const record = {...recordOfAnswer(sent, answered, target), dropped, key};
  if (!edits.length && write.restore)
    warnOfLost(
      ref,
      dropped?.filter(({at, was}) => !sameJson(foundAt(answered, at), was)),
      session,
    );
  if (stored === live) stored = found;

  const notes: JsonObject = {
    ...(!isSucceeded && {...noNotes(stateRecord?.key ?? key), ...noNotes(earlier.key)}),
    ...((!isSucceeded || edits.length > 0) && noNotes(key)),
    ...(write.isWaitedFor?.(stored) && notesOf(record)),
  };
  for (const {other, passed} of successors) {
    const inherited = inheriting(other.record, earlier, passed);
    if (sameJson(inherited as unknown as Json, other.record as unknown as Json)) continue;
    other.record = inherited;
    notes[noteName(inherited.key)] = noteOf(inherited) ?? null;
  }
  const owners = (now: KubeObject) =>
    isSucceeded ? undefined : settledOwners(now, {live, keys, record, released: revision.released});
  const answer = stored;
  stored = await writeBookkeeping(write, answer, notes, owners, session).catch((error: unknown) => {
    // The values have been written, and must reach state. A destroy can simply be repeated.
    if (!edits.length) throw error;
    log('warn', `The managed fields of ${describeRef(ref)} stay as they are until the patch is written again.`);
    return answer;
  });
  const written = {record};
  if (edits.length) others.push(written);
  return {stored, written, revision};
}

function warnOfLost(ref: ObjectRef, lost: FieldsRecord['dropped'], {diagnostics}: Session): void {
  if (!lost?.length) return;
  diagnostics.warn(
    `Not all of ${describeRef(ref)} is as it was`,
    `The server removed ${lost.map(({at}) => formatLocation(at)).join(', ')} in answer to the patch, and that could not be put back.`,
  );
}

/** An attempt that seemed to meet a conflict may have been written, and would find its own values as the earlier ones. */
function afterLostAnswer(record: FieldsRecord, attempt: Revision, live: KubeObject): FieldsRecord {
  const landed = attempt.taken.filter((field) => isIntact(field, live));
  if (!landed.length) return record;
  const rest = record.fields.filter(({at}) => !landed.some((field) => sameLocation(field.at, at)));
  return {...record, fields: [...landed, ...rest], made: [...record.made, ...attempt.record.made]};
}
