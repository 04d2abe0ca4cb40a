// Whether an object of a set has to be made anew, by the rules that hold for any other.
import {builtInKind} from '../../objects/built-in.ts';
import {withoutGaps} from '../../objects/content.ts';
import type {KubeObject} from '../../objects/object.ts';
import {formatApiPath, type FieldPath} from '../../objects/path.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {withStandIns} from '../../objects/unknowns.ts';
import {arrayOf, dig, objectOf} from '../../support/json.ts';
import {Diagnostics} from '../../terraform/diagnostics.ts';
import {proposeUpdate} from '../apply/replacement.ts';
import {forcedReplacements} from '../replacement/replacement.ts';
import {schemaIfAny} from '../reads/schemas.ts';
import type {Session} from '../session/session.ts';
import {trySuccessor} from '../replacement/successor.ts';
import {fateOf, type Leaving} from './loss-rules.ts';
import {withLiveForMasks, type Masking} from './masking.ts';
import {applyOptionsFor, errorContextFor, memberUpdateOf, type MemberEdit} from './members.ts';
import type {BundleOptions} from './options.ts';
import type {Printing} from './printing.ts';
import type {BundleRecord, Member} from './record.ts';
import type {Wanted} from './wanted.ts';

/** The cluster holds a claim back while a pod has it, and workloads are written after claims, so that would never end. */
export function refuseIfMounted(claim: KubeObject, {members}: BundleRecord, {diagnostics}: Session): void {
  if (builtInKind(claim) !== 'PersistentVolumeClaim') return;
  const mounts = (object: KubeObject) =>
    object.metadata.namespace === claim.metadata.namespace &&
    dig(object, 'spec', 'replicas') !== 0 &&
    arrayOf(dig(object, 'spec', 'template', 'spec', 'volumes') ?? dig(object, 'spec', 'volumes')).some(
      (volume) => dig(volume, 'persistentVolumeClaim', 'claimName') === claim.metadata.name,
    );
  const holder = [...members.values()].find(({manifest}) => builtInKind(manifest) && mounts(manifest));
  if (!holder) return;
  diagnostics.error(
    `Cannot replace ${describeRef(refIn(claim))} while it is mounted`,
    `${describeRef(refIn(holder.manifest))} mounts it. Give the new claim another name, which also keeps the old one's data. ` +
      'Or else first apply a change that removes that workload or scales it to zero.',
  );
}

/** A controller fills a token anew. */
export const holdsKeys = (object: KubeObject): boolean =>
  /^(Secret|ConfigMap)$/.test(builtInKind(object)) && object.type !== 'kubernetes.io/service-account-token';

/** What others have written to a Secret or a ConfigMap, and that no plan shows, as a clause. A new object would lack it. */
export function keysOfOthers({manifest}: Member, wanted: KubeObject, live: KubeObject | undefined, masking: Masking) {
  if (!live || !holdsKeys(live)) return undefined;
  const known = [masking.unmask(manifest, live), wanted];
  const keys = ['data', 'binaryData'].flatMap((section) =>
    Object.entries(objectOf(live[section])).flatMap(([key, value]) =>
      known.some((object) => String(dig(object, section, key) ?? '') === value) ? [] : [masking.maskKey(key)],
    ),
  );
  return keys.length ? `others have written its keys ${keys.join(', ')}` : undefined;
}

/** Reports an error unless the rules let the member go. */
export function mayBeReplaced(member: Leaving, cause: string, options: BundleOptions, {diagnostics}: Session): boolean {
  const {verdict, why} = fateOf(member, 'replace', options);
  if (verdict === 'goes') return true;
  const way = verdict === 'stays' ? 'delete it by hand' : 'set prune_data = true';
  diagnostics.error(
    `Cannot replace ${describeRef(refIn(member.object))}`,
    `${cause}, but it is not deleted, since ${why}. Take the change back, or give the new object another name. ` +
      `To lose this one and all that it holds, ${way}.`,
  );
  return false;
}

/** Why the object must be replaced, if it must. The successor has then been tried, and a refusal is among the diagnostics. */
export async function replacementCause(
  {member, wanted, edit}: {member: Member; wanted: Wanted; edit: MemberEdit},
  printing: Printing,
  options: BundleOptions,
  outer: Session,
): Promise<string | undefined> {
  const diagnostics = new Diagnostics(({severity, summary, detail}) =>
    outer.diagnostics.add({
      severity,
      summary,
      detail: `${printing.redact(detail, wanted)}\n\nIt is in ${wanted.place()}.`,
    }),
  );
  const session = {...outer, diagnostics};
  const [before, after] = [edit.before, withLiveForMasks(edit.after, undefined)];
  const update = await memberUpdateOf({...edit, after}, options);
  const locate = (path: FieldPath) => [formatApiPath(path)];

  let cause = member.failed ? 'It failed in the last apply, and has to run again' : undefined;
  if (!cause && edit.changes) {
    const schema = builtInKind(after) || session.offline ? undefined : await schemaIfAny(update.ref.api, session);
    const proposed = proposeUpdate(
      update,
      {object: before, schema},
      applyOptionsFor(after, options, wanted.isRendered),
      member.record,
    );
    const forced = await forcedReplacements({...proposed, locate}, session);
    const paths = [...new Set(forced.map(({path}) => formatApiPath(path)))];
    if (paths.length) cause = `${paths.join(', ')} cannot change in place`;
  }
  if (!cause) return undefined;
  const {value, unknownPaths, complete} = withStandIns(wanted.object, withLiveForMasks(before, undefined));
  const context = {...errorContextFor('create', wanted, printing), locate};
  // A refusal cannot be told to be about an unknown value here, so such an object is tried during the apply.
  const successor = {
    value: wanted.isRendered ? value : withoutGaps(value),
    unknownPaths,
    complete: complete && !unknownPaths.length,
    context,
  };
  await trySuccessor({...successor, isRendered: wanted.isRendered}, update.ref, session);
  return cause;
}
