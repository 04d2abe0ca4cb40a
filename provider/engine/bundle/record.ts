// What the caller keeps for the engine between runs: each object as it was last applied, with the edits found since.
import {randomBytes} from 'node:crypto';
import {brotliCompressSync, brotliDecompressSync, constants} from 'node:zlib';
import type {KubeObject} from '../../objects/object.ts';
import {parseExactly, stringifyExactly} from '../../support/exact-json.ts';
import type {Json} from '../../support/json.ts';
import {refuseNewer} from '../../terraform/versions.ts';
import type {ApplyRecord} from '../apply/options.ts';

/** By the digest of each free text that is public: true, or else the text with its other parts hidden. */
export type PublicTexts = Record<string, true | string>;

export interface Member {
  /** With each sensitive value masked. */
  manifest: KubeObject;
  record: ApplyRecord;
  /** Unset if nothing is known of where its texts came from. */
  publicTexts?: PublicTexts;
  /** The words of its name and keys that no plan may print. */
  sensitiveWords?: string[];
  /** The paths that others have edited since the last write, each with the manager that did, if that is known. */
  edits?: Record<string, string>;
  /** The annotation or label of the live object that keeps it from being deleted. */
  keptBy?: string;
  /** A Job or Pod that made an apply fail. The next one runs it again. */
  failed?: boolean;
  /** A Job with a time to live that has not been seen to complete. If it goes, it runs again. */
  pending?: boolean;
  /** A Job that has completed, and that its time to live has removed. */
  expired?: boolean;
  /** A CRD that was there before the set. */
  adopted?: boolean;
  /** For a large object, a digest of its metadata when it was last found to agree with the manifest. */
  stamp?: string;
}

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

/** `notes` are the caller's own. */
export function encodeRecord({members, ...rest}: BundleRecord, notes: object): string {
  const text = stringifyExactly({...rest, members: [...members], notes} as unknown as Json);
  return `v${RECORD_VERSION}:${brotliCompressSync(text, COMPRESSION).toString('base64')}`;
}

export function decodeRecord<Notes>(encoded: string): {record: BundleRecord; notes: Notes} {
  const [version = '', body = ''] = encoded.split(':');
  refuseNewer('tracking attribute', Number(version.slice(1)), RECORD_VERSION);
  const text = brotliDecompressSync(Buffer.from(body, 'base64')).toString();
  type Encoded = Omit<BundleRecord, 'members'> & {members: [string, Member][]; notes: Notes};
  const {members, notes, ...rest} = parseExactly(text) as unknown as Encoded;
  return {record: {...rest, members: new Map(members)}, notes};
}
