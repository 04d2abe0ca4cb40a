// The objects of a chart's crds/. Several releases may bring the same one, and only one of them keeps it up to date.
import {BundleApply} from '../engine/bundle/apply.ts';
import {judgeDefinition} from '../engine/bundle/definitions.ts';
import {bulleted} from '../engine/bundle/messages.ts';
import type {BundleOptions} from '../engine/bundle/options.ts';
import {readObjects} from '../engine/bundle/reads.ts';
import type {BundleRecord} from '../engine/bundle/record.ts';
import {wantedObjects, type Wanted, type WantedObjects} from '../engine/bundle/wanted.ts';
import type {Session} from '../engine/session/session.ts';
import {hasStatus} from '../kube/index.ts';
import {isDefinition} from '../objects/built-in.ts';
import {isTerraform, managedFieldsOf} from '../objects/managers.ts';
import type {PlacedManifest} from '../objects/manifests.ts';
import type {KubeObject} from '../objects/object.ts';
import {describeRef, refIn} from '../objects/reference.ts';
import {isHelmManager} from '../objects/set-marks.ts';
import {sinceInstall} from './history.ts';
import {keyIn, manifestsInFile} from './manifest.ts';
import {describeRelease, releaseOf} from './owner.ts';
import {historyOf, type Release} from './record.ts';
import type {Contents} from './release.ts';

const IN_CRDS = 'it is in crds/';

/** The objects of crds/, apart from those that the templates have too. */
export const wantedDefinitions = (given: readonly PlacedManifest[], templated: WantedObjects, options: BundleOptions) =>
  new Map(
    [...wantedObjects(given, options)].flatMap(([key, wanted]) =>
      templated.has(key) ? [] : [[key, {...wanted, isPublic: true, staysIfUsed: IN_CRDS}] as const],
    ),
  );

/** The members that are never deleted: those of crds/, and those that `release` has turned into hooks. */
export function sparedBy(definitions: readonly string[], release?: Release): ReadonlyMap<string, string> {
  const hooks = (release?.hooks ?? []).flatMap(({manifest, path}) => manifestsInFile(manifest, path));
  return new Map([
    ...hooks.map(
      (hook) => [keyIn(hook, release?.namespace ?? ''), 'it is a hook now, and goes by its delete policy'] as const,
    ),
    ...definitions.map((key) => [key, IN_CRDS] as const),
  ]);
}

async function otherKeeperOf(live: KubeObject, {owner}: BundleOptions, session: Session): Promise<string | undefined> {
  if (owner.whose(live) === 'ours') return undefined;
  const managers = managedFieldsOf(live).map(({manager = ''}) => manager);
  if (managers.some((manager) => isTerraform(manager) && !isHelmManager(manager))) return 'another Terraform resource';
  const release = releaseOf(live);
  if (!release) return owner.whose(live) === 'another' ? 'another set' : undefined;
  const exists = await historyOf(release, session).then(
    (history) => sinceInstall(history).length > 0,
    (error: unknown) => hasStatus(error, 403) || Promise.reject(error),
  );
  return exists ? describeRelease(release) : undefined;
}

/** Those that this release is to write. A warning names the others, and at plan also those that it takes over. */
export async function definitionsToWrite(
  definitions: WantedObjects,
  record: BundleRecord,
  occasion: 'plan' | 'apply',
  options: BundleOptions,
  session: Session,
): Promise<WantedObjects> {
  const added = [...definitions.values()].filter(({key}) => !record.members.has(key));
  const found = await readObjects(added, ({object}) => object, options.owner, session);
  const [keepers, wider] = [new Map<Wanted, string>(), new Set<Wanted>()];
  const basis = {record, all: definitions, options};
  await Promise.all(
    [...found].map(async ([wanted, {live}]) => {
      const keeper = !options.adopt && (await otherKeeperOf(live, options, session));
      if (keeper) keepers.set(wanted, keeper);
      else if (isDefinition(live) && (await judgeDefinition(wanted, live, basis, session)) === 'stays')
        wider.add(wanted);
    }),
  );
  const named = ({object}: Wanted) => describeRef(refIn(object));
  const left = added.filter((wanted) => keepers.has(wanted));
  if (left.length) {
    session.diagnostics.warn(
      `Some of the crds/ of ${options.owner.title} are left as they are`,
      `${bulleted(left, (wanted) => `${named(wanted)}, which belongs to ${keepers.get(wanted)}`)}\n\n` +
        'Set skip_crds = true to leave them all out, or take_ownership = true to take them over.',
    );
  }
  const isWritten = (wanted: Wanted) => !keepers.has(wanted) && !wider.has(wanted);
  const taken = added.filter((wanted) => found.has(wanted) && isWritten(wanted));
  if (taken.length && occasion === 'plan') {
    session.diagnostics.warn(
      `The crds/ of ${options.owner.title} exist, and will be set to the chart's`,
      `${bulleted(taken, named)}\n\nTo leave them as they are, set skip_crds = true.`,
    );
  }
  return new Map([...definitions].filter(([, wanted]) => isWritten(wanted)));
}

/** `given` are the objects of crds/. Undefined leaves those of `contents` as they are. */
export async function writeDefinitions(
  given: readonly PlacedManifest[] | undefined,
  templated: WantedObjects,
  contents: Contents,
  options: BundleOptions,
  session: Session,
): Promise<void> {
  const former = contents.definitions.filter((key) => !templated.has(key));
  contents.definitions = former;
  if (!given) return;
  const {record} = contents;
  const wanted = await definitionsToWrite(
    wantedDefinitions(given, templated, options),
    record,
    'apply',
    options,
    session,
  );
  for (const key of former) if (!wanted.has(key)) record.members.delete(key);
  contents.definitions = [...wanted.keys()];
  const apply = new BundleApply(
    record,
    wanted,
    new Map(),
    {...options, adopt: true},
    new Map([...wanted, ...templated]),
  );
  await apply.check(session);
  await apply.write(session);
}
