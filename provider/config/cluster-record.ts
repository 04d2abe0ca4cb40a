// Where state keeps the uid of its cluster: in private data, which no plan prints, or else in the resource's own attribute.
import type {ClusterResource} from '../engine/session/session.ts';
import {textAt} from '../schema/state.ts';
import type {Stored} from '../terraform/provider.ts';
import {openEntry, parts, privateEntries, storedText, withEntry} from '../terraform/stored.ts';

const KEY = 'bowline/cluster';
const PARAMETER = /&cluster=([^&]*)/;

type Holder = Pick<ClusterResource, 'clusterUidIn'>;

/** Undefined where state has not learned it yet. */
export function recordedCluster({clusterUidIn}: Holder, {state, private: bytes}: Stored): string | undefined {
  const inAttribute = clusterUidIn && PARAMETER.exec(textAt(state, clusterUidIn) ?? '')?.[1];
  const entry = privateEntries(bytes)[KEY];
  return inAttribute ?? (entry ? openEntry(entry, parts().text) : undefined);
}

/** Private data as the resource itself wrote it. */
export function withoutRecord<T extends {private?: Uint8Array}>(holder: T): T {
  const {[KEY]: entry, ...rest} = privateEntries(holder.private);
  if (entry === undefined) return holder;
  return {...holder, private: Object.keys(rest).length ? Buffer.from(storedText(rest)) : undefined};
}

export function withRecord<T extends Stored>({clusterUidIn}: Holder, stored: T, uid: string | undefined): T {
  if (uid === undefined) return stored;
  if (clusterUidIn) {
    const text = textAt(stored.state, clusterUidIn);
    if (!text) return stored;
    return {...stored, state: {...stored.state, [clusterUidIn]: `${text.replace(PARAMETER, '')}&cluster=${uid}`}};
  }
  return {...stored, private: withEntry(privateEntries(stored.private), KEY, uid)};
}
