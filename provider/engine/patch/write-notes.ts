// Writes a partial resource's notes. They have a manager of their own, so that no apply of the entries takes them along.
import type {KubeObject} from '../../objects/object.ts';
import {describeRef} from '../../objects/reference.ts';
import type {Found} from '../reads/live.ts';
import {hasReason} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {noteNames, sendingNotes, warnOfUnsettled, type Notes} from './earlier/notes.ts';
import type {notesAfter} from './entry-notes.ts';

const NOTES_MANAGER = 'kubernetes_partial-notes';

/** With a `resourceVersion`, the answer differs from `live` in the notes alone. */
export function writeNotes({ref, live}: Found, notes: Notes, session: Session, resourceVersion?: string) {
  return sendingNotes(live, notes, async (annotations): Promise<KubeObject> => {
    if (!annotations) return live;
    const metadata = {uid: live.metadata.uid, resourceVersion, annotations};
    return session.client.mergePatch(ref, {metadata}, {...session, fieldManager: NOTES_MANAGER});
  });
}

/** The entries have been written by now and must reach state, so a failure is only warned of. */
export async function settleNotes(found: Found, {notes, passed}: ReturnType<typeof notesAfter>, session: Session) {
  const stored = await writeNotes(found, notes, session).catch((error: unknown) => {
    if (!hasReason(error, 'NotFound')) warnOfUnsettled(found.ref, error, session);
  });
  const lost = passed.filter(({name}) => !stored || !noteNames(stored).includes(name)).map(({location}) => location);
  if (!lost.length) return;
  session.diagnostics.warn(
    `An earlier value of ${describeRef(found.ref)} will not be put back`,
    `${lost.join(', ')} has passed to another resource, and the value that it had taken over could not go with it. ` +
      'That takes an annotation, which was too long or could not be written.',
  );
}
