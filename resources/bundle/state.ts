// Reads a bundle's state into what the engine takes, and writes it back.
import * as z from 'zod/mini';
import {listMembers, ownerOf, type BundleName, type Inventory} from '../../provider/engine/bundle/inventory.ts';
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {decodeRecord, encodeRecord, type BundleRecord} from '../../provider/engine/bundle/record.ts';
import {withRecovered} from '../../provider/engine/bundle/refresh.ts';
import {showObjects} from '../../provider/engine/bundle/shown.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {DEFAULT_NAMESPACE} from '../../provider/objects/reference.ts';
import {textAt} from '../../provider/schema/state.ts';
import {lazy} from '../../provider/support/lazy.ts';
import {parts} from '../../provider/terraform/stored.ts';
import type {State} from '../../provider/terraform/value.ts';
import {objectOptionsOf} from '../sets/objects.ts';

/** What state keeps of the inventory. */
const progressSchema = lazy(() => {
  const {flag, text} = parts();
  return z.object({
    owner: z.string(),
    attempt: z.string(),
    inventoryUid: text,
    /** No apply has succeeded yet. */
    creating: flag,
    /** Its other names, while a rename is unfinished. */
    aliases: z.optional(z.array(z.object({name: z.string(), namespace: z.string()}))),
    /** For a bundle with `urls`: the digest of its other sources, for as long as its objects are as they were applied. */
    settled: text,
  });
});

export type Progress = z.infer<ReturnType<typeof progressSchema>>;

export interface Tracking {
  record: BundleRecord;
  progress: Progress;
}

export const nameOf = (state: State): BundleName => ({
  name: textAt(state, 'name') ?? '',
  namespace: textAt(state, 'namespace') ?? DEFAULT_NAMESPACE,
});

export function optionsOf(state: State, {aliases}: Partial<Progress> = {}): BundleOptions {
  return {
    ...objectOptionsOf(state),
    owner: ownerOf(nameOf(state), aliases),
    namespace: nameOf(state).namespace,
    isMoving: aliases?.some(({namespace}) => namespace !== nameOf(state).namespace),
    adopt: state.adopt === true,
    pruneData: state.prune_data === true,
  };
}

/** A call asks more than once, and for a large bundle that takes a while. */
const decoded = new WeakMap<State, Tracking>();

export function trackingOf(state: State): Tracking {
  const tracking = decoded.get(state) ?? decodeRecord(textAt(state, 'tracking') ?? '', progressSchema());
  decoded.set(state, tracking);
  return tracking;
}

/** Adds what is in the cluster and not in state: all that a killed apply wrote, or a create whose answer was lost. */
export async function withUnrecorded(
  {record, progress}: {record: BundleRecord; progress?: Progress},
  inventory: Inventory | undefined,
  options: BundleOptions,
  session: Session,
): Promise<BundleRecord> {
  const sawLastApply = inventory?.attempt === progress?.attempt;
  if (!inventory || (sawLastApply && inventory.status === 'finished')) return record;
  const known = new Set(sawLastApply ? [...record.members.values()].map((member) => member.record.uid) : []);
  const found = await listMembers(inventory, options.owner, session);
  return withRecovered(
    record,
    found.filter(({metadata}) => !known.has(metadata.uid)),
    options,
  );
}

export const withTracking = (state: State, {record, progress}: Tracking, isFinished: boolean): State => ({
  ...state,
  objects: showObjects(record, optionsOf(state).hiding),
  tracking: encodeRecord(record, progress),
  status: isFinished ? 'applied' : 'unfinished',
});
