// Takes over objects that exist and are no members of the set.
import {isDefinition} from '../../objects/built-in.ts';
import {authorsOf} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {formatApiPath, withValue, type FieldPath} from '../../objects/path.ts';
import {describeRef} from '../../objects/reference.ts';
import {decide} from '../../support/decision.ts';
import {containsUnknown, dig, type JsonObject} from '../../support/json.ts';
import {manifestDifferences} from '../apply/differences.ts';
import {manifestDriftDecision, refreshManifest} from '../apply/drift.ts';
import {isOurManager, type ApplyRecord} from '../apply/options.ts';
import type {Found} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import type {Masking} from './masking.ts';
import {applyOptionsFor} from './members.ts';
import {bulleted} from './messages.ts';
import type {BundleOptions} from './options.ts';
import type {Printing} from './printing.ts';
import type {Member} from './record.ts';
import type {Wanted} from './wanted.ts';

const recordOfAuthors = (live: KubeObject): ApplyRecord => ({
  uid: live.metadata.uid,
  mutated: [],
  authors: authorsOf(live).map(({manager = ''}) => manager),
});

/** The paths, apart from the marks, in which someone else's object is not what is wanted of it. */
function changedByAdoption(live: KubeObject, wanted: KubeObject, options: BundleOptions): string[] {
  const record = recordOfAuthors(live);
  const subject = {wanted, object: live, options: applyOptionsFor(wanted, options), record};
  const isMark = ([top, map = '', key = '']: FieldPath) =>
    top === 'metadata' && dig(options.owner.marks, String(map), String(key));
  return manifestDifferences(wanted, live, isOurManager(subject.options, record))
    .filter((it) => !isMark(it.path) && decide(manifestDriftDecision, {...it, ...subject}).verdict === 'show')
    .map(({path}) => formatApiPath(path));
}

/** Someone else's object as a member. Only what is wanted of it counts as ours, so adoption removes nothing. */
export function adoptedMember(live: KubeObject, wanted: KubeObject, masking: Masking, options: BundleOptions): Member {
  const record = recordOfAuthors(live);
  const {manifest} = refreshManifest(wanted, live, applyOptionsFor(wanted, options), record);
  // The marks are ours to write, whoever holds them now.
  const metadata: JsonObject = {...(manifest as KubeObject).metadata};
  for (const [map, marks] of Object.entries(options.owner.marks))
    for (const key in marks) metadata[map] = withValue(metadata[map], [key], dig(live, 'metadata', map, key));
  return {manifest: masking.mask({...manifest, metadata}), record, adopted: isDefinition(live) || undefined};
}

/** An adopted object is one line in the plan, as a new one is. */
export function warnOfAdoption(
  found: Map<Wanted, Found>,
  printing: Printing,
  options: BundleOptions,
  session: Session,
): void {
  const {owner} = options;
  const adopted = [...found]
    .filter(([, {live}]) => owner.whose(live) !== 'ours')
    .map(([{object}, {ref, live}]) => ({
      ref,
      paths: containsUnknown(object) ? [] : changedByAdoption(live, object, options),
    }))
    .sort((a, b) => b.paths.length - a.paths.length);
  if (!adopted.length) return;
  const line = ({ref, paths: [first, ...more]}: (typeof adopted)[number]) =>
    describeRef(ref) +
    (first ? `, where ${printing.name(first)}${more.length ? ` and ${more.length} more` : ''} will change` : '');
  session.diagnostics.warn(
    `Objects that exist will be adopted by ${owner.title}`,
    `Each gets the values that the input sets, keeps its other fields, and is deleted with the rest:\n\n${bulleted(adopted, line)}`,
  );
}
