// The kinds that CustomResourceDefinitions serve, from files or from a cluster.
import {readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {listAll} from '../../provider/engine/reads/listing.ts';
import {readText} from '../../provider/kube/files.ts';
import {DEFINITIONS} from '../../provider/objects/built-in.ts';
import {decodeYaml} from '../../provider/objects/yaml/decode.ts';
import {arrayOf, dig, objectOf, textIn, type Json, type JsonObject} from '../../provider/support/json.ts';
import {sessionFor, type ClusterOptions} from '../connection.ts';
import {causeOf} from '../report.ts';

/** These become paths and identifiers. The server's own rules are as strict. */
const GROUP = /^[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+$/;
const KIND = /^[A-Za-z][A-Za-z0-9-]*$/;
const VERSION = /^[a-z][a-z0-9-]*$/;

/** One served version of a CRD. */
export interface CustomKind {
  group: string;
  version: string;
  kind: string;
  namespaced: boolean;
  deprecated: boolean;
  schema: JsonObject;
}

function servedBy(crd: Json, place: string): CustomKind[] {
  const checked = (field: string, value: Json | undefined, form: RegExp, example: string): string => {
    if (typeof value === 'string' && form.test(value)) return value;
    throw new Error(`The CRD in ${place} needs a valid ${field}, such as "${example}".`);
  };
  if (textIn(crd, 'apiVersion') !== DEFINITIONS.apiVersion)
    throw new Error(`The CRD in ${place} is not ${DEFINITIONS.apiVersion}. Use a newer file, or --crd-from-cluster.`);
  const spec = objectOf(dig(crd, 'spec'));
  const group = checked('spec.group', spec.group, GROUP, 'example.com');
  const kind = checked('spec.names.kind', dig(spec, 'names', 'kind'), KIND, 'Widget');
  return arrayOf(spec.versions)
    .filter((entry) => dig(entry, 'served') === true)
    .map((entry) => ({
      group,
      kind,
      version: checked('name for each version', dig(entry, 'name'), VERSION, 'v1'),
      namespaced: spec.scope !== 'Cluster',
      deprecated: dig(entry, 'deprecated') === true,
      schema: objectOf(dig(entry, 'schema', 'openAPIV3Schema')),
    }));
}

/** A document is an object, or a list of them as `kubectl get -o yaml` prints it. */
const objectsIn = (json: Json): Json[] =>
  Array.isArray(json) ? json : textIn(json, 'kind')?.endsWith('List') ? arrayOf(dig(json, 'items')) : [json];

function documentsOf(file: string) {
  const text = readText(file, 'the CRD file');
  try {
    return decodeYaml(text);
  } catch (cause) {
    const advice = text.includes('{{')
      ? 'If it is a chart\'s template, render it with "helm template".'
      : 'Correct it.';
    throw new Error(`${file}: ${causeOf(cause)}. ${advice}`, {cause});
  }
}

const filesAt = (path: string): string[] =>
  statSync(path, {throwIfNoEntry: false})?.isDirectory()
    ? readdirSync(path, {recursive: true, encoding: 'utf8'})
        .filter((name) => /\.(ya?ml|json)$/i.test(name) && !/(^|\/)\./.test(name))
        .sort()
        .map((name) => join(path, name))
    : [path];

/** In a file, or in the YAML and JSON files below a folder. */
export function kindsInPath(path: string): CustomKind[] {
  const crds = filesAt(path).flatMap((file) =>
    documentsOf(file).flatMap(({value}, i) =>
      objectsIn(value)
        .filter((object) => textIn(object, 'kind') === DEFINITIONS.kind)
        .map((crd) => servedBy(crd, `${file}, document ${i + 1},`)),
    ),
  );
  if (!crds.length)
    throw new Error(`${path} holds no ${DEFINITIONS.kind}. Give --crd only YAML or JSON files, or folders, that do.`);
  if (!crds.flat().length) throw new Error(`No CRD in ${path} serves a version. Set "served: true" on one.`);
  return crds.flat();
}

export async function kindsInCluster(options: ClusterOptions): Promise<CustomKind[]> {
  const crds = await listAll(DEFINITIONS, {}, {...sessionFor(options), retry: 'short'});
  if (!crds.length) throw new Error('The cluster has no CRD. Install them first, or name their file with --crd.');
  return crds.flatMap((crd) => servedBy(crd, 'the cluster'));
}
