// `moved` blocks to and from kubernetes_manifest. They only convert state, and the refresh that follows asks the cluster.
import {EMPTY_RECORD} from '../../provider/engine/apply/options.ts';
import {objectOfMoved} from '../../provider/engine/typed/moved.ts';
import {contentOf} from '../../provider/objects/content.ts';
import {manifestsIn} from '../../provider/objects/manifests.ts';
import {withMetadata, type KubeObject} from '../../provider/objects/object.ts';
import {describeRef, refIn} from '../../provider/objects/reference.ts';
import {sensitivePaths, withoutSensitive} from '../../provider/objects/sensitive.ts';
import {omit, textIn, type Json, type JsonObject} from '../../provider/support/json.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {toDynamic} from '../../provider/terraform/dynamic.ts';
import {blockFromJson} from '../../provider/terraform/schema.ts';
import type {State} from '../../provider/terraform/value.ts';
import {kinds} from '../kinds.ts';
import {manifestBlock} from './arguments.ts';
import {lastSeenObject, withoutOmitted} from './object.ts';
import {storedRef} from './state.ts';
import {formatTracking, trackingOf} from './tracking.ts';

/** The object that a manifest's stored state stands for. */
export function objectOfManifest(json: Json): JsonObject {
  const state = blockFromJson(json, manifestBlock);
  const [object, tracking] = [lastSeenObject(state), trackingOf(state)];
  if (tracking?.createUnconfirmed)
    throw new Problem(
      'Cannot move this resource',
      `${describeRef(storedRef(state))} has not been read since its create. Apply once without the moved block.`,
    );
  return withMetadata(object, {uid: tracking?.uid});
}

function objectOfKubectlManifest(json: Json): KubeObject {
  const [first] = manifestsIn(textIn(json, 'yaml_body') ?? '');
  if (!first) throw new Problem('Cannot move this resource', 'Its yaml_body holds no manifest.');
  const {manifest} = first;
  const namespace = textIn(json, 'override_namespace') ?? textIn(json, 'namespace') ?? refIn(manifest).namespace;
  const [name, uid] = [textIn(json, 'name') ?? refIn(manifest).name, textIn(json, 'uid')];
  return withMetadata(manifest, {name, namespace, uid});
}

async function objectOfSource(type: string, version: number, json: Json): Promise<KubeObject | undefined> {
  if (type === 'kubectl_manifest') return objectOfKubectlManifest(json);
  const [, entry] =
    Object.entries(kinds).find(([name, {old}]) => [name, old].some((one) => type === `kubernetes_${one}`)) ?? [];
  return entry && objectOfMoved((await entry.load()).default, version, json);
}

/** As after an import, a Secret's values are left out, since a plan would print them. */
export async function movedState(type: string, version: number, json: Json): Promise<State | undefined> {
  const source = await objectOfSource(type, version, json);
  if (!source) return undefined;
  const defined = (object: JsonObject) => Object.entries(object).filter(([, value]) => value !== undefined);
  const content = contentOf(withoutSensitive(source, sensitivePaths(undefined, source)));
  const metadata = Object.fromEntries(defined(content.metadata));
  const object = {...Object.fromEntries(defined(content)), metadata};
  return {
    manifest: toDynamic({...object, metadata: omit(metadata, metadata.generateName ? ['name'] : [])}),
    object: toDynamic(withoutOmitted(object, {})),
    tracking: formatTracking({...EMPTY_RECORD, uid: source.metadata.uid, imported: true, moved: true}),
    field_manager: [],
    timeouts: [],
    wait: [],
  };
}
