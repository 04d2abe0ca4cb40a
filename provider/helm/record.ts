// Helm's record of a release: one Secret for each revision, in the form that Helm 3 and 4 read.
import {promisify} from 'node:util';
import {gunzip, gzip} from 'node:zlib';
import type {Session} from '../engine/session/session.ts';
import {SECRETS} from '../objects/built-in.ts';
import type {KubeObject} from '../objects/object.ts';
import {refTo} from '../objects/reference.ts';
import {parseExactly, stringifyExactly} from '../support/exact-json.ts';
import {isObject, textIn, type JsonObject} from '../support/json.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {describeRelease, type ReleaseName} from './owner.ts';

export type Hook = JsonObject & {
  name: string;
  kind: string;
  path: string;
  manifest: string;
  events?: string[];
  weight?: number;
  delete_policies?: string[];
};

export type ReleaseInfo = JsonObject & {
  status: string;
  description?: string;
  first_deployed?: string;
  last_deployed?: string;
  notes?: string;
};

export type Release = JsonObject & {
  name: string;
  namespace: string;
  /** The revision. */
  version: number;
  info: ReleaseInfo;
  chart: JsonObject;
  /** The values that the user gave. */
  config?: JsonObject;
  manifest?: string;
  hooks?: Hook[];
};

/** What the labels of a record say. */
export interface Revision {
  number: number;
  status: string;
  labels: Readonly<Record<string, string>>;
  uid?: string;
  resourceVersion?: string;
  /** While Bowline holds the revision: when it last said so, and which run it is. */
  renewed?: string;
}

const RENEWED = 'bowline/renewed';

const secretOf = ({name, namespace}: ReleaseName, revision: number) =>
  refTo(SECRETS, `sh.helm.release.v1.${name}.v${revision}`, namespace);

const revisionIn = ({metadata: {labels = {}, annotations = {}, uid, resourceVersion}}: KubeObject): Revision => ({
  number: Number(labels.version),
  status: labels.status ?? 'unknown',
  labels,
  uid,
  resourceVersion,
  renewed: annotations[RENEWED],
});

/** As tight as Helm's, since a record must fit into a Secret. */
const PACKING = {level: 9};

export async function encodeRelease(release: Release): Promise<string> {
  const packed = await promisify(gzip)(stringifyExactly(release), PACKING);
  return Buffer.from(packed.toString('base64')).toString('base64');
}

/** Undefined if the data is no record. */
export async function decodeRelease(data: string): Promise<Release | undefined> {
  const packed = Buffer.from(Buffer.from(data, 'base64').toString(), 'base64');
  const json = await promisify(gunzip)(packed)
    .then((bytes) => parseExactly(bytes.toString()))
    .catch(() => null);
  return isObject(json) && isObject(json.info) && isObject(json.chart) ? (json as Release) : undefined;
}

/** A release's revisions, oldest first. */
export async function historyOf({name, namespace}: ReleaseName, session: Session): Promise<Revision[]> {
  const filter = {namespace, labelSelector: `owner=helm,name=${name}`, metadataOnly: true};
  const history: Revision[] = [];
  for await (const secret of session.client.list(SECRETS, {...session, ...filter})) history.push(revisionIn(secret));
  return history.filter(({number}) => number > 0).sort((a, b) => a.number - b.number);
}

export async function readRevision(id: ReleaseName, revision: number, session: Session): Promise<Release> {
  const ref = secretOf(id, revision);
  const secret = await session.client.get(ref, session);
  const release = await decodeRelease(textIn(secret, 'data', 'release') ?? '');
  if (release) return release;
  throw new Problem(
    `Cannot read revision ${revision} of ${describeRelease(id)}`,
    secret ? `The Secret ${ref.name} does not hold a Helm release.` : 'It was deleted just now. Try again.',
  );
}

const seconds = () => String(Math.floor(Date.now() / 1000));

/** Fails if the revision exists, so that two writers cannot both make it. */
export async function createRevision(
  release: Release,
  {labels, renewed}: {labels: Record<string, string>; renewed: string},
  session: Session,
): Promise<Revision> {
  const {name, namespace} = secretOf(release, release.version);
  const own = {owner: 'helm', name: release.name, status: release.info.status, version: String(release.version)};
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'helm.sh/release.v1',
    metadata: {name, namespace, labels: {...labels, ...own, createdAt: seconds()}, annotations: {[RENEWED]: renewed}},
    data: {release: await encodeRelease(release)},
  };
  return revisionIn(await session.client.create(SECRETS, secret, session));
}

export interface RevisionChange {
  release?: Release;
  labels?: Record<string, string>;
  /** Null removes it. */
  renewed?: string | null;
}

/** Fails with a conflict unless the record is still as it was read. */
export async function patchRevision(
  id: ReleaseName,
  {number, uid, resourceVersion}: Revision,
  {release, labels, renewed}: RevisionChange,
  session: Session,
): Promise<Revision> {
  const status = release && {status: release.info.status, modifiedAt: seconds()};
  const patch = {
    metadata: {uid, resourceVersion, labels: {...labels, ...status}, annotations: {[RENEWED]: renewed}},
    data: release && {release: await encodeRelease(release)},
  };
  return revisionIn(await session.client.mergePatch(secretOf(id, number), patch, session));
}

export async function deleteRevision(id: ReleaseName, {number, uid}: Revision, session: Session): Promise<void> {
  await session.client.remove(secretOf(id, number), {...session, uid});
}

export const withStatus = (release: Release, status: string, description = release.info.description): Release => ({
  ...release,
  info: {...release.info, status, description},
});

/** The name and version of a revision's chart. What it lacks is empty. */
export const chartIdOf = (release: Release | undefined): {name: string; version: string} => ({
  name: textIn(release?.chart, 'metadata', 'name') ?? '',
  version: textIn(release?.chart, 'metadata', 'version') ?? '',
});
