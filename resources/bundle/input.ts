// Reads all the inputs of a bundle into one list of manifests.
import {resolve} from 'node:path';
import {throwAll} from '../../provider/engine/bundle/messages.ts';
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {identityIsKnown, wantedObjects, type WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import type {Session} from '../../provider/engine/common/session.ts';
import {messageOf} from '../../provider/kube/errors.ts';
import {manifestsIn, unpacked, type PlacedManifest} from '../../provider/objects/manifests.ts';
import {textAt} from '../../provider/schema/state.ts';
import {digest} from '../../provider/support/digest.ts';
import {containsUnknown, isObject, UNKNOWN, type Json} from '../../provider/support/json.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {toJson} from '../../provider/terraform/dynamic.ts';
import {hasUnknown, type Path, type State, type Value} from '../../provider/terraform/value.ts';
import {filesNamedBy, readManifestFile} from './files.ts';
import {renderOverlay} from './kustomize.ts';

export interface Input {
  /** Undefined while it is not known which objects there are. */
  wanted?: WantedObjects;
  digest: string | typeof UNKNOWN;
}

const knownTexts = (value: Value | undefined) =>
  (Array.isArray(value) ? [...value.entries()] : []).filter((it): it is [number, string] => typeof it[1] === 'string');

const KUSTOMIZATION = /^apiVersion: *["']?kustomize\.config\.k8s\.io\//m;

function parse(text: string, source: string): PlacedManifest[] {
  if (KUSTOMIZATION.test(text) || /(^|\/)kustomization\.ya?ml$/.test(source))
    throw new Error(`${source} is a kustomization. Name its folder in the argument kustomize instead.`);
  let found: PlacedManifest[];
  try {
    found = manifestsIn(text);
  } catch (error) {
    const {message} = error as Error;
    const located = message.replace(/^(Invalid \w+) in /, (_, start) => `${start} in ${source}, `);
    throw new Error(`${located === message ? `${source}: ${message}` : located}.`, {cause: error});
  }
  return found.map(({manifest, place}) => ({manifest, place: () => `${source}, ${place()}`}));
}

const asPublic = (found: PlacedManifest[]) => found.map((it) => ({...it, isPublic: true}));

/** What is known of the input is checked even if the rest is not. */
export async function readInput(config: State, options: BundleOptions, session: Session): Promise<Input> {
  const manifests: PlacedManifest[] = [];
  const problems: Problem[] = [];
  let isKnown = !['files', 'yaml', 'kustomize', 'name', 'namespace'].some((name) => hasUnknown(config[name]));
  async function add(path: Path, read: () => Promise<PlacedManifest[]> | PlacedManifest[]): Promise<void> {
    try {
      for (const manifest of await read()) manifests.push(manifest);
    } catch (error) {
      session.signal.throwIfAborted();
      problems.push(new Problem(`Cannot read ${path[0]}`, messageOf(error), path));
    }
  }

  const seen = new Set<string>();
  for (const [i, entry] of knownTexts(config.files))
    await add(['files', i], async () => {
      const paths = await filesNamedBy(entry);
      const fresh = paths.filter((path) => !seen.has(resolve(path)) && seen.add(resolve(path)));
      const found = fresh.flatMap((path) => parse(readManifestFile(path), path));
      // A download that failed leaves an empty file, which would prune all that it held.
      if (!found.length && fresh.length === paths.length) throw new Error(`${entry} holds no object.`);
      return asPublic(found);
    });
  for (const [i, text] of knownTexts(config.yaml)) await add(['yaml', i], () => parse(text, `yaml[${i}]`));

  const inline = toJson(config.manifests);
  if (inline === UNKNOWN) isKnown = false;
  else if (inline !== null && !Array.isArray(inline))
    problems.push(new Problem('Cannot read manifests', 'manifests must be a list of objects.', ['manifests']));
  for (const [i, item] of Array.isArray(inline) ? inline.entries() : [])
    await add(['manifests'], () => {
      const found = item === null || isOpen(item) ? [] : unpacked(item, () => `manifests[${i}]`);
      isKnown &&= !isOpen(item) && found.every(({manifest}) => identityIsKnown(manifest));
      return found.filter(({manifest}) => identityIsKnown(manifest)).map((it) => ({...it, isHcl: true}));
    });

  const folder = textAt(config, 'kustomize');
  if (folder)
    await add(['kustomize'], async () => {
      const found = parse(await renderOverlay(folder, session), `what kustomize made of ${folder}`);
      if (!found.length) throw new Error(`kustomize made no object of ${folder}.`);
      return asPublic(found);
    });

  throwAll(problems);
  if (!isKnown) return {digest: UNKNOWN};
  if (!manifests.length)
    throw new Problem('The bundle has no object', 'Its input is empty. To remove all its objects, destroy the bundle.');
  const wanted = wantedObjects(manifests, options);
  const objects = [...wanted.keys()].sort().map((key) => wanted.get(key)?.object ?? null);
  return {
    wanted,
    digest: containsUnknown(objects)
      ? UNKNOWN
      : digest(
          objects.map((it) => digest(it, 22)),
          22,
        ),
  };
}

/** Whether it is not known yet how many objects this is. */
const isOpen = (item: Json): boolean =>
  item === UNKNOWN || (isObject(item) && String(item.kind).endsWith('List') && containsUnknown(item.items));
