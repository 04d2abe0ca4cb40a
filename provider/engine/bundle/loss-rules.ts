// The one list of rules for every way in which a member can go. The plan asks it, and the apply again before it acts.
import {asPrerequisite, prerequisitesOf} from '../../objects/apply-order.ts';
import {builtInKind} from '../../objects/built-in.ts';
import {keepMarkOf, PRUNE_ONLY_MARK} from '../../objects/keep.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {holdsData} from '../../objects/storage.ts';
import {decide, type Decision} from '../../support/decision.ts';
import type {JsonObject} from '../../support/json.ts';
import type {Session} from '../session/session.ts';
import {bulleted} from './messages.ts';
import type {BundleOptions} from './options.ts';

/**
 * - `prune`: it has left the input, or a rollback takes it out.
 * - `replace`: the server refuses its change in place.
 * - `narrow`: it is a CRD that loses versions or fields.
 * - `unwarned`: a destroy whose plan could not warn, as in Terraform's replacement of the whole set.
 */
export type Occasion = 'prune' | 'replace' | 'narrow' | 'destroy' | 'unwarned';

export interface Leaving {
  object: KubeObject;
  /** The mark that the live object had when it was last read. */
  keptBy?: string;
  /** Why the caller keeps it. */
  spared?: string;
  /** For a Namespace or a CRD, what others would lose with it, as a clause. */
  holds?: string;
}

interface Candidate extends Leaving {
  occasion: Occasion;
  pruneData: boolean;
  isMoving?: boolean;
  /** The namespaces and definitions of the objects that stay. */
  inUse: ReadonlySet<string | undefined>;
}

export type Verdict = 'goes' | 'stays' | 'needs prune_data';

const MARKED = 'it is marked to be kept';
const SPARED = 'the set keeps it';
const HOLDS = "it holds others' objects";

const lossDecision: Decision<Candidate, Verdict> = {
  rules: [
    {
      name: SPARED,
      when: ({spared, occasion, holds}) => !!spared && (occasion !== 'narrow' || !!holds),
      verdict: 'stays',
    },
    {name: MARKED, when: ({keptBy, occasion}) => !!keptBy && occasion !== 'narrow', verdict: 'stays'},
    {
      name: 'the cluster does not let it be deleted',
      when: ({object}) => /^namespace (default|kube-system|kube-public)$/.test(asPrerequisite(object) ?? ''),
      verdict: 'stays',
    },
    {
      name: 'it may hold data',
      when: ({object, occasion}) => occasion === 'unwarned' && (holdsData(object) || !builtInKind(object)),
      verdict: 'stays',
    },
    {
      name: 'it may hold data',
      when: ({object, occasion, pruneData}) => !pruneData && /prune|replace/.test(occasion) && holdsData(object),
      verdict: 'needs prune_data',
    },
    {
      name: 'it may stand for something that holds data',
      when: ({object, occasion, pruneData, isMoving}) =>
        !pruneData && (occasion === 'replace' || (occasion === 'prune' && isMoving)) && !builtInKind(object),
      verdict: 'needs prune_data',
    },
    {name: 'objects that stay need it', when: ({object, inUse}) => inUse.has(asPrerequisite(object)), verdict: 'stays'},
    {name: HOLDS, when: ({holds, pruneData}) => !!holds && !pruneData, verdict: 'needs prune_data'},
  ],
  otherwise: {name: 'nothing keeps it', verdict: 'goes'},
};

/** What becomes of one member, and why. */
export function fateOf(
  member: Leaving,
  occasion: Occasion,
  {pruneData, isRelease, isMoving}: Pick<BundleOptions, 'pruneData' | 'isRelease' | 'isMoving'>,
  inUse: Candidate['inUse'] = new Set(),
): {verdict: Verdict; why: string} {
  const mark = member.keptBy ?? keepMarkOf(member.object);
  const keptBy = isRelease && occasion === 'destroy' && mark === PRUNE_ONLY_MARK ? undefined : mark;
  const {name, verdict} = decide(lossDecision, {...member, keptBy, occasion, pruneData, isMoving, inUse});
  const particulars: Record<string, string | undefined> = {
    [SPARED]: member.spared,
    [MARKED]: `${MARKED} by ${keptBy}`,
    [HOLDS]: member.holds,
  };
  return {verdict, why: particulars[name] ?? name};
}

export interface Staying<T = Leaving> {
  item: T;
  verdict: Verdict;
  why: string;
}

/** For a destroy, `staying` is only what others have adopted. */
export function partitionLeaving<T extends Leaving>(
  leaving: readonly T[],
  staying: readonly JsonObject[],
  occasion: Occasion,
  options: BundleOptions,
): {deleted: T[]; left: Staying<T>[]} {
  const inUse = new Set(staying.flatMap(prerequisitesOf));
  if (occasion === 'prune') inUse.add(`namespace ${options.namespace}`);
  const [deleted, left]: [T[], Staying<T>[]] = [[], []];
  // What is left behind needs its namespace and its definition, so those are judged last.
  const isPrerequisite = ({object}: T) => Number(asPrerequisite(object) !== undefined);
  for (const item of leaving.toSorted((a, b) => isPrerequisite(a) - isPrerequisite(b))) {
    const fate = fateOf(item, occasion, options, inUse);
    if (fate.verdict === 'goes') deleted.push(item);
    else {
      left.push({item, ...fate});
      for (const prerequisite of prerequisitesOf(item.object)) inUse.add(prerequisite);
    }
  }
  return {deleted, left};
}

export function warnOfLeftBehind(left: Staying[], occasion: Occasion, {owner}: BundleOptions, session: Session): void {
  if (!left.length) return;
  const effect =
    occasion === 'unwarned'
      ? 'They stay in the cluster. A successor takes back those that it still has:'
      : 'They stay in the cluster, and nothing manages them from now on:';
  const lines = bulleted(left, ({item, why}) => `${describeRef(refIn(item.object))}, since ${why}`);
  const when = occasion === 'destroy' ? 'apply prune_data = true first' : 'set prune_data = true';
  const mayGo = left.some(({verdict}) => verdict === 'needs prune_data');
  const advice = mayGo ? `\n\nTo delete what holds data or others' objects, ${when}.` : '';
  session.diagnostics.warn(`Objects of ${owner.title} are left behind`, `${effect}\n\n${lines}${advice}`);
}
