// Finds two patches of one run that set the same field.
import {randomUUID} from 'node:crypto';
import {objectKey} from '../../provider/engine/replacement/checks.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {clash, type PatchEdit} from '../../provider/engine/patch/fields/edits.ts';
import {formatKeyedPath} from '../../provider/objects/keyed-path.ts';
import {isClusterWide} from '../../provider/objects/built-in.ts';
import {describeRef, type NamedRef} from '../../provider/objects/reference.ts';

/** By object, and then by the token of the resource. */
const plannedFields = () => new Map<string, Map<string, readonly PatchEdit[]>>();

/** Terraform plans a replacement twice without naming the resource, and hands the first plan's private state to the second. */
export const resourceToken = (earlier: Uint8Array | undefined): Uint8Array =>
  earlier?.length ? earlier : Buffer.from(JSON.stringify({claim: randomUUID()}));

export function refuseClashes(ref: NamedRef, edits: readonly PatchEdit[], token: Uint8Array, session: Session): void {
  const [all, name] = [session.clusterState.get(plannedFields), Buffer.from(token).toString()];
  const key = objectKey(isClusterWide(ref.api) ? {...ref, namespace: undefined} : ref);
  const byResource = all.get(key) ?? new Map<string, readonly PatchEdit[]>();
  all.set(key, byResource.set(name, edits));
  const others = [...byResource].flatMap(([other, theirs]) => (other === name ? [] : theirs));
  for (const {at, source} of edits.filter((edit) => others.some((other) => clash(edit, other))))
    session.diagnostics.error(
      'Two patches set one field',
      `Another kubernetes_patch in this configuration also sets ${formatKeyedPath(at)} in ${describeRef(ref)}. Remove the field from one of the two.`,
      ['patch', ...source],
    );
}
