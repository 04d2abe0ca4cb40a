// Objects that hold data: which they are, and the sizes of claims.
import {arrayOf, dig, objectOf, type Json, type JsonObject} from '../support/json.ts';
import {builtInKind} from './built-in.ts';
import {isTerraform} from './managers.ts';
import {Ownership} from './ownership.ts';
import {withValue} from './path.ts';
import {parseQuantity} from './quantity.ts';
import type {KindName} from './reference.ts';

const DATA_KINDS = [
  'CustomResourceDefinition',
  'Namespace',
  'PersistentVolume',
  'PersistentVolumeClaim',
  'StatefulSet',
] as const;

export type DataKind = (typeof DATA_KINDS)[number];

/** The name of a built-in kind whose objects can take data along when they are deleted. */
export const dataKindOf = (api: JsonObject): DataKind | undefined =>
  DATA_KINDS.find((kind) => kind === builtInKind(api));

/** A custom object may stand for anything, a database included. */
export const mayHoldData = (api: KindName): boolean => !builtInKind(api) || dataKindOf(api) !== undefined;

/** For one object of a built-in kind. A StatefulSet's claims stay, unless it says otherwise. */
export function holdsData(object: JsonObject): boolean {
  const kind = dataKindOf(object);
  return kind === 'StatefulSet' ? deletesClaims(object) : kind !== undefined;
}

export const CLAIM_SIZE = ['spec', 'resources', 'requests', 'storage'] as const;

export const sizeOf = (claim: Json | undefined): bigint => parseQuantity(String(dig(claim, ...CLAIM_SIZE))) ?? 0n;

export const withSizeOf = (claim: JsonObject, other: Json | undefined): JsonObject =>
  objectOf(withValue(claim, CLAIM_SIZE, dig(other, ...CLAIM_SIZE)));

/** Whether a person or an autoscaler has made a claim larger than this size. No write can undo that. */
export function isGrownByOthers(live: JsonObject, size: Json | undefined): boolean {
  const wanted = parseQuantity(String(size));
  if (builtInKind(live) !== 'PersistentVolumeClaim' || wanted === undefined || sizeOf(live) <= wanted) return false;
  return !Ownership.of(live).at(CLAIM_SIZE).owners.every(isTerraform);
}

/** An object about to be sent, with the size that others have given the live one. */
export const keepingGrownSize = (object: JsonObject, live: JsonObject): JsonObject =>
  isGrownByOthers(live, dig(object, ...CLAIM_SIZE)) ? withSizeOf(object, live) : object;

export const claimTemplatesOf = (set: JsonObject): Json[] => arrayOf(dig(set, 'spec', 'volumeClaimTemplates'));

/** Whether this is a StatefulSet that takes its pods' claims along when it is deleted. */
export const deletesClaims = (set: JsonObject): boolean =>
  claimTemplatesOf(set).length > 0 &&
  dig(set, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted') === 'Delete';

/** Whether giving a StatefulSet this count of replicas deletes claims. */
export const losesClaimsAt = (set: JsonObject, replicas: Json | undefined): boolean =>
  claimTemplatesOf(set).length > 0 &&
  dig(set, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenScaled') === 'Delete' &&
  typeof replicas === 'number' &&
  replicas < Number(dig(set, 'spec', 'replicas') ?? 1);

/** The claim templates of a StatefulSet that ask for more than they did. */
export function grownClaimTemplates(before: JsonObject, after: JsonObject): Json[] {
  const earlier = claimTemplatesOf(before);
  return claimTemplatesOf(after).filter((template, i) => earlier[i] && sizeOf(template) > sizeOf(earlier[i]));
}
