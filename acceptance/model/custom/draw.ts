// The steps that are drawn for a custom object.
import {dig, type Json, type JsonObject} from '../../../provider/support/json.ts';
import {leaves, parsePath, type JsonPath} from '../json-paths.ts';
import type {Random} from '../random.ts';
import type {Edit, Step} from '../steps.ts';
import {VERSIONS} from './definition.ts';
import {ADDITIONS, RESPELLS} from './other-manager.ts';

const MAPS: Json[] = [{}, {a: '1'}, {a: '2', b: '1'}, {b: '2'}];
const LISTS: Json[] = [[], ['a'], ['a', 'b'], ['b', 'a'], ['c', 'b']];
const [HTTP, DNS] = [
  {name: 'http', port: 80, options: {a: '1'}},
  {name: 'dns', port: 53, protocol: 'UDP'},
];

const VALUES: Record<string, Json[]> = {
  'metadata.labels': MAPS,
  'metadata.annotations': MAPS,
  'spec.size': [0, 1, 2],
  'spec.interval': ['60s', '120s'],
  'spec.zone': ['east', 'west'],
  'spec.tls': [{}, {enabled: false}, {issuer: {}}, {enabled: true, issuer: {name: 'a'}}],
  'spec.retry': [{}, {attempts: 5}, {backoff: 'slow'}, {attempts: 3, backoff: 'fast'}],
  'spec.settings': MAPS,
  'spec.limits': [{}, {a: {}}, {a: {most: 1}}, {a: {most: 2, unit: 'all'}, b: {most: 1}}],
  'spec.selector': MAPS,
  'spec.ports': [[], [HTTP], [HTTP, DNS], [DNS, HTTP], [{name: 'http', options: {}}], [{name: 'dns'}]],
  'spec.routes': [
    [],
    [{host: 'a'}],
    [{host: 'a', port: 80, headers: {a: '1'}}],
    [
      {host: 'a', port: 443},
      {host: 'a', headers: {b: '1'}},
    ],
  ],
  'spec.tags': LISTS,
  'spec.args': [...LISTS, ['a', 'a']],
  'spec.rules': [[], [{}], [{name: 'a'}], [{name: 'b', action: 'deny'}, {name: 'a'}]],
  'spec.source': [{git: {url: 'a'}}, {git: {url: 'b', branch: 'next'}}, {image: {name: 'a'}}, {image: {}}],
  'spec.sink': [{file: 'a'}, {http: {url: 'a'}}, {http: {}}],
  'spec.values': [
    {},
    {a: 1},
    {a: {b: {c: true}}},
    {a: {b: {}}, d: 'text'},
    {a: ['x', {y: 1}], d: {e: 1}},
    {d: [{name: 'x', e: {f: 1}}, {name: 'y'}]},
  ],
};

function setting(random: Random, field = random.pick(Object.keys(VALUES)) ?? ''): Edit {
  return {path: parsePath(field), value: random.pick(VALUES[field] ?? [])};
}

/** Drops or empties something at any depth. */
function removal(random: Random, values: JsonObject): Edit {
  const set = Object.keys(VALUES).filter((field) => dig(values, ...parsePath(field)) !== undefined);
  const field = parsePath(random.pick(set) ?? 'spec.size');
  const leaf: JsonPath = random.pick(leaves(dig(values, ...field), field)) ?? field;
  const path = leaf.slice(0, random.pick([...leaf.keys()].slice(1).map((i) => i + 1)));
  const found = dig(values, ...path);
  return typeof found === 'object' && random.chance(0.4) ? {path, value: Array.isArray(found) ? [] : {}} : {path};
}

function versionEdits(random: Random): Edit[] {
  const version = random.pick(VERSIONS);
  return [
    {path: ['version'], value: version},
    {path: ['served'], value: VERSIONS.filter((name) => name === version || random.chance(0.4))},
  ];
}

export const firstStep = (random: Random): Step => ({
  sort: 'create',
  edits: Object.keys(VALUES).flatMap((field) => (random.chance(0.6) ? [setting(random, field)] : [])),
});

export function nextStep(random: Random, values: JsonObject): Step {
  const edit = () => (random.chance(0.5) ? setting(random) : removal(random, values));
  const perhaps = () => (random.chance(0.6) ? [edit()] : []);
  const unknown = setting(random);
  const draws: [number, () => Step][] = [
    [5, () => ({sort: 'change', edits: [edit(), ...perhaps()]})],
    [1, () => ({sort: 'unknown, other', edits: [unknown], unknown: unknown.path})],
    [0.5, () => ({sort: 'change', edits: [setting(random, 'spec.zone')]})],
    [1, () => ({sort: 'variant', edits: [...versionEdits(random), ...perhaps()]})],
    [1, () => ({sort: 'import', edits: []})],
    [2, () => ({sort: 'other manager', edits: perhaps(), write: random.pick(Object.keys(ADDITIONS))})],
    [1, () => ({sort: 'other manager', edits: perhaps(), write: RESPELLS})],
  ];
  return random.pick(draws, ([weight]) => weight)?.[1]() ?? {sort: 'import', edits: []};
}
