import type {Registry} from '../provider/config/registry.ts';
import {typedDataSource} from '../provider/engine/typed/data-source.ts';
import {typedResource} from '../provider/engine/typed/resource.ts';
import type {Json} from '../provider/support/json.ts';
import {credentials} from './credentials/registry.ts';
import {lookups} from './data-sources/lookups.ts';
import {otherDataSources} from './data-sources/registry.ts';
import {fleet} from './fleet/registry.ts';
import {functions} from './functions/registry.ts';
import {IDENTITY_VERSION_1, kinds, type KindEntry} from './kinds.ts';
import {partials} from './partial/registry.ts';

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
    supersededBy: supersededBy && PREFIX + supersededBy,
    identityVersion: IDENTITY_VERSION_1.has(name) ? (1 as const) : (0 as const),
    twin,
    objectOfManifest: async (json: Json) => (await import('./manifest/moved.ts')).objectOfManifest(json),
  };
  return [typeName.type, async () => typedResource(await kindNamed(name), typeName)] as const;
});

const typedLookups = Object.entries(lookups).flatMap(([current, {old, ...lookup}]) =>
  (old ? [current, old] : [current]).map((name) => {
    const typeName = {type: PREFIX + name, supersededBy: name === old ? PREFIX + current : undefined};
    return [typeName.type, async () => typedDataSource(await kindNamed(name), lookup, typeName)] as const;
  }),
);

const ephemeralSecret = async () =>
  (await import('./credentials/secret.ts')).ephemeralSecret(await kindNamed('secret_v1'));

const parts: Partial<Registry>[] = [
  {resources: Object.fromEntries(typed), dataSources: Object.fromEntries(typedLookups)},
  {resources: {kubernetes_manifest: async () => (await import('./manifest/resource.ts')).manifestResource}},
  {resources: {kubernetes_bundle: async () => (await import('./bundle/resource.ts')).bundleResource}},
  {resources: {kubernetes_patch: async () => (await import('./patch/resource.ts')).patchResource}},
  {resources: {kubernetes_helm_release: async () => (await import('./helm/resource.ts')).helmReleaseResource}},
  {dataSources: otherDataSources, functions},
  {ephemerals: {kubernetes_secret_v1: ephemeralSecret}},
  {actions: {kubernetes_rollout_restart: async () => (await import('./actions/rollout-restart.ts')).rolloutRestart}},
  partials,
  credentials,
  fleet,
];

const gather = <K extends keyof Registry>(section: K): Registry[K] =>
  Object.assign({}, ...parts.map((part) => part[section]));

export const registry: Registry = {
  resources: gather('resources'),
  dataSources: gather('dataSources'),
  fleetDataSources: gather('fleetDataSources'),
  ephemerals: gather('ephemerals'),
  actions: gather('actions'),
  functions: gather('functions'),
};
