// Where state keeps the uid of its cluster: in private data, which no plan prints, or else in the resource's own attribute.
import type {ClusterResource} from '../engine/session/session.ts';
import {textAt} from '../schema/state.ts';
import {objectOf, omit, textIn, type Json, type JsonObject} from '../support/json.ts';
import type {Stored} from '../terraform/provider.ts';

const KEY = 'bowline/cluster';
const PARAMETER = /&cluster=([^&]*)/;

type Holder = Pick<ClusterResource, 'clusterUidIn'>;

const asText = (bytes: Uint8Array | undefined) => Buffer.from(bytes ?? []).toString();

/** The private data of hashicorp/kubernetes is JSON too, apart from that of its manifest. */
const entriesOf = (text: string): JsonObject => (text.startsWith('{') ? objectOf(JSON.parse(text) as Json) : {});

/** Undefined where state has not learned it yet. */
export function recordedCluster({clusterUidIn}: Holder, {state, private: bytes}: Stored): string | undefined {
  const inAttribute = clusterUidIn && PARAMETER.exec(textAt(state, clusterUidIn) ?? '')?.[1];
  const encoded = textIn(entriesOf(asText(bytes)), KEY);
  return inAttribute ?? (encoded && String(JSON.parse(Buffer.from(encoded, 'base64').toString())));
}

/** Private data as the resource itself wrote it. */
export function withoutRecord<T extends {private?: Uint8Array}>(holder: T): T {
  const text = asText(holder.private);
  if (!text.includes(KEY)) return holder;
  const rest = omit(entriesOf(text), [KEY]);
  return {...holder, private: Object.keys(rest).length ? Buffer.from(JSON.stringify(rest)) : undefined};
}

export function withRecord<T extends Stored>({clusterUidIn}: Holder, stored: T, uid: string | undefined): T {
  if (uid === undefined) return stored;
  if (clusterUidIn) {
    const text = textAt(stored.state, clusterUidIn);
    if (!text) return stored;
    return {...stored, state: {...stored.state, [clusterUidIn]: `${text.replace(PARAMETER, '')}&cluster=${uid}`}};
  }
  // The providers that users may go back to take only base64 of JSON.
  const entries = {...entriesOf(asText(stored.private)), [KEY]: Buffer.from(JSON.stringify(uid)).toString('base64')};
  return {...stored, private: Buffer.from(JSON.stringify(entries))};
}
