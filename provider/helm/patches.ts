// A release's `patches`, applied to its rendered manifest.
import type {Session} from '../engine/session/session.ts';
import {patched, type Patch} from '../kustomize/patches.ts';
import {encodeYaml} from '../objects/yaml/encode.ts';
import {manifestsInFile} from './manifest.ts';

const HEAD = /^(?:---\n)?(?:# Source: (.*)\n)?/;

/** A document that no patch meets keeps its text, and every one the comment that names its template. */
export async function patchedManifest(manifest: string, patches: readonly Patch[], session: Session): Promise<string> {
  const documents = manifest.split(/^(?=---$)/m).map((text) => {
    const [head = '', file = "the release's manifest"] = HEAD.exec(text) ?? [];
    return {text, head, objects: manifestsInFile(text, file).map((it) => it.manifest)};
  });
  const all = documents.flatMap(({objects}) => objects);
  const results = new Map((await patched(all, patches, session)).map((result, i) => [all[i], result]));
  const texts = documents.map(({text, head, objects}) =>
    objects.every((object) => results.get(object) === object)
      ? text
      : objects
          .map((object) => results.get(object))
          .filter((object) => object !== undefined)
          .map((object) => (head.startsWith('---') ? head : `---\n${head}`) + encodeYaml(object))
          .join(''),
  );
  return texts.join('');
}
