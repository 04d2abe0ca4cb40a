// Terraform deletes an object before it creates the successor, so a plan finds out first whether that create would work.
import {KindNotServedError, newNonce} from '../../kube/index.ts';
import {builtInKind} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {follow, overlapsAny, refusedPath, withValue, type FieldPath} from '../../objects/path.ts';
import {describeRef, refIn, type NamedRef} from '../../objects/reference.ts';
import {repeatedNodePort} from '../../objects/service-addresses.ts';
import type {WithStandIns} from '../../objects/unknowns.ts';
import {objectOf, type Json, type JsonObject} from '../../support/json.ts';
import type {Path} from '../../terraform/value.ts';
import {doubtfulAllocation} from '../writes/allocations.ts';
import {createStrictly} from '../writes/post.ts';
import {dryRun, refusalsIn} from '../writes/dry-run.ts';
import {hasReason, type ErrorContext} from '../session/failures.ts';
import {resolveRef} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {isUnanswered} from '../session/unanswered.ts';

export interface Successor extends WithStandIns<JsonObject> {
  context: ErrorContext;
  /** It comes from YAML, so no number in it stands for text. */
  isRendered?: boolean;
  /** Throws if the create would fail over what the server makes of the object, given here under another name. */
  checkStored?(stored: KubeObject): void;
}

/** Fails the plan if the server would refuse the successor. `predecessor` is the object that it is to replace. */
export async function trySuccessor(successor: Successor, predecessor: NamedRef, session: Session): Promise<void> {
  const {value: object, unknownPaths, complete, context, checkStored, isRendered} = successor;
  let stored: KubeObject | undefined;
  // A refusal might be owed to the gap where an unknown value belongs.
  if (!complete) return;
  const refuse = (detail: string, path?: Path) =>
    session.diagnostics.error(
      `The cluster would refuse the replacement of ${describeRef(predecessor)}`,
      `${detail}\n\nThis change takes a new object, and the new one is not valid. The old one is untouched.`,
      path,
    );
  // The server words this as it does for the old object's own node port.
  const repeated = unknownPaths.length ? undefined : repeatedNodePort(object);
  if (repeated) return refuse(`It asks for the node port ${repeated} twice.`);
  const result = await dryRun('create', refIn(object), {...session, onWarning: undefined}, async (short) => {
    stored = await createAsDryRun({value: object, isRendered}, predecessor, short);
    if (!checkStored || stored) return;
    const renamed = withValue(object, ['metadata', 'name'], `${refIn(object).name.slice(0, 40)}x${newNonce()}`);
    stored = await createAsDryRun({value: objectOf(renamed), isRendered}, predecessor, short).catch((error: unknown) =>
      isUnanswered(error) ? Promise.reject(error) : undefined,
    );
  });
  // A definition that this apply installs can bring a custom kind, but no built-in one.
  const isMisspelled =
    result.outcome === 'unanswered' && result.error instanceof KindNotServedError && builtInKind(object);
  if (stored) checkStored?.(stored);
  if (result.outcome === 'accepted' || (result.outcome === 'unanswered' && !isMisspelled)) return;
  for (const {detail, path} of refusalsIn(result.error, context))
    if (!overlapsAny(path ?? [], unknownPaths)) refuse(detail, path);
}

/**
 * Undefined if the name is taken. The server looks at the namespace and allocates before it validates, so those
 * refusals are got out of the way.
 */
async function createAsDryRun(
  {value: object, isRendered}: Pick<Successor, 'value' | 'isRendered'>,
  predecessor: NamedRef,
  session: Session,
): Promise<KubeObject | undefined> {
  const again = (path: FieldPath, value: Json | undefined) =>
    createAsDryRun({value: objectOf(withValue(object, path, value)), isRendered}, predecessor, session);
  try {
    return await createStrictly(await resolveRef(refIn(object), session), object, session, {dryRun: true, isRendered});
  } catch (error) {
    // Validation comes before the look for an object of the same name.
    if (hasReason(error, 'AlreadyExists')) return undefined;
    if (hasReason(error, 'NotFound') && predecessor.namespace && refIn(object).namespace !== predecessor.namespace)
      return again(['metadata', 'namespace'], predecessor.namespace);
    const field = (await doubtfulAllocation(error, session))?.field;
    const taken = [field, field?.replace(/s$/, '')]
      .map((text) => refusedPath(text ?? ''))
      .find((path) => path.length && follow(object, path) != null);
    if (!taken) throw error;
    return again(taken, undefined);
  }
}
