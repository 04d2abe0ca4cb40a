// Tells a hand edit from what the cluster did to our own write, and shows the edit in the manifest.
import {builtInKind, isSecret} from '../../objects/built-in.ts';
import {wantedBy} from '../../objects/content.ts';
import {isAksExemption, isKubectl, isSameObject} from '../../objects/managers.ts';
import type {KubeObject} from '../../objects/object.ts';
import {follow, formatApiPath, overlapsAny, withValue, type FieldPath} from '../../objects/path.ts';
import {describeRef, refIn} from '../../objects/reference.ts';
import {followingShifts, sensitivePaths} from '../../objects/sensitive.ts';
import {includes, isZeroValue, sameAmount, sameContent} from '../../objects/spelling.ts';
import {CLAIM_SIZE, isGrownByOthers, losesClaimsAt} from '../../objects/storage.ts';
import {decide, type Decision} from '../../support/decision.ts';
import {arrayOf, dig, isObject, objectOf, sameJson, type Json, type JsonObject} from '../../support/json.ts';
import {log} from '../../terraform/log.ts';
import {manifestDifferences, pathHash, type ManifestDifference} from './differences.ts';
import {EMPTY_RECORD, isOurManager, type ApplyOptions, type ApplyRecord} from './options.ts';

const COMPUTED_BY_DEFAULT = [
  ['metadata', 'annotations'],
  ['metadata', 'labels'],
];

export interface DriftSubject {
  wanted: JsonObject;
  object: JsonObject;
  options: ApplyOptions;
  record: ApplyRecord;
}

type ManifestDrift = ManifestDifference & DriftSubject;

/** Admission leaves a field with the manager that sent it, while an edit takes it away. */
export const isMutation = (it: ManifestDrift): boolean =>
  (!it.owners.length || it.owners.some(isOurManager(it.options, it.record))) &&
  it.record.mutated.includes(pathHash({...it, path: it.earlierPath ?? it.path}));

const isByController = ({live, owners, options, record}: ManifestDrift) =>
  live !== undefined && !owners.every(isOurManager(options, record)) && !owners.some(isKubectl);

function onlyGainedTerms(selector: Json | undefined, live: Json | undefined): boolean {
  const [ours = [], all = []] = [selector, live].map((json) => arrayOf(dig(json, 'matchExpressions')));
  return (
    sameContent(dig(selector, 'matchLabels') ?? {}, dig(live, 'matchLabels') ?? {}) &&
    ours.every((term) => all.some((other) => sameContent(term, other)))
  );
}

/** The value may have no owner any more, since the server forgets all managers when one names a lost version. */
export const isRespelledByOperator = (drift: ManifestDrift): boolean =>
  !builtInKind(drift.object) &&
  (isByController(drift) || !drift.owners.length) &&
  sameAmount(follow(drift.wanted, drift.path), drift.live);

/** An empty list or map may mean "none", as in a network policy, so only a controller is taken to have filled one. */
export function isFilledByOthers(drift: ManifestDrift): boolean {
  const {wanted, path, live, owners, options, record} = drift;
  if (!options.othersFillEmpty || live === undefined || owners.every(isOurManager(options, record))) return false;
  const value = follow(wanted, path);
  return value === '' || ((sameJson(value, []) || sameJson(value, {})) && isByController(drift));
}

function onlyGainedFields(want: Json | undefined, live: Json | undefined): boolean {
  if (Array.isArray(want))
    return Array.isArray(live) && live.length === want.length && want.every((it, i) => onlyGainedFields(it, live[i]));
  if (!isObject(want)) return sameJson(want, live);
  return isObject(live) && Object.entries(want).every(([key, it]) => onlyGainedFields(it, dig(live, key)));
}

/** A list without keys has one owner, so an operator that adds a field to an item takes all of it. */
const isCompletedByOperator = (drift: ManifestDrift) =>
  drift.options.othersFillEmpty &&
  !builtInKind(drift.object) &&
  isByController(drift) &&
  onlyGainedFields(follow(drift.wanted, drift.path), drift.live);

/** An operator gives its webhook a certificate, and closes it once it serves. */
const isWebhookArming = ({path, object}: ManifestDrift) =>
  builtInKind(object) !== '' && (path.at(-1) === 'caBundle' || (path[0] === 'webhooks' && path[2] === 'failurePolicy'));

