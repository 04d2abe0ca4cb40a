import {isObject, type JsonObject} from '../../support/json.ts';
import {refuseNewer} from '../../terraform/versions.ts';

/**
 * What a typed resource remembers beside its state, in Terraform's private state. It holds paths and digests, and
 * never a value from the object.
 */
export interface Memory {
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
  /** The last apply gave up waiting. */
  unfinished?: boolean;
  /** Imported, and not applied since. */
  imported?: boolean;
  /** Keys that were written from write-only arguments. */
  writeOnlyKeys?: Record<string, string[]>;
}

/** Without what is empty, since Terraform writes the whole state again for each object that it applies. */
type Written = Memory & {unapplied?: true};

const VERSION = 1;
const KEY = /^bowline\/v(\d+)$/;

function parse(bytes: Uint8Array | undefined): JsonObject {
  const parsed: unknown = bytes?.length ? JSON.parse(Buffer.from(bytes).toString()) : {};
  return isObject(parsed) ? parsed : {};
}

/** Undefined for state that another provider wrote. */
export function recall(bytes: Uint8Array | undefined): Memory | undefined {
  for (const [key, value] of Object.entries(parse(bytes))) {
    const version = Number(KEY.exec(key)?.[1]);
    refuseNewer('private data', version, VERSION);
    if (!version) continue;
    const {unapplied, ...memory} = JSON.parse(Buffer.from(String(value), 'base64').toString()) as Written;
    return unapplied ? memory : {configured: [], ...memory};
  }
  return undefined;
}

/** The value is base64 because the incumbent's newer resources refuse any other, and the way back must stay open. */
export function remember(memory: Memory): Uint8Array {
  const isEmpty = (value: unknown) => typeof value === 'object' && value !== null && !Object.keys(value).length;
  const written: Written = Object.fromEntries(Object.entries(memory).filter(([, value]) => !isEmpty(value)));
  if (!memory.configured) written.unapplied = true;
  return Buffer.from(`{"bowline/v${VERSION}":"${Buffer.from(JSON.stringify(written)).toString('base64')}"}`);
}
