import {isUtf8} from 'node:buffer';
import type {V1Secret} from '@kubernetes/client-node';
import {isTerraform} from '../../provider/objects/managers.ts';
import {Ownership} from '../../provider/objects/ownership.ts';
import {TOKEN_SECRET_TYPE} from '../../provider/objects/readiness.ts';
import {
  bool,
  containsUnknown,
  dig,
  Field,
  int,
  isBlank,
  isEmptyObject,
  map,
  namespaced,
  objectOf,
  own,
  put,
  resource,
  rules,
  sameJson,
  scalars,
  string,
  textMapOf,
  UNKNOWN,
  unsupported,
  type ApiType,
  type Conversion,
  type JsonObject,
  type KindOptions,
  type Report,
  type State,
} from '../../provider/schema/index.ts';
import {immutableFlag} from '../shared/immutable-data.ts';
import {namespacedMetadata} from '../shared/metadata.ts';

const TOKEN_KEYS = ['token', 'ca.crt', 'namespace', 'service-ca.crt'];

/** The two arguments that fill the API's one `data`, each with its write-only twin. */
const DATA_ARGUMENTS = [
  {name: 'data', scalar: scalars.encodedText},
  {name: 'binary_data', scalar: scalars.base64},
];

const isWriteOnly = (state: State | null, name: string) => !isBlank(state?.[`${name}_wo_revision`]);

/** State does not hold write-only data, so only the cluster can tell whether a first revision changes it. */
const frozenData = <T extends ApiType>(field: Field<T>, stays?: (before: JsonObject, after: JsonObject) => boolean) =>
  field.immutable({
    when: 'once `immutable` is set',
    test({object: {before, after, live}}) {
      const hasRevision = (model: JsonObject) => Boolean(model.dataWoRevision || model.binaryDataWoRevision);
      return (
        live.immutable === true &&
        !stays?.(before, after) &&
        (hasRevision(after) && !hasRevision(before) ? 'unsure' : true)
      );
    },
  });

const allData = ({data, binaryData}: JsonObject) => ({...objectOf(data), ...objectOf(binaryData)});

/** A key that moves between the two arguments with its bytes, as after an import's guess, changes nothing. */
const onlyMovesKeys = (before: JsonObject, after: JsonObject) =>
  !containsUnknown([after.data ?? null, after.binaryData ?? null]) &&
  !sameJson(before.binaryData, after.binaryData) &&
  sameJson(allData(before), allData(after));

const values = (doc: string, scalar: scalars.Scalar) =>
  frozenData(
    map(doc, scalar, rules.dataKey).sensitive().serverDefault().serverFills(null).foreignAdditions('show'),
    onlyMovesKeys,
  );

const revision = (name: string) =>
  frozenData(
    int(`Raise it to send \`${name}\` again, which Terraform cannot compare.`, rules.positive).local({
      triggersWrite: true,
    }),
  );

const convert: Conversion = {
  toApi({binaryData, ...model}) {
    const data = allData({...model, binaryData});
    return {...model, immutable: model.immutable || undefined, data: Object.keys(data).length ? data : undefined};
  },

  /** State decides which argument a key belongs to. Beside write-only data, no key is read that state lacks. */
  fromApi(object, known) {
    const [data, binaryData]: [JsonObject, JsonObject] = [{}, {}];
    const blind = known && DATA_ARGUMENTS.some(({name}) => isWriteOnly(known.state, name));
    for (const [key, value] of Object.entries(objectOf(object.data))) {
      if (own(objectOf(known?.model.binaryData), key) !== undefined) put(binaryData, key, value);
      else if (own(objectOf(known?.model.data), key) !== undefined) put(data, key, value);
      else if (!blind) put(isUtf8(Buffer.from(String(value), 'base64')) ? data : binaryData, key, value);
    }
    return {...object, data, binaryData};
  },
};

function checkData(config: State, report: Report): void {
  const doubled = Object.keys(textMapOf(config.binary_data)).filter(
    (key) => own(textMapOf(config.data), key) !== undefined,
  );
  if (doubled.length)
    report.error('A key is set twice', `Both data and binary_data have ${doubled.join(', ')}.`, ['binary_data']);

  for (const {name} of DATA_ARGUMENTS) {
    const [secret, counter] = [`${name}_wo`, `${name}_wo_revision`];
    if (config[secret] === UNKNOWN && isBlank(config[counter])) continue;
    if (config[secret] != null && isBlank(config[counter])) {
      report.error(`${secret} needs ${counter}`, `Without ${counter} = 1 or more, the data would never be sent.`, [
        secret,
      ]);
    }
    if (config[secret] == null && typeof config[counter] === 'number' && config[counter]) {
      report.error(`${counter} needs ${secret}`, 'There is no data for the revision to stand for.', [counter]);
    }
    if (config[secret] != null && config[name] !== UNKNOWN && !isBlank(config[name])) {
      report.error(`${secret} conflicts with ${name}`, 'Use one of the two.', [secret]);
    }
  }
}

