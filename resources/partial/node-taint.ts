import {Ownership} from '../../provider/objects/ownership.ts';
import {arrayOf, blocks, clusterWide, dig, itemsOf, looseShape, objectOf, oneOf} from '../../provider/schema/index.ts';
import {isObject, rules, string, textAt, type Json, type JsonObject, type State} from '../../provider/schema/index.ts';
import {partialResource, type Revision} from './partial-resource.ts';
import {refuseRepeats} from '../shared/repeats.ts';
import {clusterTarget, conflict} from './target.ts';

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

const taintsIn = (holder: Json | undefined) => arrayOf(dig(holder, 'taints')).map(objectOf);
const keyOf = ({key, effect}: JsonObject | State) => `${key}:${effect}`;
const byKey = (taints: JsonObject[]) => new Map(taints.map((item) => [keyOf(item), item]));
const sameValue = (a: JsonObject, b: JsonObject) => (a.value ?? '') === (b.value ?? '');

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

/** The API has one list of taints with one owner, so the whole list is sent, with only ours changed. */
export function reviseTaints(applied: JsonObject, {before, after, live, force, diagnostics}: Revision): JsonObject {
  const [had, wanted, present] = [byKey(taintsIn(before)), byKey(taintsIn(after)), byKey(taintsIn(live.spec))];
  const found = [...wanted].flatMap(([key, item]) => {
    const existing = present.get(key);
    return existing && !had.has(key) ? [{key, differs: !sameValue(existing, item)}] : [];
  });
  if (!force && found.some(({differs}) => differs)) {
    const managers = Ownership.of(live).field('spec').field('taints').managers.join('", "') || 'unknown';
    const clashes = found.filter(({differs}) => differs);
    throw conflict(clashes.map(({key}) => `taint ${key}: conflict with "${managers}", which last wrote the taints`));
  }
  for (const {key} of force ? [] : found)
    diagnostics.warn('The node already has this taint', `${key} is managed here from now on, and destroy removes it.`);

  for (const key of had.keys()) if (!wanted.has(key)) present.delete(key);
  for (const [key, item] of wanted) {
    const existing = present.get(key);
    if (!existing || !sameValue(existing, item)) present.set(key, item);
  }
  return {...applied, spec: {...objectOf(applied.spec), taints: [...present.values()]}};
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
  atomic: true,
  revise: reviseTaints,
  observe(model, node) {
    const present = byKey(taintsIn(node.spec));
    return {
      ...model,
      taints: taintsIn(model)
        .map((item) => present.get(keyOf(item)))
        .filter(isObject),
    };
  },
});
