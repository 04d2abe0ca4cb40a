// Under `create_before_destroy`, or when a field moves to another resource, a patch gives a field up after its successor
// has written it. The field then stays, and the successor inherits the value to put back.
import type {KeyedPath} from '../../../objects/path.ts';
import {digest} from '../../../support/digest.ts';
import type {Session} from '../../session/session.ts';
import {isWithin, samePlace} from '../../../objects/keyed-path.ts';
import {withSideEffectsOf, type FieldsRecord, type PatchedField} from './record.ts';

/** A patch that has been written in this run. */
export interface Written {
  record: FieldsRecord;
  /** The record that was in state before. */
  stored?: FieldsRecord;
}

const writtenPatches = () => new Map<string | undefined, Written[]>();

export function writtenInto(uid: string | undefined, {clusterState}: Session): Written[] {
  const all = clusterState.get(writtenPatches);
  const written = all.get(uid) ?? [];
  all.set(uid, written);
  return written;
}

export const takenOverBy = (successor: FieldsRecord, released: readonly PatchedField[]): KeyedPath[] =>
  released.map(({at}) => at).filter((at) => successor.fields.some((field) => samePlace(field.at, at)));

/** The successor's record with what its predecessor knew of the fields that passed between them. */
export function inheriting(successor: FieldsRecord, predecessor: FieldsRecord, passed: KeyedPath[]): FieldsRecord {
  const fields = successor.fields.map((field) => {
    const earlier = predecessor.fields.find(({at}) => samePlace(at, field.at));
    const isInherited = earlier?.wrote === digest(field.was) && passed.some((at) => samePlace(at, field.at));
    return isInherited ? {...field, was: earlier.was, index: earlier.index, owners: earlier.owners} : field;
  });
  const made = predecessor.made.filter((holder) => passed.some((at) => isWithin(at, holder)));
  return withSideEffectsOf({...successor, fields}, {...predecessor, made});
}
