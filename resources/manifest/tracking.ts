// What the resource remembers beside the manifest. It is an attribute because the incumbent refuses foreign private state.
import {createHash} from 'node:crypto';
import {textAt} from '../../provider/schema/state.ts';
import type {State} from '../../provider/terraform/value.ts';
import {refuseNewer} from '../../provider/terraform/versions.ts';
import type {Difference} from '../../provider/engine/apply/differences.ts';

export interface Tracking {
  uid?: string;
  /** Marks of the places where the server stored other than it was sent. They derive from paths, never from values. */
  overruled: readonly string[];
  /** The managers whose fields an import took as the manifest. The first write takes their place. */
  authors: readonly string[];
  /** The manifest in state was read from the cluster, and may hold defaults. */
  imported?: boolean;
  /** The last update gave up waiting. */
  unfinished?: boolean;
  /** The create was answered early, and the object has not been read since. */
  unseen?: boolean;
}

const VERSION = 1;
const MARK_LENGTH = 8;

export const markOf = ({path, live}: Difference): string =>
  createHash('sha256')
    .update(JSON.stringify([path, live === undefined]))
    .digest('base64url')
    .slice(0, MARK_LENGTH);

/** Undefined for state that the incumbent wrote. */
export function trackingOf(state: State): Tracking | undefined {
  const text = textAt(state, 'tracking');
  if (!text) return undefined;
  const fields = new URLSearchParams(text);
  refuseNewer('tracking attribute', Number(fields.get('v')), VERSION);
  return {
    uid: fields.get('uid') ?? undefined,
    overruled: fields.get('overruled')?.split('.') ?? [],
    authors: fields.getAll('author'),
    imported: fields.has('imported'),
    unfinished: fields.has('unfinished'),
    unseen: fields.has('unseen'),
  };
}

export function formatTracking({uid, overruled, authors, imported, unfinished, unseen}: Tracking): string {
  const fields = new URLSearchParams({v: String(VERSION)});
  if (uid) fields.set('uid', uid);
  if (overruled.length) fields.set('overruled', overruled.join('.'));
  for (const author of authors) fields.append('author', author);
  if (imported) fields.set('imported', '1');
  if (unfinished) fields.set('unfinished', '1');
  if (unseen) fields.set('unseen', '1');
  return fields.toString();
}
