// What a partial resource keeps in Terraform's private state.
import {randomUUID} from 'node:crypto';
import {objectKey} from '../../provider/engine/replacement/checks.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {eachIn, type PatchRecord} from '../../provider/engine/patch/displaced.ts';
import type {Entries} from '../../provider/engine/patch/entries.ts';
import {decodePrivateState, encodePrivateState, type PrivateState} from '../../provider/engine/typed/private-state.ts';
import type {NamedRef} from '../../provider/objects/reference.ts';
import {digest} from '../../provider/support/digest.ts';

export type Memory = Pick<PrivateState, 'targetUid' | 'unfinished'> & {holder: string; displaced: PatchRecord};

export const newMemory = (): Memory => ({holder: digest(randomUUID()), displaced: {}});

export const encodeMemory = (memory: Memory): Uint8Array => encodePrivateState({configured: [], ...memory});

export function memoryOf(bytes: Uint8Array | undefined, ref: NamedRef, entries: readonly Entries[]): Memory {
  const {holder, displaced = {}, target = objectKey(ref), targetUid, unfinished} = decodePrivateState(bytes) ?? {};
  // State that has no holder yet must come to the same one again, if its next update is never saved.
  const locations = eachIn({metadata: {}}, entries).map(({location}) => location);
  return {
    holder: holder ?? (locations.length ? digest(locations.sort()) : newMemory().holder),
    displaced: target === objectKey(ref) ? displaced : {},
    targetUid,
    unfinished,
  };
}

const refreshedRecords = () => new Map<string, PatchRecord>();

export function rememberTakenOver(ref: NamedRef, record: PatchRecord, {clusterState}: Session): void {
  const all = clusterState.get(refreshedRecords);
  all.set(objectKey(ref), {...all.get(objectKey(ref)), ...record});
}

/**
 * The delete of a tainted resource gets the private state that its successor's create has planned. So that one carries
 * what this run's refresh has seen, for earlier values of which the object has no note.
 */
export function forPredecessor(ref: NamedRef, {clusterState}: Session): Uint8Array | undefined {
  const displaced = clusterState.get(refreshedRecords).get(objectKey(ref)) ?? {};
  return Object.keys(displaced).length ? encodePrivateState({displaced, target: objectKey(ref)}) : undefined;
}
