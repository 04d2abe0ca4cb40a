// Learns the objects of revisions that state does not know: Helm's own, or those of a run that was killed.
import {manifestDifferences, pathHash} from '../engine/apply/differences.ts';
import {refreshManifest} from '../engine/apply/drift.ts';
import {differencesBetween, labelOf} from '../engine/bundle/changes/differences.ts';
import {Masking} from '../engine/bundle/masking.ts';
import {applyOptionsFor, hasFailed, isPending} from '../engine/bundle/members.ts';
import type {BundleOptions} from '../engine/bundle/options.ts';
import {Printing} from '../engine/bundle/printing.ts';
import {readObjects} from '../engine/bundle/reads.ts';
import type {BundleRecord} from '../engine/bundle/record.ts';
import type {Session} from '../engine/common/session.ts';
import {keepMarkOf} from '../objects/keep.ts';
import {managedFieldsOf} from '../objects/managers.ts';
import type {KubeObject} from '../objects/object.ts';
import {follow} from '../objects/path.ts';
import {expiresByItself} from '../objects/readiness.ts';
import {isZeroValue} from '../objects/spelling.ts';
import {groupsOf} from '../support/group.ts';
import {canonicalJson} from '../support/json.ts';
import {wantedOf} from './manifest.ts';
import {isHelmManager} from './owner.ts';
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
  const writer = `revision ${releases.at(-1)?.version}`;
  for (const group of spellings) {
    const [live, key = ''] = [found.get(group)?.live, group[0]?.key];
    if (!live) {
      const job = group[0]?.object;
      if (isFinished && job && expiresByItself(job))
        members.set(key, {manifest: masking.mask(job), record: {mutated: [], authors: []}, expired: true});
      continue;
    }
    // Helm before 3.2 left no marks, so an object that it wrote counts without them.
    const authors = managedFieldsOf(live).flatMap(({manager = ''}) => (isHelmManager(manager) ? [manager] : []));
    const whose = options.owner.whose(live);
    if (whose === 'another' || (whose === 'nobody' && !(isFinished && authors.length))) continue;

    const {object, differences} = nearest(
      group.map(({object}) => object),
      live,
    );
    // What a finished revision's own write left different is the server's doing. An unfinished one may not have written.
    const mutated = differences.filter(({path, live: value, owners}) =>
      value === undefined ? isZeroValue(follow(object, path)) : isFinished && owners.every(isHelmManager),
    );
    const known = {uid: live.metadata.uid, mutated: mutated.map(pathHash), authors: [...new Set(authors)]};
    const earlier = record.members.get(key);
    const {manifest, edits} = refreshManifest(object, live, applyOptionsFor(object, options), known);
    members.set(key, {
      manifest: masking.maskEdit(manifest as KubeObject, object, masking.mask(object)),
      record: known,
      publicTexts: earlier?.publicTexts,
      sensitiveWords: new Printing(masking, []).sensitiveWordsOf({object}),
      edits: {
        ...(earlier && editsBy(writer, masking.unmask(earlier.manifest, object), object)),
        ...Object.fromEntries(
          edits.map(({path, owners}) => [
            labelOf(object, path),
            owners.filter((it) => !isHelmManager(it)).join(' and '),
          ]),
        ),
      },
      keptBy: keepMarkOf(live),
      pending: isPending(live),
      failed: (!isFinished && hasFailed(live)) || undefined,
    });
  }
  return {...record, members};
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
