// The two ways to write a built-in kind: as its typed resource, and as a manifest.
import {dig, isObject, type Json, type JsonObject} from '../../provider/support/json.ts';
import {blockFromJson, type Block} from '../../provider/terraform/schema.ts';
import {Dynamic, isState, UNKNOWN, type State, type Type, type Value} from '../../provider/terraform/value.ts';
import {differences, withValue, type JsonPath} from './json-paths.ts';
import type {ApiKind, Form} from './subject.ts';

function withUnknown(value: Value | undefined, [step, ...rest]: JsonPath): Value {
  if (step === undefined) return UNKNOWN;
  if (Array.isArray(value)) return value.map((item, i) => (i === step ? withUnknown(item, rest) : item));
  return isState(value) ? {...value, [step]: withUnknown(value[step], rest)} : null;
}

/** Nothing becomes ready on a server without controllers. */
const withoutWaits = ({attributes}: Block): JsonObject => ({
  ...Object.fromEntries(Object.keys(attributes).flatMap((name) => (name.startsWith('wait_') ? [[name, false]] : []))),
  target_state: ['Pending'],
});

export const typedForm = (type: string, sends: (planned: State) => JsonObject): Form => ({
  name: 'typed',
  type,
  config(values, block, unknown) {
    const config = blockFromJson({...values, ...withoutWaits(block)}, block);
    return unknown ? (withUnknown(config, unknown) as State) : config;
  },
  sends: (_values, planned) => sends(planned),
  importId: (name, namespace) => (namespace ? `${namespace}/${name}` : name),
});

function typeOf(json: Json | undefined): Type {
  if (Array.isArray(json)) return ['tuple', json.map(typeOf)];
  if (isObject(json)) return ['object', Object.fromEntries(Object.keys(json).map((key) => [key, typeOf(json[key])]))];
  if (json == null) return 'dynamic';
  return typeof json === 'boolean' ? 'bool' : typeof json === 'number' ? 'number' : 'string';
}

export function manifestForm({apiVersion, kind}: ApiKind, written: (values: JsonObject) => JsonObject): Form {
  /** Where a value ends up in the manifest: the part that changes when it is dropped. */
  function locate(values: JsonObject, path: JsonPath): JsonPath | undefined {
    const manifest = written(values);
    const key = path.at(-1) ?? '';
    const [found] = differences(manifest, written(withValue(values, path, undefined)));
    if (!found || dig(manifest, ...found) === undefined) return undefined;
    const isEntry = typeof dig(values, ...path) !== 'object' && dig(manifest, ...found, key) !== undefined;
    return isEntry ? [...found, key] : found;
  }

  return {
    name: 'manifest',
    type: 'kubernetes_manifest',
    config(values, block, unknown) {
      const manifest = written(values);
      const path = unknown && locate(values, unknown);
      const value = path ? withUnknown(manifest, path) : manifest;
      return {...blockFromJson({}, block), manifest: new Dynamic(typeOf(manifest), value)};
    },
    sends: written,
    importId: (name, namespace) =>
      `apiVersion=${apiVersion},kind=${kind},${namespace ? `namespace=${namespace},` : ''}name=${name}`,
  };
}
