// Reads all the inputs of a bundle into one list of manifests.
import {resolve} from 'node:path';
import {throwAll} from '../../provider/engine/bundle/messages.ts';
import type {BundleOptions} from '../../provider/engine/bundle/options.ts';
import {identityIsKnown, wantedObjects, type WantedObjects} from '../../provider/engine/bundle/wanted.ts';
import {asWriteOnly, isWriteOnly, plannedPartOf} from '../../provider/engine/bundle/write-only.ts';
import type {Session} from '../../provider/engine/session/session.ts';
import {messageOf} from '../../provider/kube/errors.ts';
import {decodeText} from '../../provider/kube/files.ts';
import {renderOverlay} from '../../provider/kustomize/build.ts';
import {patched, type Patch} from '../../provider/kustomize/patches.ts';
import type {KubeObject} from '../../provider/objects/object.ts';
import {manifestsIn, unpacked, type PlacedManifest} from '../../provider/objects/manifests.ts';
import {itemsOf, textAt} from '../../provider/schema/state.ts';
import {digest} from '../../provider/support/digest.ts';
import {containsUnknown, isObject, UNKNOWN, type Json, type JsonObject} from '../../provider/support/json.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {toJson} from '../../provider/terraform/dynamic.ts';
import {hasUnknown, type Path, type State, type Value} from '../../provider/terraform/value.ts';
import {patchesOf} from '../sets/patches.ts';
import {download, parseUrl, shownUrl} from './downloads.ts';
import {filesNamedBy, readManifestFile, refusingBroken} from './files.ts';

export interface Input {
  /** Undefined while it is not known which objects there are. */
  wanted?: WantedObjects;
  digest: string | typeof UNKNOWN;
  /** For a bundle with `urls`, the digest of its other sources. */
  localDigest?: string;
  /** Those are as they were last applied, so the rest was not read. */
  isSettled?: boolean;
}

const OVERLAY_OPTIONS = ['kustomize_helm', 'kustomize_load_anywhere'];
const NEEDED = [
  'files',
  'urls',
  'yaml',
  'yaml_wo',
  'yaml_wo_revision',
  'kustomize',
  ...OVERLAY_OPTIONS,
  'patches',
  'name',
  'namespace',
];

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

/** Collects the manifests of several sources, and all that is wrong with them. */
class Reading {
  readonly manifests: PlacedManifest[] = [];
  readonly problems: Problem[] = [];
  isKnown: boolean;

  constructor(
    private readonly config: State,
    private readonly session: Session,
  ) {
    this.isKnown = !NEEDED.some((name) => hasUnknown(config[name]));
  }

  async local(): Promise<void> {
    await this.files();
    const revision = String(this.config.yaml_wo_revision ?? 0);
    for (const [i, text] of knownTexts(this.config.yaml)) await this.add(['yaml', i], () => parse(text, `yaml[${i}]`));
    for (const [i, text] of knownTexts(this.config.yaml_wo))
      await this.add(['yaml_wo', i], () =>
        parse(text, `yaml_wo[${i}]`).map((it) => ({...it, manifest: asWriteOnly(it.manifest, revision)})),
      );
    await this.inline();
    await this.overlay();
  }

  async remote(): Promise<void> {
    const items = hasUnknown(this.config.urls) ? [] : itemsOf(this.config.urls);
    for (const [i, item] of items.entries())
      await this.add(['urls', i], async () => {
        const url = parseUrl(textAt(item, 'url') ?? '');
        const bytes = await download(url, textAt(item, 'sha256') ?? '', this.session.signal);
        const found = parse(
          refusingBroken(decodeText(bytes), () => bytes, shownUrl(url)),
          shownUrl(url),
        );
        if (!found.length) throw new Error(`${shownUrl(url)} holds no object.`);
        return asPublic(found);
      });
  }

  private async add(path: Path, read: () => Promise<PlacedManifest[]> | PlacedManifest[]): Promise<void> {
    try {
      for (const manifest of await read()) this.manifests.push(manifest);
    } catch (error) {
      this.session.signal.throwIfAborted();
      // Terraform quotes the line that an error points at, and that of an address may have a login.
      this.problems.push(
        new Problem(`Cannot read ${path[0]}`, messageOf(error), path[0] === 'urls' ? undefined : path),
      );
    }
  }

