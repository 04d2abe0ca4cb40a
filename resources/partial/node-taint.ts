import {NODES} from '../../provider/objects/built-in.ts';
import {
  arrayOf,
  blocks,
  dig,
  itemsOf,
  looseShape,
  objectOf,
  oneOf,
  rules,
  string,
  textAt,
  type JsonObject,
  type State,
} from '../../provider/schema/index.ts';
import {Problem} from '../../provider/terraform/diagnostics.ts';
import {refuseRepeats} from '../shared/repeats.ts';
import {findImported, invalidId, withImport} from './import.ts';
import type {PartialSpec} from './partial-resource.ts';
import {clusterTarget} from './target.ts';

const taint = looseShape({
  key: string('What a toleration names.', rules.labelKey).required(),
  value: string('What a toleration may compare. It can be empty.', rules.labelValue).required(),
  effect: oneOf(
    'What happens to pods that do not tolerate it.',
    'NoSchedule',
    'PreferNoSchedule',
    'NoExecute',
  ).required(),
});

const keyOf = ({key, effect}: JsonObject | State) => `${key}:${effect}`;

const keyIn = (text: string) => text.replace(/=.*:/, ':');

const id = (state: State) =>
  [
    textAt(state, 'metadata', 'name'),
    ...itemsOf(state.taint).map(({key, value, effect}) => `${key}=${value ?? ''}:${effect}`),
  ].join(',');

/** The incumbent reads all of a node's taints into state. Only its id tells which of them were configured. */
function withoutForeignTaints(state: State): State {
  const [, ...written] = (textAt(state, 'id') ?? '').split(',');
  const ours = new Set(written.map(keyIn));
  return {...state, taint: itemsOf(state.taint).filter((item) => ours.has(keyOf(item)))};
}

const part: PartialSpec = {
  doc: 'Some taints of a node.',
  fields: {
    metadata: clusterTarget,
    taints: blocks('A taint to set. All others are left alone.', taint, 'key', 'effect').named('taint').required(),
  },
  check: (config, report) => refuseRepeats(config, 'taint', ['key', 'effect'], report),
  kind: () => NODES,
  id,
  upgrade: withoutForeignTaints,
  entries: (model) => [
    {
      field: 'taints',
      path: ['spec', 'taints'],
      entries: arrayOf(model.taints).map(objectOf),
      atomic: {noun: 'taint', keyOf, same: (a, b) => (a.value ?? '') === (b.value ?? '')},
    },
  ],
};

/** A node's taints have no owners of their own, so the id names them. */
export default withImport(part, async (id, session) => {
  const [name = '', ...named] = id.split(',');
  const keys = named.map(keyIn);
  if (!name || !keys.length || keys.some((key) => !/.:./.test(key)))
    throw invalidId(id, '"NODE,KEY:EFFECT", with each further taint after another comma');
  const live = await findImported({api: part.kind({}), name}, session);
  const present = arrayOf(dig(live, 'spec', 'taints')).map(objectOf);
  const taints = keys.map((key) => {
    const found = present.find((item) => keyOf(item) === key);
    if (found) return {value: '', ...found};
    throw new Problem(`Cannot import taints of Node "${name}"`, `It has no taint ${key}.`);
  });
  return {model: {metadata: {name}, taints}};
});
