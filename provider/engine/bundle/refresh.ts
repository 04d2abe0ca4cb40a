// Brings a set's record up to date with the cluster, so that drift shows as a change of the input would.
import {keepMarkOf} from '../../objects/keep.ts';
import type {KubeObject} from '../../objects/object.ts';
import {expiresByItself} from '../../objects/readiness.ts';
import {describeRef} from '../../objects/reference.ts';
import {includes} from '../../objects/spelling.ts';
import {sameJson, type Json} from '../../support/json.ts';
import {refreshManifest} from '../apply/drift.ts';
import type {Session} from '../session/session.ts';
import {labelOf} from './changes/differences.ts';
import {Masking} from './masking.ts';
import {
  applyOptionsFor,
  entriesOfOwner,
  hasExpired,
  hasFailed,
  isPending,
  isStillOurs,
  recoveredMember,
} from './members.ts';
import type {BundleOptions} from './options.ts';
import {readObjects} from './reads.ts';
import {identityOf, type BundleRecord, type Member} from './record.ts';
import {unchangedAmong} from './stamps.ts';
import {keyOf} from './wanted.ts';

/** Gives the very same record if nothing has changed. `unfinished` says that the last apply failed. */
export async function refreshMembers(
  record: BundleRecord,
  {unfinished, ...options}: BundleOptions & {unfinished: boolean},
  session: Session,
): Promise<BundleRecord> {
  const masking = new Masking(options.hiding, record.key);
  const {found, unchanged} = await readMembers([...record.members.values()], options, session);
  const members = new Map<string, Member>();
  const [adopted, missing]: [KubeObject[], string[]] = [[], [...(record.missing ?? [])]];
  for (const [key, member] of record.members) {
    const {live, ref} = found.get(member) ?? {};
    if (unchanged.has(member)) members.set(key, member);
    else if (!live || !ref) {
      if (await hasExpired(member, session))
        members.set(key, member.expired ? member : {...member, pending: undefined, expired: true});
      else if (!expiresByItself(member.manifest)) missing.push(key);
    } else if (isStillOurs(member, live, options.owner)) {
      members.set(key, refreshedMember(member, live, unfinished, masking, options));
      if (live.metadata.deletionTimestamp && !expiresByItself(live))
        session.diagnostics.warn(
          `${describeRef(ref)} is being deleted`,
          `It is held by the finalizers [${live.metadata.finalizers ?? ''}]. Once it is gone, a plan creates it anew.`,
        );
    } else if (options.owner.whose(live) === 'another') adopted.push(identityOf(live));
    else {
      session.diagnostics.warn(
        `${describeRef(ref)} was re-created outside Terraform`,
        `It has another uid, and nothing marks it as part of ${options.owner.title}, so it is left alone. ${options.owner.adoptionAdvice}`,
      );
    }
  }
  const isSame = [...record.members].every(([key, member]) => members.get(key) === member);
  return isSame ? record : {...record, members, missing, adoptedByOthers: [...record.adoptedByOthers, ...adopted]};
}

async function readMembers(members: Member[], options: BundleOptions, session: Session) {
  const read = (some: Member[], mayShare?: boolean) =>
    readObjects(some, ({manifest}) => manifest, options.owner, session, {mayShare});
  const stamped = members.filter(({stamp}) => stamp);
  const kinds = new Set(stamped.map(({manifest}) => manifest.kind));
  // A list of a kind that has large objects would bring those along.
  const [others, beside] = [false, true].map((isBeside) =>
    members.filter(({manifest, stamp}) => !stamp && kinds.has(manifest.kind) === isBeside),
  ) as [Member[], Member[]];
  const readChanged = async () => {
    const unchanged = await unchangedAmong(stamped, options, session);
    return {unchanged, found: await read([...beside, ...stamped.filter((member) => !unchanged.has(member))])};
  };
  const [small, {unchanged, found}] = await Promise.all([read(others, options.isRelease), readChanged()]);
  return {unchanged, found: new Map([...small, ...found])};
}

function refreshedMember(
  member: Member,
  live: KubeObject,
  unfinished: boolean,
  masking: Masking,
  options: BundleOptions,
): Member {
  const record = {...member.record, uid: live.metadata.uid};
  const notes = {
    record,
    publicTexts: member.publicTexts,
    sensitiveWords: member.sensitiveWords,
    edits: member.edits,
    adopted: member.adopted,
    pending: isPending(live),
    keptBy: keepMarkOf(live),
    failed: (unfinished && hasFailed(live)) || undefined,
  };
  // Another version may have other fields, so there is nothing to compare.
  const plain = masking.unmask(member.manifest, live);
  const {manifest: edited, edits} =
    live.apiVersion === plain.apiVersion
      ? refreshManifest(plain, live, applyOptionsFor(plain, options), record)
      : {manifest: plain, edits: []};
  if (edited !== plain) {
    const found = edits.map(({path, owners}) => [
      labelOf(member.manifest, path),
      owners.filter((it) => it !== options.owner.manager).join(' and '),
    ]);
    const manifest = masking.maskEdit(edited as KubeObject, plain, member.manifest);
    return {...notes, manifest, edits: {...member.edits, ...Object.fromEntries(found)}};
  }
  const {manifest, stamp: _stamp, ...earlier} = member;
  return sameJson(earlier as unknown as Json, notes as unknown as Json) ? member : {...notes, manifest};
}

/** For a set whose inventory is gone: what its Jobs did may be gone too. */
export const withoutExpired = (record: BundleRecord): BundleRecord => ({
  ...record,
  members: new Map([...record.members].filter(([, {expired}]) => !expired)),
});

/** Adds what an apply wrote that never reached state: whole objects, and further fields of the others. */
export function withRecovered(record: BundleRecord, found: KubeObject[], options: BundleOptions): BundleRecord {
  const masking = new Masking(options.hiding, record.key);
  const members = new Map(record.members);
  const uids = new Map([...members].map(([key, member]) => [member.record.uid, key]));
  for (const live of found) {
    // Controllers copy labels, as from a Service to its endpoints.
    if (!entriesOfOwner(live, options.owner).length || live.metadata.deletionTimestamp) continue;
    const key = uids.get(live.metadata.uid) ?? keyOf(live, options.namespace);
    const [known, member] = [members.get(key), recoveredMember(live, masking, options)];
    if (known) {
      const [plain, written] = [masking.unmask(known.manifest, live), masking.unmask(member.manifest, live)];
      if (includes(plain, written)) continue;
      // That apply may have had sensitive values of which state knows nothing.
      member.manifest = masking.maskEdit(written, plain, known.manifest);
      member.publicTexts = known.publicTexts;
    }
    members.set(key, member);
  }
  return {...record, members};
}
