import * as z from 'zod/mini';
import {lazy} from '../../support/lazy.ts';
import type {State} from '../../terraform/value.ts';
import {openEntry, parts, privateEntries, refuseNewer, withEntry} from '../../terraform/stored.ts';
import {displacedSchema} from '../patch/displaced.ts';

/**
 * What a typed resource remembers beside its state, in Terraform's private state. It holds paths and digests, and
 * no value from the object apart from `displaced`.
 */
const privateStateSchema = lazy(() => {
  const {flag, text, textMap, texts} = parts();
  return z.object({
    /** Paths that the configuration set at the last apply, where state alone cannot tell. Absent until then. */
    configured: z.optional(texts),
    /** The same for the apply that is being planned. */
    configuring: z.optional(texts),
    /** What admission did to our writes: for each path, a digest of the sent and the stored value. */
    admitted: z.optional(textMap),
    /** Paths that changed outside since the last apply, each with a digest of what it held before. */
    edited: z.optional(textMap),
    /** Paths in state that someone else set. The plan leaves them alone unless the configuration takes them over. */
    foreign: z.optional(texts),
    /** `lastUpdateOf` the object, as of the last apply. A later one never reached state. */
    updatedAt: text,
    /** The last update gave up waiting, or was killed. */
    unfinished: flag,
    /** A Job with `run_once` has completed, and whether the last refresh still found it. */
    completed: z.optional(z.enum(['present', 'gone'])),
    /** Imported, and not applied since. */
    imported: flag,
    /** The uid of another object that the last refresh found under the name. An update takes that one over. */
    foundUid: text,
    /** A partial resource's own, and the one place that holds values: those that it took over, to put them back. */
    displaced: z.optional(z.readonly(z.record(z.string(), displacedSchema()))),
    /** A partial resource's own: the uid of the object that it last read or wrote. */
    targetUid: text,
    /** A partial resource's own: its name in the notes that it leaves on the object. */
    holder: text,
    /** In the plan of a partial resource's create only: the object that `displaced` is about. */
    target: text,
    /** Keys that were written from write-only arguments. */
    writeOnlyKeys: z.optional(z.record(z.string(), texts)),
  });
});

export type PrivateState = z.infer<ReturnType<typeof privateStateSchema>>;

/** Empty fields are left out, since Terraform writes the whole state file again for each object that it applies. */
type EncodedState = PrivateState & {unapplied?: true};

const PRIVATE_STATE_VERSION = 1;
const KEY = /^bowline\/v(\d+)$/;

/** Undefined for state that another provider wrote. */
export function decodePrivateState(bytes: Uint8Array | undefined): PrivateState | undefined {
  for (const [key, value] of Object.entries(privateEntries(bytes))) {
    const version = Number(KEY.exec(key)?.[1]);
    refuseNewer('private data', version, PRIVATE_STATE_VERSION);
    if (!version) continue;
    const {unapplied, ...privateState}: EncodedState = openEntry(value, privateStateSchema());
    return unapplied ? privateState : {configured: [], ...privateState};
  }
  return undefined;
}

export function encodePrivateState(privateState: PrivateState): Uint8Array {
  const isEmpty = (value: unknown) => typeof value === 'object' && value !== null && !Object.keys(value).length;
  const written: EncodedState = Object.fromEntries(Object.entries(privateState).filter(([, value]) => !isEmpty(value)));
  if (!privateState.configured) written.unapplied = true;
  return withEntry({}, `bowline/v${PRIVATE_STATE_VERSION}`, written);
}

export interface TypedState {
  state: State;
  privateState: PrivateState;
}
