// A manifest's create may be reported as done while it still waits: see resources/manifest/blocked-writes.ts. Terraform
// then starts what depends on it, so those calls wait here.
import type {NamedRef} from '../../objects/reference.ts';
import type {Session} from '../session/session.ts';

/** Both reject if a create that they waited for has failed. */
export interface BackgroundCreates {
  /** Without a name, waits for every object of the kind. */
  beforeUse(ref: NamedRef, signal: AbortSignal): Promise<void>;
  /** Waits for all of them, since any may be the successor of what is about to be deleted. */
  beforeDelete(deleted: DeletedObject, signal: AbortSignal): Promise<void>;
}

export interface DeletedObject extends NamedRef {
  /** Terraform has set it aside under `create_before_destroy`, so it has a successor. */
  deposed: boolean;
}

/** A run's own, in `Session.runState`. It has nothing to wait for until a manifest puts its methods in. */
export const backgroundCreates = (): BackgroundCreates => ({beforeUse: async () => {}, beforeDelete: async () => {}});

export const untilCreated = (ref: NamedRef, {runState, signal}: Session): Promise<void> =>
  runState.get(backgroundCreates).beforeUse(ref, signal);
