import type {Registry} from '../provider/config/registry.ts';
import {typedDataSource} from '../provider/engine/typed/data-source.ts';
import {typedResource} from '../provider/engine/typed/resource.ts';
import {underDeprecatedName} from '../provider/schema/declared.ts';
import type {Json} from '../provider/support/json.ts';
import {lookups} from './data-sources/lookups.ts';
import {IDENTITY_VERSION_1, kinds, type KindEntry} from './kinds.ts';

const PREFIX = 'kubernetes_';

const typeNames = new Map<string, KindEntry>(
  Object.entries(kinds).flatMap(([name, entry]): [string, KindEntry][] =>
    entry.old
      ? [
          [name, entry],
          [entry.old, {...entry, supersededBy: name}],
        ]
      : [[name, entry]],
  ),
);

async function kindNamed(name: string) {
  const entry = typeNames.get(name);
  if (!entry) throw new Error(`No kind is registered as "${name}".`);
  return (await entry.load()).default;
}

/** The same for all names of one thing, such as "daemonset" and "daemon_set_v1". */
const family = (name: string) => name.replace(/_v\d\w*$|_/g, '');

const typed = [...typeNames].map(([name, {supersededBy}]) => {
  const twin = (type: string) => {
    const other = type.slice(PREFIX.length);
    return typeNames.has(other) && family(other) === family(name) ? kindNamed(other) : undefined;
  };
  const typeName = {
    type: PREFIX + name,

    identityVersion: IDENTITY_VERSION_1.has(name) ? (1 as const) : (0 as const),
    twin,
    objectOfManifest: async (json: Json) => (await import('./manifest/moved.ts')).objectOfManifest(json),
  };
  const load = async () => {
    const resource = typedResource(await kindNamed(name), typeName);
    const advice = `Use ${PREFIX}${supersededBy}. A moved block renames it without touching the object.`;
    return supersededBy ? underDeprecatedName(resource, typeName.type, advice) : resource;
  };
  return [typeName.type, load] as const;
});

const typedLookups = Object.entries(lookups).flatMap(([current, {old, ...lookup}]) =>
  (old ? [current, old] : [current]).map((name) => {
    const load = async () => {
      const dataSource = typedDataSource(await kindNamed(name), lookup);
      return name === old ? underDeprecatedName(dataSource, PREFIX + old, `Use ${PREFIX}${current}.`) : dataSource;
    };
    return [PREFIX + name, load] as const;
  }),
);

const anyKind = () => import('./data-sources/any-kind.ts');
const facts = () => import('./data-sources/cluster-facts.ts');
const manifestYaml = () => import('./functions/manifest-yaml.ts');
const signing = () => import('./credentials/certificate-signing-request.ts');
const tokens = () => import('./credentials/token-request.ts');

export const registry: Registry = {
  resources: {
    ...Object.fromEntries(typed),
    kubernetes_manifest: async () => (await import('./manifest/resource.ts')).manifestResource,
    kubernetes_bundle: async () => (await import('./bundle/resource.ts')).bundleResource,
    kubernetes_patch: async () => (await import('./patch/resource.ts')).patchResource,
    kubernetes_helm_release: async () => (await import('./helm/resource.ts')).helmReleaseResource,
    kubernetes_annotations: async () => (await import('./partial/annotations.ts')).default,
    kubernetes_config_map_v1_data: async () => (await import('./partial/data.ts')).configMapData,
    kubernetes_env: async () => (await import('./partial/env.ts')).default,
    kubernetes_labels: async () => (await import('./partial/labels.ts')).default,
    kubernetes_node_taint: async () => (await import('./partial/node-taint.ts')).default,
    kubernetes_secret_v1_data: async () => (await import('./partial/data.ts')).secretData,
    kubernetes_certificate_signing_request: async () => (await signing()).old,
    kubernetes_certificate_signing_request_v1: async () => (await signing()).current,
    kubernetes_token_request_v1: async () => (await tokens()).tokenRequest,
  },
  dataSources: {
    ...Object.fromEntries(typedLookups),
    kubernetes_all_namespaces: async () => (await facts()).allNamespaces,
    kubernetes_nodes: async () => (await facts()).nodes,
    kubernetes_resource: async () => (await anyKind()).oneObject,
    kubernetes_resources: async () => (await anyKind()).manyObjects,
    kubernetes_server_version: async () => (await facts()).serverVersion,
  },
  fleetDataSources: {
    kubernetes_helm_template: async () => (await import('./helm/template.ts')).default,
    kubernetes_fleet_endpoints: async () => (await import('./fleet/endpoints.ts')).default,
    kubernetes_placement: async () => (await import('./fleet/placement.ts')).default,
  },
  ephemerals: {
    kubernetes_secret_v1: async () =>
      (await import('./credentials/secret.ts')).ephemeralSecret(await kindNamed('secret_v1')),
    kubernetes_certificate_signing_request_v1: async () => (await signing()).ephemeral,
    kubernetes_token_request_v1: async () => (await tokens()).ephemeralToken,
  },
  actions: {kubernetes_rollout_restart: async () => (await import('./actions/rollout-restart.ts')).rolloutRestart},
  functions: {
    manifest_decode: async () => (await manifestYaml()).decodeFunction,
    manifest_decode_multi: async () => (await manifestYaml()).decodeMultiFunction(),
    manifest_encode: async () => (await manifestYaml()).encodeFunction,
  },
};
