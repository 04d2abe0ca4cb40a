import type {Registry} from '../provider/engine/provider.ts';
import {typedResource} from '../provider/engine/typed/typed-resource.ts';
import {others} from './custom/registry.ts';
import {fleet} from './fleet/registry.ts';
import {IDENTITY_VERSION_1, kinds, type Entry} from './kinds.ts';
import {manifests} from './manifest/registry.ts';
import {partials} from './partial/registry.ts';

const PREFIX = 'kubernetes_';

const typeNames = new Map<string, Entry>(
  Object.entries(kinds).flatMap(([name, entry]): [string, Entry][] =>
    entry.old
      ? [
          [name, entry],
          [entry.old, {...entry, supersededBy: name}],
        ]
      : [[name, entry]],
  ),
);

/** The same for all names of one thing, such as "daemonset" and "daemon_set_v1". */
const family = (name: string) => name.replace(/_v\d\w*$|_/g, '');

const typed = [...typeNames].map(([name, {load, supersededBy}]) => {
  const twin = (type: string) => {
    const other = type.slice(PREFIX.length);
    return family(other) === family(name)
      ? typeNames
          .get(other)
          ?.load()
          .then((module) => module.default)
      : undefined;
  };
  const typeName = {
    type: PREFIX + name,
    supersededBy: supersededBy && PREFIX + supersededBy,
    identityVersion: IDENTITY_VERSION_1.has(name) ? (1 as const) : (0 as const),
    twin,
  };
  return [typeName.type, async () => typedResource((await load()).default, typeName)] as const;
});

const parts: Partial<Registry>[] = [{resources: Object.fromEntries(typed)}, manifests, partials, others, fleet];

const gather = <K extends keyof Registry>(section: K): Registry[K] =>
  Object.assign({}, ...parts.map((part) => part[section]));

export const registry: Registry = {
  resources: gather('resources'),
  dataSources: gather('dataSources'),
  fleetDataSources: gather('fleetDataSources'),
  ephemerals: gather('ephemerals'),
  functions: gather('functions'),
};
