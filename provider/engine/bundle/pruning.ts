// Which of the objects that leave a set are deleted, and which are left behind.
import {asPrerequisite, prerequisitesOf} from '../../objects/apply-order.ts';
import {builtInKind} from '../../objects/built-in.ts';
import {keepMarkOf} from '../../objects/keep.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {deletesClaims} from '../../objects/storage.ts';
import {decide, type Decision} from '../../support/decision.ts';
import type {JsonObject} from '../../support/json.ts';
import type {Session} from '../common/session.ts';
import {bulleted} from './messages.ts';
import type {BundleOptions} from './options.ts';

/** What is pruned only with `pruneData`. Unlike `holdsData`, it leaves out custom objects and a StatefulSet whose claims stay. */
export const isSparedAsData = (object: JsonObject): boolean =>
  /^(PersistentVolume(Claim)?|Namespace|CustomResourceDefinition)$/.test(builtInKind(object)) || deletesClaims(object);

interface Candidate {
  object: KubeObject;
  keptBy: string | undefined;
  sparesData: boolean;
  /** The namespaces and definitions of the objects that stay. */
  inUse: ReadonlySet<string | undefined>;
}

const pruneDecision: Decision<Candidate, 'delete' | 'leave'> = {
  rules: [
    {name: 'it is marked to be kept', when: ({keptBy}) => keptBy !== undefined, verdict: 'leave'},
    {
      name: 'it may hold data',
      when: ({object, sparesData}) => sparesData && isSparedAsData(object),
      verdict: 'leave',
    },
    {
      name: 'the cluster does not let it be deleted',
      when: ({object}) => /^namespace (default|kube-system|kube-public)$/.test(asPrerequisite(object) ?? ''),
      verdict: 'leave',
    },
    {name: 'objects that stay need it', when: ({object, inUse}) => inUse.has(asPrerequisite(object)), verdict: 'leave'},
  ],
  otherwise: {name: 'it has left the input', verdict: 'delete'},
};

export interface Leaving {
  object: KubeObject;
  keptBy?: string;
}

/** `unwarned` is a destroy that no plan has warned of, and that therefore spares data. */
export type Occasion = 'prune' | 'destroy' | 'unwarned';

/** For a destroy, `staying` is only what others have adopted. */
export function partitionLeaving<T extends Leaving>(
  leaving: readonly T[],
  staying: readonly JsonObject[],
  occasion: Occasion,
  options: BundleOptions,
): {deleted: T[]; left: {item: T; why: string}[]} {
  const inUse = new Set(staying.flatMap(prerequisitesOf));
  if (occasion === 'prune') inUse.add(`namespace ${options.namespace}`);
  const sparesData = occasion === 'unwarned' || (occasion === 'prune' && !options.pruneData);
  const [deleted, left]: [T[], {item: T; why: string}[]] = [[], []];
  // What is left behind needs its namespace and its definition, so those are judged last.
  const isPrerequisite = ({object}: T) => Number(asPrerequisite(object) !== undefined);
  for (const item of leaving.toSorted((a, b) => isPrerequisite(a) - isPrerequisite(b))) {
    const keptBy = item.keptBy ?? keepMarkOf(item.object);
    const {name, verdict} = decide(pruneDecision, {object: item.object, keptBy, sparesData, inUse});
    if (verdict === 'delete') deleted.push(item);
    else {
      left.push({item, why: keptBy ? `${name} by ${keptBy}` : name});
      for (const prerequisite of prerequisitesOf(item.object)) inUse.add(prerequisite);
    }
  }
  return {deleted, left};
}

export function warnOfLeftBehind(left: {item: Leaving; why: string}[], {owner}: BundleOptions, session: Session): void {
  if (!left.length) return;
  session.diagnostics.warn(
    `Objects of ${owner.title} are left behind`,
    `They stay in the cluster, and nothing manages them from now on:\n\n${bulleted(
      left,
      ({item, why}) => `${describeRef(refIn(item.object))}, since ${why}`,
    )}`,
  );
}