  private async files(): Promise<void> {
    const seen = new Set<string>();
    for (const [i, entry] of knownTexts(this.config.files))
      await this.add(['files', i], async () => {
        const paths = await filesNamedBy(entry);
        const fresh = paths.filter((path) => !seen.has(resolve(path)) && seen.add(resolve(path)));
        const found = fresh.flatMap((path) => parse(readManifestFile(path), path));
        // A download that failed leaves an empty file, which would prune all that it held.
        if (!found.length && fresh.length === paths.length) throw new Error(`${entry} holds no object.`);
        return asPublic(found);
      });
  }

  private async inline(): Promise<void> {
    const inline = toJson(this.config.manifests);
    if (inline === UNKNOWN) this.isKnown = false;
    else if (inline !== null && !Array.isArray(inline))
      this.problems.push(new Problem('Cannot read manifests', 'manifests must be a list of objects.', ['manifests']));
    for (const [i, item] of Array.isArray(inline) ? inline.entries() : [])
      await this.add(['manifests'], () => {
        const found = item === null || isOpen(item) ? [] : unpacked(item, () => `manifests[${i}]`);
        this.isKnown &&= !isOpen(item) && found.every(({manifest}) => identityIsKnown(manifest));
        return found.filter(({manifest}) => identityIsKnown(manifest)).map((it) => ({...it, isHcl: true}));
      });
  }

  private async overlay(): Promise<void> {
    const {config, session} = this;
    const folder = textAt(config, 'kustomize');
    if (!folder || OVERLAY_OPTIONS.some((name) => hasUnknown(config[name]))) return;
    const options = {enableHelm: config.kustomize_helm === true, loadAnywhere: config.kustomize_load_anywhere === true};
    await this.add(['kustomize'], async () => {
      const found = parse(await renderOverlay(folder, session, options), `what kustomize made of ${folder}`);
      if (!found.length) throw new Error(`kustomize made no object of ${folder}.`);
      return asPublic(found);
    });
  }
}

const digestOf = (objects: readonly JsonObject[]) =>
  containsUnknown([...objects])
    ? UNKNOWN
    : digest(
        objects.map((it) => digest(plannedPartOf(it as KubeObject), 22)),
        22,
      );

/** A patch is written in HCL and may hold a secret, so what it meets is no longer all from files. */
async function withPatches(manifests: PlacedManifest[], patches: Patch[], session: Session) {
  const results = await patched(
    manifests.map(({manifest}) => manifest),
    patches,
    session,
  );
  return manifests.flatMap((placed, i) => {
    const manifest = results[i];
    if (manifest === placed.manifest) return [placed];
    if (!isWriteOnly(placed.manifest)) return manifest ? [{...placed, manifest, isPublic: false}] : [];
    const detail = `Its target matches ${placed.place()}, which is sent only with a new revision. Edit that YAML instead.`;
    throw new Problem('A patch cannot change a write-only object', detail, ['patches']);
  });
}

/**
 * What is known of the input is checked even if the rest is not. Nothing is downloaded, and there are no objects, if the
 * local sources have the digest `settled`.
 */
export async function readInput(
  config: State,
  options: BundleOptions,
  session: Session,
  settled?: string,
): Promise<Input> {
  const [reading, patches] = [new Reading(config, session), patchesOf(config)];
  await reading.local();
  const local = digestOf(itemsOf(config.urls).length ? reading.manifests.map(({manifest}) => manifest) : []);
  const localDigest = itemsOf(config.urls).length && typeof local === 'string' ? local : undefined;
  if (settled && settled === localDigest && reading.isKnown && !reading.problems.length)
    return {digest: UNKNOWN, isSettled: true};
  await reading.remote();
  throwAll(reading.problems);
  const {manifests, isKnown} = reading;
  if (!isKnown || (patches.length && manifests.some(({manifest}) => containsUnknown(manifest))))
    return {digest: UNKNOWN};
  if (!manifests.length)
    throw new Problem('The bundle has no object', 'Its input is empty. To remove all its objects, destroy the bundle.');
  const wanted = wantedObjects(await withPatches(manifests, patches, session), options);
  const objects = [...wanted.keys()].sort().flatMap((key) => wanted.get(key)?.object ?? []);
  return {wanted, digest: digestOf(objects), localDigest};
}

/** Whether it is not known yet how many objects this is. */
const isOpen = (item: Json): boolean =>
  item === UNKNOWN || (isObject(item) && String(item.kind).endsWith('List') && containsUnknown(item.items));
