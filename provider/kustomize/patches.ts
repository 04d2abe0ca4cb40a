// Has kustomize patch some objects. It sees only those that a patch selects, so all others stay exactly as they are.
import {writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import type {Session} from '../engine/session/session.ts';
import {messageOf} from '../kube/errors.ts';
import {manifestsIn} from '../objects/manifests.ts';
import {decodeYaml} from '../objects/yaml/decode.ts';
import {stringifyForYaml} from '../support/exact-json.ts';
import {dig, isObject, objectOf, textIn, type JsonObject} from '../support/json.ts';
import {inScratch} from '../support/scratch.ts';
import {Problem} from '../terraform/diagnostics.ts';
import {build} from './build.ts';

export interface Patch {
  /** With kustomize's names: group, version, kind, name, namespace, labelSelector and annotationSelector. */
  target?: Record<string, string | undefined>;
  /** A strategic merge patch or a JSON patch, as YAML. */
  patch: string;
}

const problem = (patch: number, detail: string) => new Problem(`Invalid patches[${patch}]`, detail, ['patches', patch]);

/** A strategic merge patch without a target names its object. */
function parsed({target, patch}: Patch, i: number) {
  let documents;
  try {
    documents = decodeYaml(patch).flatMap(({value}) => (value === null ? [] : [value]));
  } catch (error) {
    throw problem(i, `${messageOf(error)}.`);
  }
  const [body] = documents;
  if (documents.length !== 1 || !(Array.isArray(body) || isObject(body)))
    throw problem(i, 'patch must be one map, for a strategic merge, or one list, for a JSON patch.');
  const [kind, name, namespace] = [
    textIn(body, 'kind'),
    ...['name', 'namespace'].map((it) => textIn(body, 'metadata', it)),
  ];
  if (!target && !(kind && name)) throw problem(i, 'It needs a target, unless the patch has a kind and a name.');
  // kustomize wants a kind and a name even where a target makes them irrelevant.
  const whole = Array.isArray(body)
    ? body
    : {apiVersion: 'v1', kind: 'Any', ...body, metadata: {name: 'any', ...objectOf(body.metadata)}};
  const literal = (text?: string) => text?.replace(/\./g, '\\.');
  return {
    target: target ?? {kind, name: literal(name), namespace},
    patch: stringifyForYaml(whole),
    deletes: dig(body, '$patch') === 'delete',
  };
}

/** Throws if a patch cannot be read. */
export const checkPatches = (patches: readonly Patch[]): void => patches.forEach(parsed);

type Numbered = [index: number, object: JsonObject];

/** kustomize leaves an object with this annotation out. */
const LOCAL = 'config.kubernetes.io/local-config';
const HIDDEN_LOCAL = 'bowline/local-config';

function renamed(object: JsonObject, from: string, to: string): JsonObject {
  const {[from]: value, ...others} = objectOf(dig(object, 'metadata', 'annotations'));
  if (value === undefined) return object;
  return {...object, metadata: {...objectOf(object.metadata), annotations: {...others, [to]: value}}};
}

async function run(objects: readonly JsonObject[], patch: JsonObject, i: number, session: Session) {
  const output = await inScratch(async (folder) => {
    await writeFile(
      join(folder, 'objects.yaml'),
      objects.map((it) => stringifyForYaml(renamed(it, LOCAL, HIDDEN_LOCAL))).join('\n---\n'),
    );
    const kustomization = {resources: ['objects.yaml'], patches: [patch], sortOptions: {order: 'fifo'}};
    await writeFile(join(folder, 'kustomization.yaml'), stringifyForYaml(kustomization));
    return build(folder, [], session).catch((error: unknown) => {
      session.signal.throwIfAborted();
      throw problem(i, messageOf(error).replaceAll(folder, ''));
    });
  });
  const made = manifestsIn(output).map(({manifest}) => renamed(manifest, HIDDEN_LOCAL, LOCAL));
  // Only their order says which object is which.
  if (made.length === objects.length) return made;
  throw problem(i, `kustomize made ${made.length} objects of ${objects.length}. To delete one, use "$patch: delete".`);
}

/** kustomize says which objects a target selects, when it is given only their metadata and a patch that marks them. */
async function selectedBy(target: JsonObject, objects: readonly Numbered[], i: number, session: Session) {
  const candidates = objects.filter(([, {kind}]) => !/^\w+$/.test(String(target.kind ?? '')) || target.kind === kind);
  if (!candidates.length) return [];
  const stubs = candidates.map(([, {apiVersion, kind, metadata}]) => ({apiVersion, kind, metadata}));
  const patch = stringifyForYaml([{op: 'add', path: '/selected', value: true}]);
  const marked = await run(stubs, {target, patch}, i, session);
  return candidates.filter((_, k) => marked[k]?.selected);
}

/** Each object as the patches leave it: the very same one if none has met it, and undefined if one has deleted it. */
export async function patched(objects: readonly JsonObject[], patches: readonly Patch[], session: Session) {
  const result: (JsonObject | undefined)[] = [...objects];
  for (const [i, {target, patch, deletes}] of patches.map(parsed).entries()) {
    const named = [...result.entries()].filter((it): it is Numbered => Boolean(textIn(it[1], 'metadata', 'name')));
    const selected = await selectedBy(target, named, i, session);
    if (!selected.length) {
      const terms = Object.entries(target).flatMap(([key, value]) => (value ? [`${key} "${value}"`] : []));
      throw problem(i, `Its target matches no object: ${terms.join(', ')}. Hooks and crds/ cannot be patched.`);
    }
    const made = deletes
      ? []
      : await run(
          selected.map(([, it]) => it),
          {target, patch},
          i,
          session,
        );
    selected.forEach(([index], k) => void (result[index] = made[k]));
  }
  return result;
}