export const manifestDriftDecision: Decision<ManifestDrift, 'ignore' | 'show'> = {
  rules: [
    {name: 'it is another spelling of the same value', when: ({respelled}) => respelled, verdict: 'ignore'},
    {
      name: 'an operator wrote the same duration or quantity in its own way',
      when: isRespelledByOperator,
      verdict: 'ignore',
    },
    {
      name: 'an autoscaler set the count',
      when: (it) => formatApiPath(it.path) === 'spec.replicas' && isByController(it),
      verdict: 'ignore',
    },
    {
      name: 'it is under computed_fields',
      when: ({path, options}) => overlapsAny(path, options.computedPaths ?? []),
      verdict: 'ignore',
    },
    {
      name: 'it is under ignore_fields',
      when: ({path, options}) => overlapsAny(path, options.ignoredPaths ?? []),
      verdict: 'ignore',
    },
    {
      name: 'a controller changed a label or annotation',
      when: (it) => !it.options.computedPaths && overlapsAny(it.path, COMPUTED_BY_DEFAULT) && isByController(it),
      verdict: 'ignore',
    },
    {
      name: 'AKS adds it to every webhook',
      when: (it) => isAksExemption(it.path, it.owners) && onlyGainedTerms(follow(it.wanted, it.path), it.live),
      verdict: 'ignore',
    },
    {name: 'someone has filled an empty value', when: isFilledByOthers, verdict: 'ignore'},
    {
      name: 'a controller has armed its webhook',
      when: (it) => isWebhookArming(it) && isByController(it),
      verdict: 'ignore',
    },
    {name: "an operator has added fields to a list's items", when: isCompletedByOperator, verdict: 'ignore'},
    {
      name: 'undoing it would delete claims',
      when: ({path, object, wanted, options}) =>
        options.othersFillEmpty &&
        formatApiPath(path) === 'spec.replicas' &&
        losesClaimsAt(object, follow(wanted, path)),
      verdict: 'ignore',
    },
    {name: 'admission answered our write with it', when: isMutation, verdict: 'ignore'},
    {
      name: 'someone else has grown the claim',
      when: ({path, object, wanted}) =>
        sameJson([...path] as Json, [...CLAIM_SIZE]) && isGrownByOthers(object, follow(wanted, path)),
      verdict: 'ignore',
    },
  ],
  otherwise: {name: 'a value that the manifest sets changed', verdict: 'show'},
};

/** The record of a write that made `stored` of `wanted`. `keptEdits` are the hashes of differences that were others' edits. */
export function recordOfWrite(
  wanted: JsonObject,
  stored: KubeObject,
  options: ApplyOptions,
  authors: readonly string[] = [],
  keptEdits: string[] = [],
): ApplyRecord {
  const mutated = manifestDifferences(wanted, stored, isOurManager(options, {authors}))
    .filter(({respelled}) => !respelled)
    .map(pathHash);
  return {uid: stored.metadata.uid, mutated: mutated.filter((hash) => !keptEdits.includes(hash)), authors};
}

/** For an object with no record of its write. `earliest` is the first sight of what the server made of the manifest. */
export function inferRecord(
  manifest: JsonObject,
  live: JsonObject,
  earliest: Json,
  options: ApplyOptions,
): ApplyRecord {
  const isOurs = isOurManager(options, EMPTY_RECORD);
  const wasStoredSo = ({path, live: value, owners}: ManifestDifference) => {
    if (value !== undefined) return includes(follow(earliest, path), value) && (!owners.length || owners.some(isOurs));
    return owners.some(isOurs) || isZeroValue(follow(manifest, path));
  };
  return {
    ...EMPTY_RECORD,
    mutated: manifestDifferences(wantedBy(manifest), live, isOurs).filter(wasStoredSo).map(pathHash),
  };
}

/** The manifest with the edits that others made, which is the very same one if there are none, and the renewed record. */
export function refreshManifest(manifest: JsonObject, live: KubeObject, options: ApplyOptions, record: ApplyRecord) {
  const subject = {wanted: wantedBy(manifest), object: live, options, record};
  const isOurs = isOurManager(options, record);
  const edits = manifestDifferences(subject.wanted, live, isOurs).filter((difference) => {
    const {name, verdict} = decide(manifestDriftDecision, {...difference, ...subject});
    log('debug', `${describeRef(refIn(live))}: ${formatApiPath(difference.path)} differs: ${verdict}, since ${name}`);
    return verdict === 'show';
  });
  const hidden = edits.length ? followingShifts(sensitivePaths(options.sensitivePaths, live), manifest, live) : [];
  const {uid} = live.metadata;
  return {
    manifest: edits.reduce((json, edit) => withEdit(json, edit, hidden), manifest),
    edits,
    record: isSameObject(live, record.uid) ? {...record, uid, foundUid: undefined} : {...record, foundUid: uid},
    /** Some edit is our own: the run that wrote it was killed before it saved state. */
    hasUnsavedUpdate: edits.some(({owners}) => owners.length > 0 && owners.every(isOurs)),
  };
}

function withEdit(manifest: JsonObject, {path, live}: ManifestDifference, hidden: readonly FieldPath[]): JsonObject {
  // A hidden value becomes null: the plan puts it back without printing what it found, and `ignore_changes` has something to keep.
  const isHidden = overlapsAny(path, hidden);
  const [section, key = ''] = path;
  if (!isSecret(manifest) || section !== 'data' || follow(manifest, ['stringData', key]) == null)
    return objectOf(withValue(manifest, path, isHidden ? null : live));
  const text = typeof live === 'string' ? Buffer.from(live, 'base64').toString() : undefined;
  return objectOf(withValue(manifest, ['stringData', key], isHidden ? null : text));
}
