// A field that another patch holds is waited for, and then refused.
import {describeRef, type ObjectRef} from '../../../objects/reference.ts';
import {Problem} from '../../../terraform/diagnostics.ts';
import type {Session} from '../../session/session.ts';
import {Timeout, withTimeLimit} from '../../session/time-limit.ts';
import type {PatchEdit} from './edits.ts';
import {formatKeyedPath} from '../../../objects/keyed-path.ts';
import {heldByOtherPatches} from './owners.ts';

/** How long another patch has to give a field up. Terraform runs the two side by side when a field moves. */
const RELEASE_PATIENCE_MS = 10_000;

const KILLED_CREATE_ADVICE =
  "\n\nIf this resource's first apply never reached state, apply the patch as it was then, and edit it afterwards. " +
  'With force = true, the values from before that apply are lost.';

export class HeldByOtherPatch extends Problem {
  constructor(
    ref: ObjectRef,
    readonly edits: PatchEdit[],
    readonly keys: string[],
  ) {
    super(
      'Two patches set one field',
      `Another kubernetes_patch has set ${edits.map(({at}) => formatKeyedPath(at)).join(', ')} in ${describeRef(ref)}, ` +
        'so nothing was changed. Remove the field from one of the two. If the other is no longer in any state, or is ' +
        "this resource's predecessor under create_before_destroy, set force = true." +
        KILLED_CREATE_ADVICE,
      ['patch', ...(edits[0]?.source ?? [])],
    );
  }
}

export function untilReleased(ref: ObjectRef, held: HeldByOtherPatch, session: Session): Promise<void> {
  return withTimeLimit(RELEASE_PATIENCE_MS, session, async (limited) => {
    for await (const live of session.client.watch(ref, limited))
      if (!live || !heldByOtherPatches(held.edits, live, held.keys).length) return;
  }).catch((error: unknown) => Promise.reject(error instanceof Timeout ? held : error));
}
