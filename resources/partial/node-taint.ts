import {
  arrayOf,
  blocks,
  clusterWide,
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
import {refuseRepeats} from '../shared/repeats.ts';
import {partialResource} from './partial-resource.ts';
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

const id = (state: State) =>
  [
    textAt(state, 'metadata', 'name'),
    ...itemsOf(state.taint).map(({key, value, effect}) => `${key}=${value ?? ''}:${effect}`),
  ].join(',');

/** The incumbent reads all of a node's taints into state. Only its id tells which of them were configured. */
function withoutForeignTaints(state: State): State {
  const [, ...written] = (textAt(state, 'id') ?? '').split(',');
  const ours = new Set(written.map((text) => text.replace(/=.*:/, ':')));
  return {...state, taint: itemsOf(state.taint).filter((item) => ours.has(keyOf(item)))};
}

export default partialResource({
  doc: 'Some taints of a node.',
  fields: {
    metadata: clusterTarget,
    taints: blocks('A taint to set. All others are left alone.', taint, 'key', 'effect').named('taint').required(),
  },
  check: (config, report) => refuseRepeats(config, 'taint', ['key', 'effect'], report),
  kind: () => clusterWide('v1', 'Node', 'nodes'),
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
});
