// Writes one object twice, as a typed resource and as a manifest, so that a scenario holds both to the same rule.
import {dig, isObject, type Json, type JsonObject} from '../../provider/support/json.ts';
import type {Scenario} from '../harness/index.ts';
import type {Outcome} from '../harness/workspace.ts';
import {manifest} from './manifest/manifests.ts';

export const FORMS = ['typed', 'manifest'] as const;
type Form = (typeof FORMS)[number];

const MAPS = ['annotations', 'capacity', 'data', 'labels', 'matchLabels', 'parameters', 'requests', 'stringData'];

/** A Service's selector is a map, and a workload's is a block. */
const isMap = (key: string, value: JsonObject) =>
  MAPS.includes(key) || (key === 'selector' && Object.values(value).some((item) => typeof item === 'string'));

const snakeCase = (name: string) => name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();

function argument(key: string, value: Json | undefined): string {
  if (value === undefined) return '';
  if (key === 'openAPIV3Schema') return `open_api_v3_schema = jsonencode(${JSON.stringify(value)})\n`;
  if (key === 'nfs') return `persistent_volume_source {\nnfs {\n${body(value as JsonObject)}}\n}\n`;
  if (Array.isArray(value) && value.some(isObject))
    return value.map((item) => argument(key.replace(/s$/, ''), item)).join('');
  if (isObject(value) && !isMap(key, value)) return `${snakeCase(key)} {\n${body(value)}}\n`;
  return `${key === 'stringData' ? 'data' : snakeCase(key)} = ${JSON.stringify(value)}\n`;
}

const body = (object: JsonObject): string =>
  Object.entries(object)
    .map(([key, value]) => argument(key, value))
    .join('');

/** The names of both twins of each label, sorted. */
export const twinNames = (...labels: string[]): string[] =>
  labels.flatMap((label) => FORMS.map((form) => `${form}-${label}`)).sort();

/** Two resources named `label`, for the objects "typed-LABEL" and "manifest-LABEL". */
export function twins(
  label: string,
  make: (name: string, form: Form) => JsonObject,
  more: Partial<Record<Form, string>> = {},
): string {
  const {apiVersion: _apiVersion, kind, ...content} = make(`typed-${label}`, 'typed');
  const type = `kubernetes_${snakeCase(String(kind))}_v1`;
  return (
    `resource "${type}" "${label}" {\n${body(content)}${more.typed ?? ''}\n}\n` +
    manifest(label, make(`manifest-${label}`, 'manifest'), more.manifest)
  );
}

/** Checks that both twins of each label have this action, and that no other resource of ours has any. */
export function expectActions(s: Scenario, {actions, errors}: Outcome, expected: Record<string, string>): void {
  s.t.deepEqual(errors, []);
  const found = Object.entries(actions)
    .filter(([address]) => address.startsWith('kubernetes_'))
    .map(([address, action]) => [
      address.replace('kubernetes_manifest.', 'manifest-').replace(/^kubernetes_\w+\./, 'typed-'),
      action,
    ]);
  const wanted = Object.entries(expected).flatMap(([label, action]) => twinNames(label).map((name) => [name, action]));
  s.t.deepEqual(Object.fromEntries(found), Object.fromEntries(wanted));
}

/** The twins that the summaries of the matching diagnostics name, sorted. */
export const namedIn = (diagnostics: string[], pattern: RegExp): string[] =>
  diagnostics
    .filter((text) => pattern.test(text))
    .map((text) => /(typed|manifest)-[a-z\d]+/.exec(text)?.[0] ?? text)
    .sort();

/** The addresses of both twins of each label, from state. */
export const addressesOf = (s: Scenario, ...labels: string[]): string[] =>
  s.tf
    .instances()
    .map(({address}) => address)
    .filter((address) => labels.some((label) => address.endsWith(`.${label}`)));

/** Import blocks for both twins of an object in the test's namespace. */
export const importTwins = (s: Scenario, label: string, apiVersion: string, kind: string): string =>
  `import {\nto = kubernetes_${snakeCase(kind)}_v1.${label}\nid = "${s.ns}/typed-${label}"\n}\n` +
  `import {\nto = kubernetes_manifest.${label}\nid = "apiVersion=${apiVersion},kind=${kind},namespace=${s.ns},name=manifest-${label}"\n}\n`;

/** The uids of the objects of these kinds in the test's namespace. */
export async function uidsOf(s: Scenario, ...kinds: string[]): Promise<Record<string, Json | undefined>> {
  const objects = await Promise.all(kinds.map((kind) => s.kube.list(kind)));
  return Object.fromEntries(
    objects.flatMap((list, i) =>
      list.map((object) => [`${kinds[i]} ${object.metadata.name}`, dig(object, 'metadata', 'uid')]),
    ),
  );
}
