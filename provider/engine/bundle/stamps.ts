// A large object is read again only when its metadata says that it has changed.
import {hasStatus} from '../../kube/index.ts';
import {isDefinition} from '../../objects/built-in.ts';
import type {KubeObject} from '../../objects/object.ts';
import {refIn, refTo} from '../../objects/reference.ts';
import {digest} from '../../support/digest.ts';
import {stringifyExactly} from '../../support/exact-json.ts';
import {groupsOf} from '../../support/group.ts';
import {omit, type Json} from '../../support/json.ts';
import {refreshManifest} from '../apply/drift.ts';
import type {ApplyRecord} from '../apply/options.ts';
import {withErrorContext} from '../session/failures.ts';
import {inServedVersion} from '../reads/live.ts';
import type {Session} from '../session/session.ts';
import {sharedList} from '../reads/shared-lists.ts';
import {applyOptionsFor} from './members.ts';
import type {BundleOptions} from './options.ts';
import {selectorOf} from './reads.ts';
import type {Member} from './record.ts';

const SMALLEST_STAMPED = 8192;

/** A CRD's generation counts each change of its spec, while its resourceVersion also moves with its status. */
function stampOf(live: KubeObject, {ignoredFields}: BundleOptions): string {
  const metadata = omit(live.metadata, ['managedFields', ...(isDefinition(live) ? ['resourceVersion'] : [])]);
  return digest([metadata, ignoredFields as unknown as Json]);
}

/** Undefined for an object that is small, whose status keeps moving its resourceVersion, or that has someone's edit. */
export function stampFor(wanted: KubeObject, live: KubeObject, record: ApplyRecord, options: BundleOptions) {
  const isLarge =
    isDefinition(live) || (!live.metadata.generation && stringifyExactly(wanted).length >= SMALLEST_STAMPED);
  if (!isLarge || live.metadata.deletionTimestamp) return undefined;
  const {edits} = refreshManifest(wanted, live, applyOptionsFor(wanted, options), record);
  return edits.length ? undefined : stampOf(live, options);
}

export const hasStampOf = ({stamp}: Member, live: KubeObject, options: BundleOptions): boolean =>
  stamp !== undefined && stamp === stampOf(live, options);

/** Those whose objects are as they were when they were stamped. */
export async function unchangedAmong(members: Iterable<Member>, options: BundleOptions, session: Session) {
  const stamped = [...members].flatMap((member) => (member.stamp ? [{member, ...refIn(member.manifest)}] : []));
  const groups = groupsOf(stamped, ({api, namespace}) => `${api.apiVersion} ${api.kind} ${namespace}`);
  const found = groups.map(async (group) => {
    const [first] = group;
    if (!first) return [];
    const listed = await withErrorContext({action: `read the ${first.api.kind} objects`}, () =>
      inServedVersion(first, session, ({api}) => {
        const filter = {namespace: refTo(api, '', first.namespace).namespace, labelSelector: selectorOf(options.owner)};
        // Credentials may be allowed to read by name only.
        return sharedList(api, {...filter, metadataOnly: true}, session).catch((error: unknown) =>
          hasStatus(error, 403, 405) ? [] : Promise.reject(error),
        );
      }),
    );
    const byName = new Map(listed?.map((live) => [live.metadata.name, live]));
    return group.flatMap(({member, name}) => {
      const live = byName.get(name);
      return live && hasStampOf(member, live, options) ? [member] : [];
    });
  });
  return new Set((await Promise.all(found)).flat());
}
