// From manifests as people write them to the objects of a set.
import {applyOrder, DEPENDS_ON} from '../../objects/apply-order.ts';
import {builtInKind, groupOf, isClusterWide, respeltKind} from '../../objects/built-in.ts';
import {wantedBy} from '../../objects/content.ts';
import type {PlacedManifest} from '../../objects/manifests.ts';
import type {KubeObject} from '../../objects/object.ts';
import {formatApiPath} from '../../objects/path.ts';
import {API_VERSION, describeRef, refIn} from '../../objects/reference.ts';
import {renderedObject, unquotedPaths} from '../../objects/rendered.ts';
import {dig, isObject, isScalar, objectOf, textIn, UNKNOWN, type JsonObject} from '../../support/json.ts';
import {Problem} from '../../terraform/diagnostics.ts';
import {bulleted, MOST_NAMED, throwAll} from './messages.ts';
import type {BundleOptions} from './options.ts';

export interface Wanted {
  key: string;
  /** With its namespace and its owner's marks. */
  object: KubeObject;
  place(): string;
  /** It comes from YAML, and is sent as it is. */
  isRendered: boolean;
  /** All its text is from files, where no sensitive value can reach. */
  isPublic?: boolean;
  /** For a CRD: why it stays as it is, where narrowing it would be an error. */
  staysIfUsed?: string;
}

export type WantedObjects = ReadonlyMap<string, Wanted>;

export const objectsIn = (wanted: WantedObjects): KubeObject[] => [...wanted.values()].map(({object}) => object);

/**
 * Such as `Deployment/web` or `Queue.example.com/other/mail`. The default namespace is left out, since a plan may not
 * know whether a custom kind has namespaces at all.
 */
export function keyOf(object: JsonObject, defaultNamespace: string): string {
  const {api, name, namespace = defaultNamespace} = refIn(object);
  const kind = builtInKind(api) ? api.kind : `${api.kind}.${groupOf(api)}`;
  return namespace === defaultNamespace ? `${kind}/${name}` : `${kind}/${namespace}/${name}`;
}

export const identityIsKnown = (manifest: JsonObject): boolean =>
  ![manifest.apiVersion, manifest.kind, manifest.metadata].includes(UNKNOWN) &&
  ['name', 'namespace'].every((key) => dig(manifest, 'metadata', key) !== UNKNOWN);

/** The object that a manifest asks for in this set. */
export function inBundle(
  {manifest, isHcl}: Omit<PlacedManifest, 'place'>,
  {namespace}: Pick<BundleOptions, 'namespace'>,
): KubeObject {
  const object = isHcl ? wantedBy(manifest) : renderedObject(manifest);
  return isClusterWide(object) ? object : {...object, metadata: {namespace, ...object.metadata}};
}

export function withMarks(object: KubeObject, {owner}: BundleOptions): KubeObject {
  const metadata: JsonObject = {...object.metadata};
  for (const [map, marks] of Object.entries(owner.marks))
    if (metadata[map] !== UNKNOWN) metadata[map] = {...objectOf(metadata[map]), ...marks};
  return {...object, metadata};
}

function faultOf(manifest: JsonObject): string | undefined {
  const {apiVersion, kind, metadata} = manifest;
  if (typeof apiVersion !== 'string' || !API_VERSION.test(apiVersion))
    return 'Its apiVersion must be a version such as "v1" or "apps/v1".';
  if (typeof kind !== 'string' || !/^\w[\w-]*$/.test(kind)) return 'Its kind must be a name such as "Deployment".';
  if (respeltKind(manifest)) return `Its kind must be spelt "${respeltKind(manifest)}".`;
  if (!textIn(metadata, 'name'))
    return `It has no metadata.name.${dig(metadata, 'generateName') ? ' A generated name could not be found again.' : ''}`;
  for (const key of ['name', 'namespace']) {
    const value = dig(metadata, key) ?? '';
    if (!isScalar(value) || /^\.\.?$|[/%]/.test(String(value)))
      return `Its metadata.${key} must be a name without "/" or "%".`;
  }
  const map = ['labels', 'annotations'].find((key) => {
    const value = dig(metadata, key);
    return value != null && value !== UNKNOWN && !isObject(value);
  });
  return map && `Its metadata.${map} must be a map.`;
}

/** Each manifest's identity must be known. Throws for all that is wrong with them. */
export function wantedObjects(manifests: readonly PlacedManifest[], options: BundleOptions): WantedObjects {
  const wanted = new Map<string, Wanted>();
  const problems: (() => Problem)[] = [];
  for (const {manifest, place, isHcl, isPublic} of manifests) {
    const fault = faultOf(manifest);
    if (fault) {
      problems.push(() => new Problem(`Invalid manifest in ${place()}`, fault));
      continue;
    }
    const object = withMarks(inBundle({manifest, isHcl}, options), options);
    const key = keyOf(object, options.namespace);
    const first = wanted.get(key);
    if (!first) wanted.set(key, {key, object, place, isRendered: !isHcl, isPublic});
    else {
      const summary = `${describeRef(refIn(object))} is given twice`;
      problems.push(() => new Problem(summary, `It is in ${first.place()}, and again in ${place()}.`));
    }
  }
  if (!problems.length && !options.isRelease)
    for (const {item, fault} of applyOrder([...wanted.values()], ({object}) => object).faults)
      problems.push(() => new Problem(`Invalid manifest in ${item.place()}`, `Its annotation ${DEPENDS_ON} ${fault}.`));
  // Working out a place reads the text again, so only those that are shown are made.
  throwAll(problems.map((problem, i) => (i < MOST_NAMED ? problem() : undefined)));
  return wanted;
}

/** For objects that are about to be written. The server would refuse each of these, as it does from kubectl and Helm. */
export function refuseUnquoted(written: readonly Wanted[]): void {
  const problems = written.flatMap(({object, place, isRendered}) => {
    const paths = isRendered ? unquotedPaths(object) : [];
    if (!paths.length) return [];
    const detail = `These fields take text, and YAML reads their values as numbers or booleans. Put the values in quotes:`;
    return [
      new Problem(
        `Invalid ${describeRef(refIn(object))} in ${place()}`,
        `${detail}\n\n${bulleted(paths, formatApiPath)}`,
      ),
    ];
  });
  throwAll(problems);
}
