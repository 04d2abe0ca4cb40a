import {isObject, type JsonObject} from '../../support/json.ts';
import {refuseNewer} from '../../terraform/versions.ts';
import type {PatchRecord} from '../patch/displaced.ts';

/**
 * What a typed resource remembers beside its state, in Terraform's private state. It holds paths and digests, and
 * no value from the object apart from `displaced`.
 */
export interface PrivateState {
  /** Paths that the configuration set at the last apply, where state alone cannot tell. Absent until then. */
  configured?: string[];
  /** The same for the apply that is being planned. */
  configuring?: string[];
  /** What admission did to our writes: for each path, a digest of the sent and the stored value. */
  admitted?: Record<string, string>;
  /** Paths that changed outside since the last apply, each with a digest of what it held before. */
  edited?: Record<string, string>;
  /** Paths in state that someone else set. The plan leaves them alone unless the configuration takes them over. */
  foreign?: string[];
  /** `lastUpdateOf` the object, as of the last apply. A later one never reached state. */
  updatedAt?: string;
  /** The last update gave up waiting, or was killed. */
  unfinished?: boolean;
  /** A Job with `run_once` has completed, and whether the last refresh still found it. */
  completed?: 'present' | 'gone';
  /** Imported, and not applied since. */
  imported?: boolean;
  /** The uid of another object that the last refresh found under the name. An update takes that one over. */
  foundUid?: string;
  /** A partial resource's own, and the one place that holds values: those that it took over, to put them back. */
  displaced?: PatchRecord;
  /** A partial resource's own: the uid of the object that it last read or wrote. */
  targetUid?: string;
  /** A partial resource's own: its name in the notes that it leaves on the object. */
  holder?: string;
  /** In the plan of a partial resource's create only: the object that `displaced` is about. */
  target?: string;
  /** Keys that were written from write-only arguments. */
  writeOnlyKeys?: Record<string, string[]>;
}

/** Empty fields are left out, since Terraform writes the whole state file again for each object that it applies. */
type EncodedState = PrivateState & {unapplied?: true};

const PRIVATE_STATE_VERSION = 1;
const KEY = /^bowline\/v(\d+)$/;

function parse(bytes: Uint8Array | undefined): JsonObject {
  const parsed: unknown = bytes?.length ? JSON.parse(Buffer.from(bytes).toString()) : {};
  return isObject(parsed) ? parsed : {};
}

/** Undefined for state that another provider wrote. */
export function decodePrivateState(bytes: Uint8Array | undefined): PrivateState | undefined {
  for (const [key, value] of Object.entries(parse(bytes))) {
    const version = Number(KEY.exec(key)?.[1]);
    refuseNewer('private data', version, PRIVATE_STATE_VERSION);
    if (!version) continue;
    const {unapplied, ...privateState} = JSON.parse(Buffer.from(String(value), 'base64').toString()) as EncodedState;
    return unapplied ? privateState : {configured: [], ...privateState};
  }
  return undefined;
}

/** The value is base64 because the incumbent's newer resources refuse any other, and the way back must stay open. */
export function encodePrivateState(privateState: PrivateState): Uint8Array {
  const isEmpty = (value: unknown) => typeof value === 'object' && value !== null && !Object.keys(value).length;
  const written: EncodedState = Object.fromEntries(Object.entries(privateState).filter(([, value]) => !isEmpty(value)));
  if (!privateState.configured) written.unapplied = true;
  return Buffer.from(
    `{"bowline/v${PRIVATE_STATE_VERSION}":"${Buffer.from(JSON.stringify(written)).toString('base64')}"}`,
  );
}