/** A key lives in one argument only, and what is now write-only leaves the state. */
const adjustPlan: KindOptions['adjustPlan'] = (planned, {config}) => {
  const configuredKeys = DATA_ARGUMENTS.flatMap(({name}) => Object.keys(textMapOf(config[name])));
  const writeOnly = DATA_ARGUMENTS.some(({name}) => isWriteOnly(config, name));
  const adjusted = {...planned};
  for (const {name} of DATA_ARGUMENTS) {
    if (!isBlank(config[name]) || isBlank(planned[name])) continue;
    const kept = Object.entries(textMapOf(planned[name]));
    if (writeOnly) adjusted[name] = config[name] ?? null;
    else if (DATA_ARGUMENTS.some((argument) => config[argument.name] === UNKNOWN)) adjusted[name] = UNKNOWN;
    else if (kept.some(([key]) => configuredKeys.includes(key))) {
      adjusted[name] = Object.fromEntries(kept.filter(([key]) => !configuredKeys.includes(key)));
    }
  }
  return adjusted;
};

const addWriteOnly: KindOptions['addWriteOnly'] = (object, {prior, config, live}, keys) => {
  const data: JsonObject = {...objectOf(object.data)};
  const changed = DATA_ARGUMENTS.filter(
    ({name}) => (prior?.[`${name}_wo_revision`] || 0) !== (config[`${name}_wo_revision`] || 0),
  );
  // Keys that leave state because the data is now write-only stay in the Secret, unless Terraform had written them.
  for (const {name} of DATA_ARGUMENTS.some((argument) => isWriteOnly(config, argument.name)) ? DATA_ARGUMENTS : []) {
    for (const key of isBlank(config[name]) ? Object.keys(textMapOf(prior?.[name])) : []) {
      const {owners} = Ownership.of(live ?? {}).at(['data', key]);
      if (!owners.length || !owners.every(isTerraform)) put(data, key, dig(live, 'data', key));
    }
  }
  if (!changed.length && isEmptyObject(data)) return object;
  const stillSet = new Set(
    DATA_ARGUMENTS.flatMap(({name}) => [name, `${name}_wo`]).flatMap((name) => Object.keys(textMapOf(config[name]))),
  );
  for (const {name, scalar} of changed) {
    // The merge never saw these keys, so the patch is told of their removal by a null.
    for (const key of keys[name] ?? []) if (!stillSet.has(key)) put(data, key, null);
    const written = Object.entries(textMapOf(config[`${name}_wo`]));
    for (const [key, value] of written) put(data, key, scalar.toApi(value));
    keys[name] = written.map(([key]) => key);
  }
  return {...object, data};
};

export default resource<V1Secret>({
  doc: 'A Secret: credentials that pods read as files or variables. Unless it is write-only, its data is in state.',
  api: namespaced('v1', 'Secret', 'secrets'),
  fields: {
    metadata: namespacedMetadata(),
    type: string('What the data is for, which decides the keys that it must have.').default('Opaque').immutable(),
    data: values('Plain text, by key. Left unset, the data is for others to fill.', scalars.encodedText).filledWhen(
      (object, key) => object.type === TOKEN_SECRET_TYPE && TOKEN_KEYS.includes(key ?? ''),
    ),
    immutable: immutableFlag,
    stringData: unsupported('The `data` argument takes plain text.'),
  },
  extra: {
    binaryData: values('Bytes in base64, by key.', scalars.base64),
    dataWo: map('As `data`, but never stored in state.', scalars.plainText, rules.dataKey).writeOnly(),
    dataWoRevision: revision('data_wo'),
    binaryDataWo: map('As `binary_data`, but never stored in state.', scalars.base64, rules.dataKey).writeOnly(),
    binaryDataWoRevision: revision('binary_data_wo'),
    waitForServiceAccountToken: bool('Waits until a Secret of the token type has been given its token.')
      .default(true)
      .local(),
  },
  check: checkData,
  convert,
  adjustPlan,
  addWriteOnly,
  secretValues: (config) =>
    DATA_ARGUMENTS.flatMap(({name}) => [name, `${name}_wo`]).flatMap((name) => Object.values(textMapOf(config[name]))),
  timeouts: {create: 1},
  wait: {on: ['create'], option: 'wait_for_service_account_token'},
  builtIn: (object) => /^(helm\.sh\/|bootstrap\.kubernetes\.io\/)/.test(String(object.type)),
});
