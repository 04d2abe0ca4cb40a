// What the caller keeps for the engine between runs: each object as it was last applied, with the edits found since.
import {randomBytes} from 'node:crypto';
import {brotliCompressSync, brotliDecompressSync, constants} from 'node:zlib';
import * as z from 'zod/mini';
import type {KubeObject} from '../../objects/object.ts';
import {parseExactly} from '../../support/exact-json.ts';
import {isObject} from '../../support/json.ts';
import {lazy} from '../../support/lazy.ts';
import {openStored, parts, refuseNewer, storedText} from '../../terraform/stored.ts';
import type {ApplyRecord} from '../apply/options.ts';

/** By the digest of each free text that is public: true, or else the text with its other parts hidden. */
export type PublicTexts = Record<string, true | string>;

/** A record may hold megabytes of objects, so they are not looked into. */
const objectSchema = lazy(() => z.custom<KubeObject>((value) => isObject(value) && isObject(value.metadata)));

const applyRecordSchema = lazy((): z.ZodMiniType<ApplyRecord> => {
  const {flag, text, texts} = parts();
  return z.object({uid: text, foundUid: text, mutated: texts, authors: texts, imported: flag});
});

const memberSchema = lazy(() => {
  const {flag, text, textMap, texts} = parts();
  return z.object({
    /** With each sensitive value masked. */
    manifest: objectSchema(),
    record: applyRecordSchema(),
    /** Unset if nothing is known of where its texts came from. */
    publicTexts: z.optional(z.custom<PublicTexts>(isObject)),
    /** The words of its name and keys that no plan may print. */
    sensitiveWords: z.optional(texts),
    /** The paths that others have edited since the last write, each with the manager that did, if that is known. */
    edits: z.optional(textMap),
    /** The annotation or label of the live object that keeps it from being deleted. */
    keptBy: text,
    /** A Job or Pod that made an apply fail. The next one runs it again. */
    failed: flag,
    /** A Job with a time to live that has not been seen to complete. If it goes, it runs again. */
    pending: flag,
    /** A Job that has completed, and that its time to live has removed. */
    expired: flag,
    /** A CRD that was there before the set. */
    adopted: flag,
    /** For a large object, a digest of its metadata when it was last found to agree with the manifest. */
    stamp: text,
  });
});

export type Member = z.infer<ReturnType<typeof memberSchema>>;

export interface BundleRecord {
  /** For the digests that stand for hidden values, so that a plan gives no way to test a guess. */
  key: string;
  /** By `keyOf`. */
  members: Map<string, Member>;
  /** Former members that another set has adopted. Their namespaces and definitions must stay. */
  adoptedByOthers: KubeObject[];
  /** The keys of the members that others have deleted since the last apply. */
  missing?: string[];
}

export const identityOf = ({apiVersion, kind, metadata: {name, namespace}}: KubeObject): KubeObject => ({
  apiVersion,
  kind,
  metadata: {name, namespace},
});

export const newRecord = (): BundleRecord => ({
  key: randomBytes(16).toString('base64url'),
  members: new Map(),
  adoptedByOthers: [],
});

const RECORD_VERSION = 1;

/** Definitions repeat long schemas far apart, which only a wide window finds. */
const COMPRESSION = {params: {[constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24}};

/** `progress` is the caller's own. It is stored as `notes`. */
export function encodeRecord({members, ...rest}: BundleRecord, progress: object): string {
  const text = storedText({...rest, members: [...members], notes: progress});
  return `v${RECORD_VERSION}:${brotliCompressSync(text, COMPRESSION).toString('base64')}`;
}

export function decodeRecord<Progress = unknown>(
  encoded: string,
  progressSchema: z.ZodMiniType<Progress> = z.custom<Progress>(),
): {record: BundleRecord; progress: Progress} {
  const [version = '', body = ''] = encoded.split(':');
  refuseNewer('tracking attribute', Number(version.slice(1)), RECORD_VERSION);
  const schema = z.object({
    key: z.string(),
    members: z.array(z.tuple([z.string(), memberSchema()])),
    adoptedByOthers: z.array(objectSchema()),
    missing: z.optional(parts().texts),
    notes: progressSchema as z.ZodMiniType<unknown>,
  });
  const {members, notes, ...rest} = openStored('tracking attribute', schema, () =>
    parseExactly(brotliDecompressSync(Buffer.from(body, 'base64')).toString()),
  );
  return {record: {...rest, members: new Map(members)}, progress: notes as Progress};
}
