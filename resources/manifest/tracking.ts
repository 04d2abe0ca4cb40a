// What the resource remembers beside the manifest. It is an attribute because the incumbent refuses foreign private state.
import type {ApplyRecord} from '../../provider/engine/apply/options.ts';
import type {SavedOwnership} from '../../provider/engine/apply/unsaved.ts';
import {textAt} from '../../provider/schema/state.ts';
import type {State} from '../../provider/terraform/value.ts';
import {refuseNewer} from '../../provider/terraform/stored.ts';

export interface Tracking extends ApplyRecord {
  /** The last update gave up waiting, or was killed. */
  unfinished?: boolean;
  /** Tells what a later update added, if that one never reached state. */
  saved?: SavedOwnership;
  /** The create was answered early, and the object has not been read since. */
  createUnconfirmed?: boolean;
  /** That create's nonce. */
  nonce?: string;
  /** The state is another resource type's, converted, and the object has not been read since. */
  moved?: boolean;
}

/** Whether `object` has yet to be read from the cluster. */
export const isUnread = (tracking: Tracking | undefined): boolean =>
  Boolean(tracking?.createUnconfirmed || tracking?.moved);

const TRACKING_VERSION = 1;

/** Undefined for state that the incumbent wrote. */
export function trackingOf(state: State): Tracking | undefined {
  const text = textAt(state, 'tracking');
  if (!text) return undefined;
  const fields = new URLSearchParams(text);
  refuseNewer('tracking attribute', Number(fields.get('v')), TRACKING_VERSION);
  const [entry, ...beyond] = fields.get('owned')?.split('.') ?? [];
  return {
    uid: fields.get('uid') ?? undefined,
    foundUid: fields.get('found') ?? undefined,
    mutated: fields.get('overruled')?.split('.') ?? [],
    authors: fields.getAll('author'),
    imported: fields.has('imported'),
    unfinished: fields.has('unfinished'),
    saved: entry ? {entry, beyond} : undefined,
    createUnconfirmed: fields.has('unseen'),
    nonce: fields.get('nonce') ?? undefined,
    moved: fields.has('moved'),
  };
}

export function formatTracking(tracking: Tracking): string {
  const {uid, foundUid, mutated, authors, imported, unfinished, saved, createUnconfirmed, nonce} = tracking;
  const fields = new URLSearchParams({v: String(TRACKING_VERSION)});
  if (uid) fields.set('uid', uid);
  if (foundUid) fields.set('found', foundUid);
  if (mutated.length) fields.set('overruled', mutated.join('.'));
  for (const author of authors) fields.append('author', author);
  if (imported) fields.set('imported', '1');
  if (unfinished) fields.set('unfinished', '1');
  if (saved) fields.set('owned', [saved.entry, ...saved.beyond].join('.'));
  if (createUnconfirmed) fields.set('unseen', '1');
  if (nonce) fields.set('nonce', nonce);
  if (tracking.moved) fields.set('moved', '1');
  return fields.toString();
}
