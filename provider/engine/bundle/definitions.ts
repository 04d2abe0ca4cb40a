// Whether a set may write a CRD that takes versions or fields away.
import {fieldsPruned} from '../../objects/definition-changes.ts';
import type {KubeObject} from '../../objects/object.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {containsUnknown} from '../../support/json.ts';
import {describeLost, describeNarrowing, narrowingOf, warnOfLostFields, type Excuse} from '../replacement/narrowing.ts';
import {withErrorContext} from '../session/failures.ts';
import type {Session} from '../session/session.ts';
import {fateOf} from './loss-rules.ts';
import type {BundleOptions} from './options.ts';
import type {BundleRecord} from './record.ts';
import {keepingIgnored} from './user-paths.ts';
import type {Wanted, WantedObjects} from './wanted.ts';

/** `narrows` loses what objects use, as `prune_data` allows. A refusal is among the diagnostics. */
export type DefinitionWrite = 'safe' | 'narrows' | 'stays' | 'refused';

export interface DefinitionBasis {
  record: BundleRecord;
  /** All that the set is to have. */
  all: WantedObjects;
  options: BundleOptions;
}

/** A field that the same apply takes out of one of the set's own objects is no loss. */
function givenUpBy({record, all}: DefinitionBasis): Excuse {
  const byUid = new Map([...record.members].map(([key, member]) => [member.record.uid, {key, member}]));
  return (live) => {
    const {key = '', member} = byUid.get(live.metadata.uid) ?? {};
    const after = all.get(key)?.object;
    if (!member || (!after && member.keptBy)) return undefined;
    return (loss) => {
      const kept = after ? fieldsPruned(after, loss) : [];
      return fieldsPruned(after ? member.manifest : live, loss).filter((field) => !kept.includes(field));
    };
  };
}

export async function judgeDefinition(
  wanted: Wanted,
  live: KubeObject,
  basis: DefinitionBasis,
  session: Session,
): Promise<DefinitionWrite> {
  const {record, options} = basis;
  const [after, title] = [keepingIgnored(wanted.object, live, options), describeRef(refIn(live))];
  // The apply asks again, once it is known.
  if (containsUnknown(after.spec)) return 'safe';
  const narrowing = await withErrorContext({action: `read the objects of ${title}`}, () =>
    narrowingOf(live, after, session, givenUpBy(basis)),
  );
  if (!narrowing) return 'safe';
  const member = record.members.get(wanted.key);
  const isShared = wanted.staysIfUsed && (!member || member.adopted);
  const holds = narrowing.uses[0] ?? (isShared ? 'others may count on it' : undefined);
  const {verdict} = fateOf({object: live, holds, spared: wanted.staysIfUsed}, 'narrow', options);
  if (verdict === 'stays') {
    const detail = narrowing.uses.length
      ? describeNarrowing(narrowing)
      : `It would lose ${describeLost(narrowing.lost)}, and was not made by ${options.owner.title}.`;
    session.diagnostics.warn('A CRD stays as it is', `${title} is not written, since ${wanted.staysIfUsed}. ${detail}`);
    return 'stays';
  }
  if (verdict === 'goes' && !narrowing.isStored) {
    if (holds) warnOfLostFields(live, narrowing, session);
    return holds ? 'narrows' : 'safe';
  }
  const advice = narrowing.isStored
    ? 'The API server keeps a version until no object is stored in it. Migrate the objects first, or leave the CRD as it is ' +
      `with ignore_fields { name = "${live.metadata.name}", paths = ["spec.versions"] }.`
    : 'To write it all the same, and lose that, set prune_data = true.';
  session.diagnostics.error(
    `${title} would be narrowed under its objects`,
    `${describeNarrowing(narrowing)}\n\n${advice}`,
  );
  return 'refused';
}
