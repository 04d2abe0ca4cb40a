// Learns the objects of revisions that state does not know: Helm's own, or those of a run that was killed.
import {manifestDifferences, pathHash} from '../engine/apply/differences.ts';
import {refreshManifest} from '../engine/apply/drift.ts';
import {differencesBetween, labelOf} from '../engine/bundle/changes/differences.ts';
import {Masking} from '../engine/bundle/masking.ts';
import {applyOptionsFor, hasFailed, isPending} from '../engine/bundle/members.ts';
import type {BundleOptions} from '../engine/bundle/options.ts';
import {Printing} from '../engine/bundle/printing.ts';
import {readObjects} from '../engine/bundle/reads.ts';
import type {BundleRecord, Member} from '../engine/bundle/record.ts';
import type {Session} from '../engine/session/session.ts';
import {keepMarkOf} from '../objects/keep.ts';
import {managedFieldsOf} from '../objects/managers.ts';
import type {KubeObject} from '../objects/object.ts';
import {follow} from '../objects/path.ts';
import {expiresByItself} from '../objects/readiness.ts';
import {isZeroValue} from '../objects/spelling.ts';
import {isHelmManager} from '../objects/set-marks.ts';
import {groupsOf} from '../support/group.ts';
import {canonicalJson} from '../support/json.ts';
import {wantedOf} from './manifest.ts';
import type {Release} from './record.ts';

/** `releases` are the revisions in effect. Each object is taken as it is in the one that the cluster is nearest to. */
export async function withObjectsOf(
  releases: readonly Release[],
  record: BundleRecord,
  options: BundleOptions,
  session: Session,
): Promise<BundleRecord> {
  const masking = new Masking(options.hiding, record.key);
  const isFinished = releases.every(({info}) => info.status === 'deployed');
  const all = releases.flatMap((release) => [...wantedOf(release, options).values()]);
  const spellings = groupsOf(all, ({key}) => key);
  const found = await readObjects(spellings, (group) => group.at(-1)?.object ?? {}, options.owner, session);
  const members = new Map(record.members);
  const revisions = {isFinished, writer: `revision ${releases.at(-1)?.version}`, masking, options};
  for (const group of spellings) {
    const [live, objects] = [found.get(group)?.live, group.map(({object}) => object)];
    const key = group[0]?.key ?? '';
    const member = live ? memberOf(objects, live, record.members.get(key), revisions) : expiredOf(objects, revisions);
    if (member) members.set(key, member);
  }
  return {...record, members};
}

interface Revisions {
  isFinished: boolean;
  /** Whom a plan names as the author of what these revisions changed. */
  writer: string;
  masking: Masking;
  options: BundleOptions;
}

/** A finished revision has waited for its Jobs, so one that is gone has expired. */
function expiredOf([job]: KubeObject[], {isFinished, masking}: Revisions): Member | undefined {
  if (!isFinished || !job || !expiresByItself(job)) return undefined;
  return {manifest: masking.mask(job), record: {mutated: [], authors: []}, expired: true};
}

function memberOf(
  objects: KubeObject[],
  live: KubeObject,
  earlier: Member | undefined,
  {isFinished, writer, masking, options}: Revisions,
): Member | undefined {
  // Helm before 3.2 left no marks, so an object that it wrote counts without them.
  const authors = managedFieldsOf(live).flatMap(({manager = ''}) => (isHelmManager(manager) ? [manager] : []));
  const whose = options.owner.whose(live);
  if (whose === 'another' || (whose === 'nobody' && !(isFinished && authors.length))) return undefined;

  const {object, differences} = nearest(objects, live);
  // What a finished revision's own write left different is the server's doing. An unfinished one may not have written.
  const mutated = differences.filter(({path, live: value, owners}) =>
    value === undefined ? isZeroValue(follow(object, path)) : isFinished && owners.every(isHelmManager),
  );
  const known = {uid: live.metadata.uid, mutated: mutated.map(pathHash), authors: [...new Set(authors)]};
  const {manifest, edits} = refreshManifest(object, live, applyOptionsFor(object, options), known);
  return {
    manifest: masking.maskEdit(manifest as KubeObject, object, masking.mask(object)),
    record: known,
    publicTexts: earlier?.publicTexts,
    sensitiveWords: new Printing(masking, []).sensitiveWordsOf({object}),
    edits: {
      // The refresh before this has already taken some of the revision's changes for edits.
      ...Object.fromEntries(
        Object.entries(earlier?.edits ?? {}).map(([label, by]) => [label, !by || isHelmManager(by) ? writer : by]),
      ),
      ...(earlier && editsBy(writer, masking.unmask(earlier.manifest, object), object)),
      ...Object.fromEntries(
        edits.map(({path, owners}) => [labelOf(object, path), owners.filter((it) => !isHelmManager(it)).join(' and ')]),
      ),
    },
    keptBy: keepMarkOf(live),
    pending: isPending(live),
    failed: (!isFinished && hasFailed(live)) || undefined,
  };
}

const editsBy = (writer: string, before: KubeObject, after: KubeObject) =>
  Object.fromEntries(differencesBetween(before, after).map(({label}) => [label.replace(/\[\d+\].*/, ''), writer]));

/** Of two that both fit, the larger names the fields that are still to be removed. */
function nearest(objects: KubeObject[], live: KubeObject) {
  const size = (object: KubeObject) => canonicalJson(object).length;
  return objects
    .map((object) => ({object, differences: manifestDifferences(object, live, isHelmManager)}))
    .reduce((best, next) =>
      (next.differences.length - best.differences.length || size(best.object) - size(next.object)) <= 0 ? next : best,
    );
}
